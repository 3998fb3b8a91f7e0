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
    LARGE_ROWS = 256, /* more, for draws of so many times the mean size */
    LARGE_FACTOR = 8,
    COPY_ROWS = 512,
    /* An outlier is found within some five timings, each of whose results is three frames late. */
    COPY_ROW_FRAMES = 16,
    KNOWN_DRAWS = 1 << 16,
    MOST_ROWS = FIPS_MAX_DRAWS * 3 / 4 /* the other names are for the draws that are left over */
};

void fips_draw_rows_start(struct fips_gl_state *state)
{
    struct fips_draw_state *draws = state->by_draw = calloc(1, sizeof *draws);
    if (draws && fips_draw_tree_init(&draws->tree) && fips_bundles_init(&draws->bundles) &&
        (draws->copies = fips_pages_create(FIPS_MAX_DRAW_NODES * sizeof *draws->copies)) &&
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
    fips_bundles_free(&draws->bundles);
    fips_pages_destroy(draws->copies, FIPS_MAX_DRAW_NODES * sizeof *draws->copies);
    fips_pages_destroy(draws->named, MOST_ROWS * sizeof *draws->named);
    fips_pages_destroy(draws->known, KNOWN_DRAWS * sizeof *draws->known);
    fips_map_clear(&draws->sources, free);
    fips_map_clear(&draws->samplers, free);
    fips_map_clear(&draws->uniforms, free);
    fips_map_clear(&draws->names, NULL);
    fips_map_clear(&draws->copy_rows, NULL);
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
    if (!name && (name = fips_draw_name(state, key, NULL, false)))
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

static void keep_row(struct fips_draw_state *draws, const struct fips_draw_identity *identity,
                     uint64_t name_key, uint32_t row, bool is_free)
{
    draws->free_count += is_free;
    draws->named[draws->named_count++] =
        (struct fips_named_draw){name_key, identity->last_node, row, is_free};
}

static bool is_expensive(const struct fips_draw_state *draws)
{
    return fips_bundles_is_expensive(&draws->bundles, &draws->draw, draws->ordinal);
}

/* Half the names are kept for expensive draws, however many rows have been pruned. */
static bool has_spare_rows(const struct fips_draw_state *draws)
{
    return draws->named_count < MOST_ROWS / 2;
}

static double size_of(const struct fips_draw_call *call)
{
    return (double)call->vertices * (double)call->instances;
}

/* A draw that has to wait for its timing misses its first frames, so size serves as a guess. */
static bool has_free_row(const struct fips_draw_state *draws)
{
    bool is_large = size_of(&draws->call) > LARGE_FACTOR * draws->mean_size;
    return draws->free_count < FREE_ROWS + (is_large ? LARGE_ROWS : 0) && has_spare_rows(draws);
}

static uint32_t object_row(struct fips_gl_state *state, const struct fips_row *key,
                           const struct fips_draw_identity *identity, uint32_t base)
{
    struct fips_draw_state *draws = state->by_draw;
    uint32_t name = (uint32_t)fips_map_get(&draws->names, identity->object);
    if (name)
        return row_of(state, *key, name, base);
    bool is_free = has_free_row(draws);
    if (draws->named_count == MOST_ROWS || !(is_free || is_expensive(draws)))
        return row_of(state, *key, name_of_others(state, key), base);
    if (draws->free_count < FREE_ROWS)
        draws->mean_size += (size_of(&draws->call) - draws->mean_size) / (draws->free_count + 1);
    name = fips_draw_name(state, key, identity, false);
    uint32_t row = row_of(state, *key, name, base);
    keep_row(draws, identity, identity->object, row == base ? 0 : row, is_free);
    if (name)
        fips_map_put(&draws->names, identity->object, name);
    return row;
}

static uint64_t copy_key(const struct fips_draw_state *draws, uint32_t base)
{
    return join(draws->draw.identity, base);
}

/* It takes some frames to find an outlier. So that its line is complete all the same, each copy of
 * a new object is counted in a row of its own, which is shown in the object's line for now. */
static uint32_t new_copy_row(struct fips_gl_state *state, const struct fips_draw_identity *identity,
                             uint32_t base, uint32_t shared)
{
    struct fips_draw_state *draws = state->by_draw;
    uint32_t row = (uint32_t)fips_map_get(&draws->copy_rows, copy_key(draws, base));
    if (!row && shared != base && draws->copy_rows.count < COPY_ROWS && has_spare_rows(draws) &&
        (row = fips_row_duplicate(state->recorder, shared))) {
        fips_map_put(&draws->copy_rows, copy_key(draws, base), row);
        keep_row(draws, identity, 0, row, false);
    }
    return row ? row : shared;
}

/* The outliers of one variant share a name. */
static uint32_t outlier_row(struct fips_gl_state *state, const struct fips_row *key,
                            const struct fips_draw_identity *identity, uint32_t base,
                            uint32_t shared)
{
    struct fips_draw_state *draws = state->by_draw;
    uint64_t name_key = ~identity->variant;
    uint32_t name = (uint32_t)fips_map_get(&draws->names, name_key);
    bool is_new = !name;
    if (is_new &&
        (draws->named_count == MOST_ROWS || !(name = fips_draw_name(state, key, identity, true))))
        return shared;
    uint32_t row = (uint32_t)fips_map_get(&draws->copy_rows, copy_key(draws, base));
    if (!row)
        row = row_of(state, *key, name, shared);
    else if (state->slicer.catalog->rows[row].draw != name)
        fips_row_move_to_draw(state->recorder, row, name);
    if (is_new) {
        keep_row(draws, identity, name_key, row == shared ? 0 : row, false);
        fips_map_put(&draws->names, name_key, name);
    }
    return row;
}

static const uint64_t *uniforms_of(const struct fips_draw_state *draws)
{
    static const uint64_t none[FIPS_UNIFORM_LEVELS];
    return draws->uniforms_in_use ? draws->uniforms_in_use->hashes : none;
}

static uint64_t form_of(const struct fips_draw_call *call)
{
    return call->kind << 16 | (uint16_t)call->mode;
}

/* Returns the hash of the call in progress, and reads its traits. */
static uint64_t hash_call(struct fips_gl_state *state, uint32_t base)
{
    struct fips_draw_state *draws = state->by_draw;
    const uint64_t *uniforms = uniforms_of(draws);
    read_traits(state, draws->traits);
    /* Random odd numbers. Unlike a chain of joins, these products are all made at once. */
    static const uint64_t factors[FIPS_DRAW_TRAIT_COUNT + 3] = {
        0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9, 0x85ebca77c2b2ae63,
        0x27d4eb2f165667c5, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb, 0xff51afd7ed558ccd};
    uint64_t hash = (uniforms[0] ^ uniforms[1]) + draws->salt * factors[0] + base * factors[1] +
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
    fips_bundles_expect(&draws->bundles, draws->known[draws->next_place].variant);
    draws->next_place = known->after_next;
    __builtin_prefetch(&draws->known[draws->next_place]);
}

static void identify_copy(struct fips_draw_state *draws)
{
    draws->ordinal = fips_copies_ordinal(&draws->copies[draws->variant_node], draws->frame);
    draws->draw.identity = fips_copy_identity(draws->variant, draws->ordinal);
}

/* Gives every copy its object's row. That is wrong for an outlier, but an outlier joins no bundle,
 * and so is looked up again. */
static bool recall(struct fips_draw_state *draws, uint64_t hash)
{
    if (hash != draws->hash) {
        const struct fips_known_draw *known = place_of(draws, hash);
        if (known->check != (uint32_t)hash || !known->row)
            return false;
        draws->hash = hash;
        draws->variant = known->variant;
        draws->variant_node = known->variant_node;
        draws->draw.object = known->object_node;
        draws->draw.row = known->row;
        look_ahead(draws, known);
    }
    identify_copy(draws);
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

/* The first draw of a bundle always comes this way, as an expensive one soon does. */
static bool may_need_own_row(const struct fips_draw_state *draws)
{
    return (is_expensive(draws) && !draws->copies[draws->draw.object].has_name) ||
           fips_bundles_is_outlier(&draws->bundles, draws->draw.identity);
}

static void search(struct fips_gl_state *state, const struct fips_row *key, uint32_t base,
                   uint64_t hash)
{
    struct fips_draw_state *draws = state->by_draw;
    uint64_t root = (uint64_t)key->shader << 48 | (uint64_t)key->pass << 32 | form_of(&draws->call);
    struct fips_draw_identity identity = fips_draw_tree_identify(&draws->tree, draws->frame, root,
                                                                 draws->traits, uniforms_of(draws));
    draws->variant = identity.variant;
    draws->variant_node = identity.variant_node;
    draws->draw.object = (uint16_t)identity.object_node;
    identify_copy(draws);

    uint32_t shared = object_row(state, key, &identity, base), row = shared;
    struct fips_copies *object = &draws->copies[identity.object_node];
    if (identity.object_node) {
        object->first_frame = object->first_frame ? object->first_frame : draws->frame;
        object->has_name = fips_map_get(&draws->names, identity.object);
    }
    bool is_new = identity.object_node && draws->frame - object->first_frame < COPY_ROW_FRAMES;
    if (object->has_copies && fips_bundles_is_outlier(&draws->bundles, draws->draw.identity))
        row = outlier_row(state, key, &identity, base, shared);
    else if (object->has_copies && is_new)
        row = new_copy_row(state, &identity, base, shared);
    draws->draw.row = (uint16_t)row;
    draws->hash = row == shared && !is_new ? hash : 0;
    if (identity.is_settled && !(object->has_copies && is_new))
        *place_of(draws, hash) =
            (struct fips_known_draw){identity.variant, (uint32_t)hash, (uint16_t)shared,
                                     draws->draw.object, (uint16_t)identity.variant_node};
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
    if (!recall(draws, hash) || may_need_own_row(draws))
        search(state, key, base, hash);
}
