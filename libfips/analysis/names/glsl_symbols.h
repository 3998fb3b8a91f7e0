/* The identifiers of one GLSL source, what each is, and which of them each function or macro uses.
 * Valid when zeroed. It points into the source. */
#pragma once

#include "analysis/names/tokens.h"
#include "base/map.h"

enum fips_glsl_trait {
    FIPS_GLSL_DEFINED = 1 << 0,
    FIPS_GLSL_MAYBE_DEFINED = 1 << 1, /* it depends on what the driver defines */
    FIPS_GLSL_HAS_PARAMETERS = 1 << 2,
    FIPS_GLSL_TESTED = 1 << 3,  /* by an #if that counts */
    FIPS_GLSL_DEFAULT = 1 << 4, /* tested before it was defined, as an include guard is */
    FIPS_GLSL_UNIFORM = 1 << 5,
    FIPS_GLSL_SAMPLER = 1 << 6,
    FIPS_GLSL_MEMBER = 1 << 7, /* of a uniform or storage block */
    FIPS_GLSL_INPUT = 1 << 8,
    FIPS_GLSL_FUNCTION = 1 << 9,
    FIPS_GLSL_REACHED = 1 << 10,    /* from main */
    FIPS_GLSL_LOOP_BOUND = 1 << 11, /* the number in "for (...; i < 8; ...)" */
};

struct fips_glsl_symbol {
    struct fips_token name;
    const char *value; /* of a macro: the rest of its line */
    uint32_t value_bytes, traits;
    uint32_t first_use, last_user, next_to_visit;
};

/* Symbols count from 1, in the order that they first appear. Past a cap, or without memory, every
 * new one is symbol 0 and `is_incomplete` is set. */
struct fips_glsl_symbols {
    struct fips_glsl_symbol *all, spare;
    struct fips_glsl_use {
        uint32_t symbol, next;
    } * uses;
    uint32_t count, use_count;
    uint64_t expanded_bytes; /* of macros, by #if lines */
    struct fips_map ids;
    bool is_incomplete;
};

uint32_t fips_glsl_intern(struct fips_glsl_symbols *symbols, struct fips_token name);

/* Valid until the next symbol is interned. */
static inline struct fips_glsl_symbol *fips_glsl_at(struct fips_glsl_symbols *symbols, uint32_t id)
{
    return id ? &symbols->all[id] : &symbols->spare;
}

/* 0 if the source does not have that word. */
uint32_t fips_glsl_find(const struct fips_glsl_symbols *symbols, const char *name);

void fips_glsl_add_use(struct fips_glsl_symbols *symbols, uint32_t user, struct fips_token used);
void fips_glsl_mark_reached(struct fips_glsl_symbols *symbols);
void fips_glsl_symbols_free(struct fips_glsl_symbols *symbols);
