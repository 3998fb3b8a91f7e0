#include "gl/state/draws/rows.h"

#include <stdlib.h>
#include <string.h>

#include "gl/state/draws/bindings.h"
#include "gl/state/draws/naming.h"
#include "gl/state/draws/samplers.h"
#include "gl/state/draws/uniforms.h"
#include "recorder/names.h"
#include "runtime/messages.h"

/* Each row costs time in every frame that it is drawn in, and room in the capture. */
enum {
    FREE_ROWS = 768,
    KNOWN_DRAWS = 1 << 16,
    MOST_ROWS = FIPS_MAX_DRAWS * 3 / 4 /* the other names are for the draws that are left over */
};

void fips_draw_rows_start(struct fips_gl_state *state)
{
    struct fips_draw_state *draws = state->by_draw = calloc(1, sizeof *draws);
    if (draws && fips_draw_tree_init(&draws->tree) && fips_draw_runs_init(&draws->runs) &&
        (draws->known = fips_pages_create(KNOWN_DRAWS * sizeof *draws->known)) &&
        (draws->named = fips_pages_create(MOST_ROWS * sizeof *draws->named))) {
        draws->source = &draws->default_source;
        return;
    }
    FIPS_WARN_ONCE("out of memory; a context's draws are not told apart");
    fips_draw_rows_free(state);
}

void fips_draw_rows_free(struct fips_gl_state *state)
{
    struct fips_draw_state *draws = state->by_draw;
    if (!draws)
        return;
    fips_draw_tree_free(&draws->tree);
    fips_draw_runs_free(&draws->runs);
    fips_pages_destroy(draws->named, MOST_ROWS * sizeof *draws->named);
    fips_pages_destroy(draws->known, KNOWN_DRAWS * sizeof *draws->known);
    fips_map_clear(&draws->sources, free);
    fips_map_clear(&draws->samplers, free);
    fips_map_clear(&draws->uniforms, free);
    fips_map_clear(&draws->names, NULL);
    free(draws);
    state->by_draw = NULL;
}

static uint64_t join(uint64_t sum, uint64_t more)
{
    return sum * UINT64_C(0xd1342543de82ef95) + more;
}

static void read_traits(struct fips_gl_state *state, uint64_t traits[FIPS_DRAW_TRAIT_COUNT])
{
    const struct fips_draw_state *draws = state->by_draw;
    const struct fips_draw_call *call = &draws->call;
    traits[FIPS_DRAW_SOURCE] = call->object;
    traits[FIPS_DRAW_TEXTURES] = 0;
    traits[FIPS_DRAW_VERTICES] = (uint64_t)call->vertices;
    traits[FIPS_DRAW_INSTANCES] = (uint64_t)call->instances;
    traits[FIPS_DRAW_RANGE] =
        join(join((uint64_t)call->base_vertex, (uint64_t)call->base_instance), call->offset);
    if (call->kind < FIPS_DRAW_LIST) {
        const struct fips_vertex_source *source = fips_vertex_source_use(state);
        traits[FIPS_DRAW_SOURCE] = join(join(join(call->object, source->name), source->buffer),
                                        call->index_type ? source->index_buffer : 0);
        traits[FIPS_DRAW_RANGE] = join(traits[FIPS_DRAW_RANGE], source->offset);
    }
    for (uint64_t units = draws->sampled_units; units; units &= units - 1)
        traits[FIPS_DRAW_TEXTURES] =
            join(traits[FIPS_DRAW_TEXTURES], draws->textures[__builtin_ctzll(units)]);
}

/* 0 past the cap. */
static uint32_t name_of_others(struct fips_gl_state *state, const struct fips_row *key)
{
    uint64_t packed = (uint64_t)key->shader << 32 | key->pass;
    uint32_t name = (uint32_t)fips_map_get(&state->by_draw->names, packed);
    if (!name && (name = fips_draw_name(state, key, NULL)))
        fips_map_put(&state->by_draw->names, packed, name);
    return name;
}

