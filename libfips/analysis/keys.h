/* How each row key (FIPS_KEYS in vocabulary.h) is shown in a report. */
#pragma once

#include "analysis/summary.h"

/* Takes the members of a line's JSON object, each a string or a number. NULL and -1 mean null. */
struct fips_members {
    void (*string)(void *object, const char *member, const char *value);
    void (*number)(void *object, const char *member, int64_t value);
    void *object;
};

struct fips_key {
    /* Appends the title of the line for name `id`, which is 0 for rows that lack the key. */
    void (*title)(const struct fips_view *view, const struct fips_catalog *catalog, uint32_t id,
                  struct fips_text *title);
    /* Says what a line's name is, for scripts. May be NULL. */
    void (*describe)(const struct fips_catalog *catalog, const struct fips_name *name,
                     const struct fips_members *out);
    const char *absence_note; /* shown if no row has the key; may be NULL */
};

/* By enum fips_by. Lines by op are titled by fips_row_title. */
extern const struct fips_key fips_keys[FIPS_KEY_COUNT];

/* "Shader program 7" or "glClear(+)". */
void fips_row_title(const struct fips_catalog *catalog, const struct fips_row *row,
                    struct fips_text *title);

/* What a draw's title leaves out: its shader, target and objects, parted by "; ". */
void fips_draw_explain(const struct fips_catalog *catalog, const struct fips_name *name,
                       struct fips_text *text);

/* The same for a draw, or else fips_line_describe_place, on lines of `columns` that begin with
 * `indent` spaces. */
void fips_line_print_objects(const struct fips_line *line, struct fips_text *out, int indent,
                             size_t columns);

/* "libgame.so+0x1a2b". */
void fips_call_title(const struct fips_catalog *catalog, uint32_t call, struct fips_text *title);
