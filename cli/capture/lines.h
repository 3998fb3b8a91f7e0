/* Reads a file line by line in bounded memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    MAX_LINE_BYTES = 16 << 20,
    /* A few compressed kilobytes can hold gigabytes of blank or damaged lines. */
    MAX_USELESS_LINES = 1000000,
    MAX_USELESS_BYTES = 256 << 20
};

struct lines {
    FILE *file;
    bool grows; /* a line without its end is kept for later, instead of being given as cut */
    char *buffer;
    size_t start, end;
    unsigned long number;
    uint64_t bytes; /* up to the end of this line */

    const char *text; /* without a byte order mark or line ending; not terminated */
    size_t length;
    bool is_cut;               /* the file ended inside it */
    bool too_long;             /* why reading stopped, if it was not the end or ferror */
    bool too_useless;          /* likewise */
    unsigned long used_number; /* of the last line that was of use */
    uint64_t used_bytes;
};

void lines_init(struct lines *lines, FILE *file);
void lines_free(struct lines *lines);

/* Moves to the next line that is not blank. */
bool lines_next(struct lines *lines);

static inline void lines_mark_used(struct lines *lines)
{
    lines->used_number = lines->number;
    lines->used_bytes = lines->bytes;
}