static uint32_t row_of(struct fips_gl_state *state, struct fips_row key, uint32_t name,
                       uint32_t base)
{
    key.draw = name;
    uint64_t packed = fips_row_hash(&key);
    uint32_t row = name ? (uint32_t)fips_map_get(&state->rows, packed) : base;
    if (!row && state->rows.count < 2 * (size_t)FIPS_MAX_ROWS &&
        (row = fips_draw_row_find(state->recorder, key)))
        fips_map_put(&state->rows, packed, row);
    return row ? row : base;
}

/* Streamed draws looked like objects in their first frames. Their rows join the other draws. */
static void prune(struct fips_gl_state *state)
{
    struct fips_draw_state *draws = state->by_draw;
    draws->tree.has_pruned = false;
    draws->prunings++;
    for (struct fips_named_draw *it = draws->named; it < draws->named + draws->named_count; it++) {
        if (!it->row || !fips_draw_tree_is_pruned(&draws->tree, it->node))
            continue;
        fips_row_move_to_draw(state->recorder, it->row,
                              name_of_others(state, &state->slicer.catalog->rows[it->row]));
        fips_map_remove(&draws->names, it->identity);
        draws->free_count -= it->was_free;
        it->row = 0;
    }
}

static uint32_t add_row(struct fips_gl_state *state, const struct fips_row *key,
                        const struct fips_draw_identity *identity, uint32_t base, bool is_free)
{
    struct fips_draw_state *draws = state->by_draw;
    uint32_t name = fips_draw_name(state, key, identity), row = row_of(state, *key, name, base);
    draws->free_count += is_free;
    draws->named[draws->named_count++] =
        (struct fips_named_draw){identity->copy, identity->node, row == base ? 0 : row, is_free};
    if (name)
        fips_map_put(&draws->names, identity->copy, name);
    return row;
}

static uint32_t find_row(struct fips_gl_state *state, const struct fips_row *key,
                         struct fips_draw_identity identity, uint32_t base)
{
    struct fips_draw_state *draws = state->by_draw;
    bool has_room = draws->named_count < MOST_ROWS, is_copy = identity.copy != identity.key;
    uint32_t name = is_copy ? (uint32_t)fips_map_get(&draws->names, identity.copy) : 0;
    if (!name && is_copy && has_room &&
        fips_draw_runs_stands_out(&draws->runs, identity.copy, key->shader))
        return add_row(state, key, &identity, base, false);
    if (name || (name = (uint32_t)fips_map_get(&draws->names, identity.key)))
        return row_of(state, *key, name, base);
    /* Half the names are kept for dear draws, however many rows have been pruned. */
    bool is_free = draws->free_count < FREE_ROWS && draws->named_count < MOST_ROWS / 2;
    if (!has_room || !(is_free || fips_draw_runs_is_dear(&draws->runs, identity.copy)))
        return row_of(state, *key, name_of_others(state, key), base);
    identity.copy = identity.key;
    return add_row(state, key, &identity, base, is_free);
}

static uint64_t uniforms_of(const struct fips_draw_state *draws)
{
    return draws->uniforms_in_use ? draws->uniforms_in_use->hash : 0;
}

static uint64_t form_of(const struct fips_draw_call *call)
{
    return call->kind << 16 | (uint16_t)call->mode;
}

/* Returns the hash of the call in progress, and reads its traits. */
static uint64_t hash_call(struct fips_gl_state *state, uint32_t base)
{
    struct fips_draw_state *draws = state->by_draw;
    read_traits(state, draws->traits);
    /* Random odd numbers. Unlike a chain of joins, these products are all made at once. */
    static const uint64_t factors[FIPS_DRAW_TRAIT_COUNT + 3] = {
        0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9, 0x85ebca77c2b2ae63,
        0x27d4eb2f165667c5, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb, 0xff51afd7ed558ccd};
    uint64_t hash = uniforms_of(draws) + draws->salt * factors[0] + base * factors[1] +
                    form_of(&draws->call) * factors[2];
#pragma GCC unroll 8
    for (int trait = 0; trait < FIPS_DRAW_TRAIT_COUNT; trait++)
        hash += draws->traits[trait] * factors[3 + trait];
    return join(hash ^ hash >> 32, 0);
}

