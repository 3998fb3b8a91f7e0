#include "gl/state/draws/naming.h"

#include <inttypes.h>
#include <string.h>

#include "gl/state/draws/samplers.h"
#include "gl/state/draws/state.h"
#include "gl/state/draws/uniforms.h"
#include "gl/state/memory/objects.h"
#include "recorder/names.h"

enum {
    LISTED_TEXTURES = 6,
    LISTED_LABEL_BYTES = 48 /* the catalog's strings have to last for thousands of draws */
};

struct description {
    struct fips_gl_state *state;
    struct fips_text objects, label;
};

static void begin_item(struct description *it)
{
    fips_text_add(&it->objects, it->objects.length ? "; " : "");
}

static void add_object(struct description *it, const char *noun, GLenum type, GLuint name)
{
    if (!name)
        return;
    struct fips_object_facts facts;
    fips_object_describe(it->state, type, name, &facts);
    begin_item(it);
    fips_text_format(&it->objects, "%s %u", noun, name);
    if (*facts.label)
        fips_text_format(&it->objects, " \"%.*s\"", LISTED_LABEL_BYTES, facts.label);
    if (*facts.shape)
        fips_text_format(&it->objects, " (%s)", facts.shape);
    else if (facts.bytes >= 10 << 10)
        fips_text_format(&it->objects, " (%" PRIu64 " KiB)", (facts.bytes + 512) >> 10);
    else if (facts.bytes)
        fips_text_format(&it->objects, " (%" PRIu64 " B)", facts.bytes);
    if (!it->label.length && type != GL_TEXTURE)
        fips_text_add(&it->label, facts.label);
}

static void add_source(struct description *it)
{
    const struct fips_draw_state *draws = it->state->by_draw;
    if (draws->call.kind == FIPS_DRAW_LIST && draws->call.object)
        fips_text_format(&it->objects, "list %u", draws->call.object);
    if (draws->call.kind >= FIPS_DRAW_LIST)
        return;
    add_object(it, "vertex array", GL_VERTEX_ARRAY, draws->source->name);
    add_object(it, "buffer", GL_BUFFER, draws->source->buffer);
    add_object(it, "indices", GL_BUFFER, draws->call.index_type ? draws->source->index_buffer : 0);
}

static void add_textures(struct description *it)
{
    const struct fips_draw_state *draws = it->state->by_draw;
    unsigned count = 0;
    for (uint64_t units = fips_units_read(it->state, draws->draw.shader, draws->sampled_units);
         units; units &= units - 1) {
        GLuint name = draws->textures[__builtin_ctzll(units)];
        if (name && ++count <= LISTED_TEXTURES)
            add_object(it, "texture", GL_TEXTURE, name);
    }
    if (count > LISTED_TEXTURES)
        fips_text_format(&it->objects, "; %u more textures", count - LISTED_TEXTURES);
}

static void add_number(struct description *it, const char *noun, int64_t number)
{
    if (!number)
        return;
    begin_item(it);
    fips_text_format(&it->objects, "%s %" PRId64, noun, number);
}

static void add_bases(struct description *it)
{
    const struct fips_draw_state *draws = it->state->by_draw;
    bool has_buffer = draws->call.kind < FIPS_DRAW_LIST && draws->source->buffer;
    add_number(it, "buffer offset", has_buffer ? (int64_t)draws->source->offset : 0);
    add_number(it, "base vertex", draws->call.base_vertex);
    add_number(it, "base instance", draws->call.base_instance);
}

/* -1 where the offset is an address. */
static int64_t first_of(const struct fips_draw_state *draws)
{
    const struct fips_draw_call *call = &draws->call;
    if (call->index_type && !draws->source->index_buffer)
        return -1;
    int shift = call->index_type == GL_UNSIGNED_INT ? 2 : call->index_type == GL_UNSIGNED_SHORT;
    return (int64_t)FIPS_MIN(call->offset >> shift, (uint64_t)INT64_MAX);
}

static struct fips_draw describe(struct description *it, unsigned varying)
{
    const struct fips_draw_state *draws = it->state->by_draw;
    if (!(varying >> FIPS_DRAW_SOURCE & 1))
        add_source(it);
    if (!(varying >> FIPS_DRAW_TEXTURES & 1))
        add_textures(it);
    if (!(varying >> FIPS_DRAW_RANGE & 1))
        add_bases(it);
    unsigned unknown = draws->call.kind > FIPS_DRAW_MULTI ? ~0U : varying;
    return (struct fips_draw){
        .kind = draws->call.kind,
        .varying = varying,
        .vertices = unknown >> FIPS_DRAW_VERTICES & 1 ? -1 : draws->call.vertices,
        .instances = unknown >> FIPS_DRAW_INSTANCES & 1 ? -1 : draws->call.instances,
        .first = unknown >> FIPS_DRAW_RANGE & 1 ? -1 : first_of(draws)};
}

uint32_t fips_draw_name(struct fips_gl_state *state, const struct fips_row *key,
                        const struct fips_draw_identity *identity, bool is_outlier)
{
    const struct fips_draw_state *draws = state->by_draw;
    struct description it = {state};
    struct fips_text detail = {0};
    struct fips_draw draw =
        identity ? describe(&it, identity->varying) : (struct fips_draw){0, 0, -1, -1, -1};
    fips_draw_write(&draw, &detail);
    uint64_t owner = identity ? identity->object : 0;
    if (identity && is_outlier) {
        owner = ~identity->variant;
        fips_uniforms_describe(state, &it.objects);
        /* Without a uniform to name, its place is all that tells it apart. */
        if (draws->ordinal || identity->variant == identity->object)
            add_number(&it, "copy", (int64_t)draws->ordinal + 1);
    }

    /* The hash is for people, and is the same in the next run if the GL names are. */
    const struct fips_name *names = state->slicer.catalog->names;
    uint32_t target = fips_row_framebuffer(state->slicer.catalog, key);
    uint64_t hash = fips_hash_word(names[key->shader].hash, names[target].number);
    hash = fips_hash(fips_hash(hash, detail.bytes, detail.length), it.objects.bytes,
                     it.objects.length);
    for (int trait = FIPS_DRAW_VERTICES; identity && trait < FIPS_DRAW_TRAIT_COUNT; trait++)
        hash = fips_hash_word(hash, identity->varying >> trait & 1 ? 0 : draws->traits[trait]);
    /* Untextured fixed-function draws are told apart by the texture that was left bound. */
    if (identity && !it.objects.length && !(identity->varying >> FIPS_DRAW_TEXTURES & 1) &&
        draws->traits[FIPS_DRAW_TEXTURES])
        hash = fips_hash_word(hash, draws->traits[FIPS_DRAW_TEXTURES]);
    /* A name that was pruned is not found again, since its row now stands for other draws. */
    uint32_t name = fips_name_find(state->recorder,
                                   &(struct fips_new_name){.kind = FIPS_NAME_DRAW,
                                                           .number = target,
                                                           .parent = key->shader,
                                                           .hash = fips_hash_short(hash),
                                                           .label = it.label.bytes,
                                                           .detail = detail.bytes,
                                                           .sources = it.objects.bytes},
                                   identity ? owner + draws->prunings : 0);
    fips_text_free(&it.objects);
    fips_text_free(&it.label);
    fips_text_free(&detail);
    return name;
}
