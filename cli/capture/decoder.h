/* Unpacks gzip and zstd, and checks their checksums. Streams may follow each other, with plain text
 * before, between or after them, as cat leaves them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct decoder;

struct bytes {
    char *at;
    size_t length;
};

/* In text, a compressed stream may begin at any line. Plain binary data lasts to the end. */
struct decoder *decoder_create(bool is_text);

/* Accepts NULL. */
void decoder_destroy(struct decoder *decoder);

/* Takes some of `in` and fills some of `out`, and advances both. If neither advances, it needs more
 * input. Returns what is wrong with the data, or NULL. */
const char *decoder_step(struct decoder *decoder, struct bytes *in, struct bytes *out);

/* Whether a compressed stream has begun, and not ended. */
bool decoder_is_in_stream(const struct decoder *decoder);
