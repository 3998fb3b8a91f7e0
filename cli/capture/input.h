/* The content of a capture or recording: from a file or a pipe, and plain, gzip or zstd, whatever
 * its name. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "capture/decoder.h"

enum input_use {
    INPUT_ONCE,
    INPUT_TWICE,  /* a pipe is copied to a temporary file as it is read */
    INPUT_FOLLOW, /* reading never waits, and goes on as the capture grows */
    INPUT_BINARY, /* read once, and not made of lines */
};

struct input {
    const char *name; /* for messages */
    FILE *text;
    int fd;
    uint64_t size, position; /* in the bytes of the file; a pipe's size is 0 */
    bool is_cut;             /* the compressed data ends early, or has not all come yet */
    char *error;             /* why `text` could not be read, or NULL */

    /* Private. */
    enum input_use use;
    struct decoder *decoder;
    struct bytes unread; /* in `buffer` */
    bool is_file;
    bool is_starved; /* the decoder can give no more without more bytes */
    int64_t start;
    uint64_t limit;
    FILE *copy;
    char buffer[256 << 10];
};

/* "-" is standard input. `path` must last. NULL after a complaint. */
struct input *input_open(const char *path, enum input_use use);

/* Goes back to read the same bytes again, even if the file has grown or been replaced since. False
 * after a complaint. */
bool input_rewind(struct input *input);

/* Accepts NULL. */
void input_close(struct input *input);
