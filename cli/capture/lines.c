#include "capture/lines.h"

#include <ctype.h>
#include <string.h>

#include "cli.h"

enum {
    READ_BYTES = 256 << 10,
    BUFFER_BYTES = MAX_LINE_BYTES + READ_BYTES
};

void lines_init(struct lines *lines, FILE *file)
{
    *lines = (struct lines){.file = file, .buffer = must(fips_pages_create(BUFFER_BYTES))};
}

void lines_free(struct lines *lines)
{
    fips_pages_destroy(lines->buffer, BUFFER_BYTES);
}

static bool next_raw(struct lines *lines)
{
    size_t searched = 0;
    char *newline;
    while (!(newline = memchr(lines->buffer + lines->start + searched, '\n',
                              lines->end - lines->start - searched))) {
        searched = lines->end - lines->start;
        if (searched > MAX_LINE_BYTES)
            break;
        memmove(lines->buffer, lines->buffer + lines->start, searched);
        lines->start = 0;
        lines->end = searched + fread(lines->buffer + searched, 1, READ_BYTES, lines->file);
        if (lines->end == searched)
            break;
    }
    lines->text = lines->buffer + lines->start;
    lines->length = newline ? (size_t)(newline - lines->text) : searched;
    lines->is_cut = !newline;
    if (lines->is_cut && lines->grows && searched <= MAX_LINE_BYTES)
        return false;
    lines->start += lines->length + !lines->is_cut;
    lines->bytes += lines->length + !lines->is_cut;
    lines->number++;
    lines->too_long = lines->length > MAX_LINE_BYTES;
    return (newline || searched) && !lines->too_long;
}

bool lines_next(struct lines *lines)
{
    while (next_raw(lines)) {
        lines->too_useless = lines->number - lines->used_number > MAX_USELESS_LINES ||
                             lines->bytes - lines->used_bytes > MAX_USELESS_BYTES;
        if (lines->too_useless)
            return false;
        if (lines->length >= 3 && memcmp(lines->text, "\xef\xbb\xbf", 3) == 0) {
            lines->text += 3;
            lines->length -= 3;
        }
        while (lines->length && isspace((unsigned char)lines->text[lines->length - 1]))
            lines->length--;
        if (lines->length)
            return true;
    }
    return false;
}
