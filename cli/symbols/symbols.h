/* Turns the calls of a recorded stack into functions, files and lines, with libdw. */
#pragma once

#include "analysis/summary.h"

enum {
    MAX_INLINED = 32
};

struct place {
    char *function; /* without its parameters; "module+0xoffset" if it is not known */
    char *file;     /* without its folder; NULL if it is not known */
    int line;
};

/* One return address: the innermost function first, then those that it was inlined into. */
struct places {
    size_t count;
    struct place places[MAX_INLINED];
};

struct symbols;

struct symbols *symbols_create(void);
void symbols_destroy(struct symbols *symbols);

/* At least one place, valid as long as `symbols`. Warns once for a file that has changed. */
const struct places *symbols_resolve(struct symbols *symbols, const struct fips_catalog *catalog,
                                     uint32_t call);

/* A view whose sites are named through `symbols`. */
struct fips_view symbols_view(struct symbols *symbols, enum fips_by by);
