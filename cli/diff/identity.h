/* What a row is, in terms that hold from one capture to another. */
#pragma once

#include "analysis/summary.h"
#include "base/map.h"

enum {
    LOOSE_KEYS = 6
};

struct identity {
    enum fips_op op;     /* FIPS_OP_COUNT for a group, a pass, a site or a draw */
    char *title, *label; /* the label is "" if there is none */
    char *description;   /* likewise */
    uint32_t hash, number;
    uint64_t code;  /* a hash that ignores comments (code.h); 0 if unknown */
    bool is_linked; /* a program of the application's own, not an op or fixed function */
    uint64_t link_order;
    uint64_t key; /* the same for lines of one capture that are one row */
    bool is_draw;
    uint64_t loose_keys[LOOSE_KEYS]; /* of a draw: ever looser keys, 0 where none applies */
};

/* `codes` is from code_hash_sources. With NULL, only the key is of use. */
struct identity identity_of(const struct fips_line *line, enum fips_by by,
                            const struct fips_map *codes);
void identity_free(struct identity *identity);

/* A hash of some parts of an identity. Never 0. */
uint64_t identity_key(enum fips_op op, uint64_t number, const char *text);
