#include "gl/state/draws/rows.h"

#include <stdlib.h>
#include <string.h>

#include "gl/state/draws/bindings.h"
#include "gl/state/draws/naming.h"
#include "gl/state/draws/samplers.h"
#include "recorder/names.h"
#include "runtime/messages.h"

/* Each row costs time in every frame that it is drawn in, and room in the capture. */
enum {
    FREE_ROWS = 1024,
    MOST_ROWS = FIPS_MAX_DRAWS * 3 / 4 /* the other names are for the draws that are left over */
};

void fips_draw_rows_start(struct fips_gl_state *state)
{
    struct fips_draw_state *draws = state->by_draw = calloc(1, sizeof *draws);
    if (draws && fips_draw_tree_init(&draws->tree) && fips_draw_runs_init(&draws->runs) &&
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
    fips_map_clear(&draws->sources, free);
    fips_map_clear(&draws->samplers, free);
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

static uint32_t find_row(struct fips_gl_state *state, const struct fips_row *key,
                         const struct fips_draw_identity *identity, uint32_t base)
{
    struct fips_draw_state *draws = state->by_draw;
    uint32_t name = (uint32_t)fips_map_get(&draws->names, identity->key);
    if (name)
        return row_of(state, *key, name, base);
    /* Half the names are kept for dear draws, however many rows have been pruned. */
    bool is_free = draws->free_count < FREE_ROWS && draws->named_count < MOST_ROWS / 2;
    if (draws->named_count == MOST_ROWS ||
        !(is_free || fips_draw_runs_is_dear(&draws->runs, identity->key)))
        return row_of(state, *key, name_of_others(state, key), base);
    name = fips_draw_name(state, key, identity);
    uint32_t row = row_of(state, *key, name, base);
    draws->free_count += is_free;
    draws->named[draws->named_count++] =
        (struct fips_named_draw){identity->key, identity->node, row == base ? 0 : row, is_free};
    if (name)
        fips_map_put(&draws->names, identity->key, name);
    return row;
}

void fips_draw_rows_find(struct fips_gl_state *state, const struct fips_row *key, uint32_t base)
{
    struct fips_draw_state *draws = state->by_draw;
    bool is_new_frame = draws->frame != state->slicer.frame;
    if (is_new_frame && draws->tree.has_pruned)
        prune(state);
    if (is_new_frame || draws->sampling_shader != key->shader)
        draws->sampled_units =
            fips_sampled_units(state, key->shader, draws->call.kind == FIPS_DRAW_DISPATCH);
    draws->frame = state->slicer.frame;
    draws->sampling_shader = key->shader;

    uint64_t traits[FIPS_DRAW_TRAIT_COUNT];
    uint64_t root = (uint64_t)key->shader << 48 | (uint64_t)key->pass << 32 |
                    draws->call.kind << 16 | (uint16_t)draws->call.mode;
    read_traits(state, traits);
    if (!is_new_frame && base == draws->base && root == draws->root &&
        memcmp(traits, draws->traits, sizeof traits) == 0)
        return;
    memcpy(draws->traits, traits, sizeof traits);
    draws->root = root;
    draws->base = base;
    struct fips_draw_identity identity =
        fips_draw_tree_identify(&draws->tree, draws->frame, root, traits);
    draws->draw = (struct fips_run_member){.identity = identity.key,
                                           .calls = 1,
                                           .row = (uint16_t)find_row(state, key, &identity, base),
                                           .shader = (uint16_t)key->shader};
}