static struct fips_known_draw *place_of(const struct fips_draw_state *draws, uint64_t hash)
{
    return &draws->known[(hash >> 32) % KNOWN_DRAWS];
}

/* Thousands of draws miss the cache in both tables, which cost more than all the rest. But they
 * come in much the same order in each frame, so the entries of the next two can be fetched early.
 */
static void look_ahead(struct fips_draw_state *draws, const struct fips_known_draw *known)
{
    uint16_t place = (uint16_t)(known - draws->known);
    draws->known[draws->place_before].after_next = place;
    draws->place_before = draws->last_place;
    draws->last_place = place;
    fips_draw_runs_expect(&draws->runs, draws->known[draws->next_place].identity);
    draws->next_place = known->after_next;
    __builtin_prefetch(&draws->known[draws->next_place]);
}

static bool recall(struct fips_draw_state *draws, uint64_t hash)
{
    if (hash == draws->hash)
        return true;
    const struct fips_known_draw *known = place_of(draws, hash);
    if (known->check != (uint32_t)hash || !known->row)
        return false;
    draws->hash = hash;
    draws->draw.identity = known->identity;
    draws->draw.row = known->row;
    look_ahead(draws, known);
    return true;
}

__attribute__((flatten)) bool fips_draw_rows_recall(struct fips_gl_state *state, uint32_t base)
{
    return recall(state->by_draw, hash_call(state, base));
}

static void begin_frame(struct fips_gl_state *state)
{
    struct fips_draw_state *draws = state->by_draw;
    draws->frame = state->slicer.frame;
    draws->hash = draws->sampling_shader = 0;
    draws->salt += draws->tree.has_pruned;
    if (draws->tree.has_pruned)
        prune(state);
}

/* The first draw of a run always comes this way, as a dear one soon does. */
static bool is_due_a_row(const struct fips_draw_state *draws)
{
    return fips_draw_runs_is_dear(&draws->runs, draws->draw.identity) &&
           !fips_map_get(&draws->names, draws->draw.identity);
}

void fips_draw_rows_find(struct fips_gl_state *state, const struct fips_row *key, uint32_t base)
{
    struct fips_draw_state *draws = state->by_draw;
    if (draws->frame != state->slicer.frame)
        begin_frame(state);
    if (draws->sampling_shader != key->shader)
        draws->sampled_units =
            fips_sampled_units(state, key->shader, draws->call.kind == FIPS_DRAW_DISPATCH);
    draws->sampling_shader = draws->draw.shader = (uint16_t)key->shader;
    draws->draw.calls = 1;
    if ((draws->uniforms_in_use = fips_uniforms_in_use(state)))
        draws->uniforms_in_use->drawn_in = draws->frame;

    uint64_t hash = hash_call(state, base);
    if (recall(draws, hash) && !is_due_a_row(draws))
        return;
    uint64_t root = (uint64_t)key->shader << 48 | (uint64_t)key->pass << 32 | form_of(&draws->call);
    struct fips_draw_identity identity = fips_draw_tree_identify(&draws->tree, draws->frame, root,
                                                                 draws->traits, uniforms_of(draws));
    uint32_t row = find_row(state, key, identity, base);
    draws->hash = hash;
    draws->draw.identity = identity.copy;
    draws->draw.row = (uint16_t)row;
    if (identity.is_settled)
        *place_of(draws, hash) =
            (struct fips_known_draw){identity.copy, (uint32_t)hash, (uint16_t)row};
}
