/* The shaders that a process has drawn with, and for each a few words that tell it from the others.
 * Valid when zeroed. No locking. */
#pragma once

#include "analysis/names/clues.h"
#include "base/map.h"
#include "base/text.h"

/* Later shaders are still told from these, but not from each other. */
enum {
    FIPS_COMPARED_SHADERS = 512
};

struct fips_sibling {
    uint32_t hash;
    uint32_t number;      /* from 1, in the order of joining; 0 before that */
    uint32_t description; /* for the owner: a string in the catalog */
    bool is_stale;        /* likewise */
    uint8_t ruled_out;    /* enum fips_role; 0 until a draw has been seen */
    uint8_t facts;        /* a bit for each clue that has no text */
    uint16_t clue_count;
    struct fips_clue {
        uint16_t word;
        uint8_t kind;
    } clues[];
};

struct fips_siblings {
    struct fips_map by_hash;  /* -> struct fips_sibling */
    struct fips_map word_ids; /* hash of the text -> index in `words` */
    struct fips_word **words;
    uint32_t word_count, joined;
    const struct fips_sibling *compared[FIPS_COMPARED_SHADERS];
};

/* Keeps a shader's clues, unless one with that hash is known. */
void fips_sibling_add(struct fips_siblings *siblings, uint32_t hash, const char *clues);

/* From now on the others are told from it. False if it had joined already. */
bool fips_sibling_join(struct fips_siblings *siblings, struct fips_sibling *sibling);

/* Appends nothing if there is nothing to say. `name` leads, unless it is empty. */
void fips_sibling_describe(const struct fips_siblings *siblings, const struct fips_sibling *sibling,
                           const char *name, struct fips_text *text);

void fips_siblings_free(struct fips_siblings *siblings);
