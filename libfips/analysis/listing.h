/* The text that `fips report --shader` prints and --try reads back. Each program has a title line,
 * and each of its shader objects a heading:
 *
 *     // Shader program 7  94e34296  water
 *
 *     // vertex shader
 *     ...
 *
 * A source may have comments that look like headings. The real ones then end in more '#' marks than
 * any of those. */
#pragma once

#include "base/text.h"

/* How many marks the headings of a listing need if it holds this source. */
size_t fips_listing_marks_for(const char *source);

/* Ends a heading's line. */
void fips_listing_end_heading(struct fips_text *listing, size_t marks);

/* What lies between one heading and the next. */
struct fips_section {
    const char *stage; /* its word; NULL for text that comes before any heading */
    bool lacks_source; /* the capture did not have all of it */
    unsigned program;  /* counts from 0 */
    uint32_t hash;     /* in that program's title, or 0 if it has none */
    const char *start, *end;
    size_t lines_before;
};

/* The text must outlast the reader. */
struct fips_listing_reader {
    const char *at;
    size_t marks;
    struct fips_section next;
};

void fips_listing_open(struct fips_listing_reader *reader, const char *text);

/* Skips sections that hold only comments. False at the end. */
bool fips_listing_next(struct fips_listing_reader *reader, struct fips_section *section);

/* Adds GLSL text to a hash, whatever its comments and the width of its white space. */
uint64_t fips_hash_code(uint64_t hash, const char *start, const char *end);
