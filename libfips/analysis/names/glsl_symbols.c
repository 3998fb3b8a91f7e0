#include "analysis/names/glsl_symbols.h"

#include <stdlib.h>

#include "base/util.h"

enum {
    FIRST_CAPACITY = 256,
    MAX_SYMBOLS = 1 << 15,
    MAX_USES = 1 << 18
};

/* The array, with room for item `count + 1`; NULL if there is none. */
static void *with_room(void *array, uint32_t count, uint32_t most, size_t size)
{
    uint32_t next = count + 1;
    if (count && (next < FIRST_CAPACITY || next & count))
        return array;
    return next < most ? realloc(array, FIPS_MAX(2 * next, FIRST_CAPACITY) * size) : NULL;
}

uint32_t fips_glsl_find(const struct fips_glsl_symbols *symbols, const char *name)
{
    return (uint32_t)fips_map_get(&symbols->ids, fips_hash(FIPS_HASH_START, name, strlen(name)));
}

uint32_t fips_glsl_intern(struct fips_glsl_symbols *symbols, struct fips_token name)
{
    uint64_t key = fips_hash(FIPS_HASH_START, name.at, name.length);
    uint32_t id = (uint32_t)fips_map_get(&symbols->ids, key);
    if (id)
        return id;
    struct fips_glsl_symbol *all =
        with_room(symbols->all, symbols->count, MAX_SYMBOLS, sizeof *all);
    if (all)
        symbols->all = all;
    if (!all || !fips_map_put(&symbols->ids, key, symbols->count + 1)) {
        symbols->is_incomplete = true;
        symbols->spare = (struct fips_glsl_symbol){.name = name};
        return 0;
    }
    all[++symbols->count] = (struct fips_glsl_symbol){.name = name};
    return symbols->count;
}

void fips_glsl_add_use(struct fips_glsl_symbols *symbols, uint32_t user, struct fips_token used)
{
    uint32_t id = fips_glsl_intern(symbols, used);
    if (!user || !id || symbols->all[id].last_user == user)
        return;
    struct fips_glsl_use *uses =
        with_room(symbols->uses, symbols->use_count, MAX_USES, sizeof *uses);
    if (!uses) {
        symbols->is_incomplete = true;
        return;
    }
    symbols->uses = uses;
    uses[++symbols->use_count] = (struct fips_glsl_use){id, symbols->all[user].first_use};
    symbols->all[user].first_use = symbols->use_count;
    symbols->all[id].last_user = user;
}

void fips_glsl_mark_reached(struct fips_glsl_symbols *symbols)
{
    for (uint32_t next = fips_glsl_find(symbols, "main"); next;) {
        struct fips_glsl_symbol *user = &symbols->all[next];
        user->traits |= FIPS_GLSL_REACHED;
        next = user->next_to_visit;
        for (uint32_t at = user->first_use; at; at = symbols->uses[at].next) {
            struct fips_glsl_symbol *used = &symbols->all[symbols->uses[at].symbol];
            if (used->traits & FIPS_GLSL_REACHED)
                continue;
            used->traits |= FIPS_GLSL_REACHED;
            used->next_to_visit = next;
            next = symbols->uses[at].symbol;
        }
    }
}

void fips_glsl_symbols_free(struct fips_glsl_symbols *symbols)
{
    free(symbols->all);
    free(symbols->uses);
    fips_map_clear(&symbols->ids, NULL);
}
