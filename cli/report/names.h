/* What the graphical formats call a row, and what it is nested in. */
#pragma once

#include "symbols/symbols.h"

enum {
    MAX_PATH_DEPTH = 256
};

/* Outermost first. The strings belong to the catalog or to the symbols. */
struct path {
    size_t depth;
    const char *names[MAX_PATH_DEPTH];
    uint32_t ids[MAX_PATH_DEPTH];
};

void path_of_groups(struct path *path, const struct fips_catalog *catalog,
                    const struct fips_row *row);

/* The row's functions, inlined ones too, from main if that is among them; or else its groups. */
void path_of_row(struct path *path, struct symbols *symbols, const struct fips_catalog *catalog,
                 const struct fips_row *row);

/* "Shader program 7 (water)". */
void row_labelled_title(const struct fips_catalog *catalog, const struct fips_row *row,
                        struct fips_text *title);

/* "Draw 3fa2c1: 36 vertices (crate)". The row must have a draw. */
void draw_labelled_title(const struct fips_catalog *catalog, const struct fips_row *row,
                         struct fips_text *title);
