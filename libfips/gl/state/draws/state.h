/* What a context keeps in order to tell its draws apart (--by draw). */
#pragma once

#include "gl/state/draws/bundles.h"
#include "gl/state/draws/copies.h"
#include "gl/state/draws/tree.h"
#include "gl_api.h"

enum {
    FIPS_TEXTURE_UNITS = 64 /* later ones do not tell draws apart */
};

/* What a call's own arguments say. */
struct fips_draw_call {
    enum fips_draw_kind kind;
    GLenum mode, index_type;     /* the type is 0 without indices */
    int64_t vertices, instances; /* other measures of its size, unless it is single or multi */
    uint64_t offset;             /* the first vertex, or bytes into the indices or the commands */
    int64_t base_vertex, base_instance;
    GLuint object; /* a display list or a transform feedback object */
};

/* One attribute stands for all: the lowest of those that were last set together. */
struct fips_vertex_source {
    GLuint name, index_buffer, buffer, attribute;
    uintptr_t offset; /* or an address, without a buffer */
    bool is_open;     /* it has not been drawn since `attribute` was set */
};

struct fips_named_draw {
    uint64_t identity;
    uint32_t node, row;
    bool was_free; /* it got its row without being expensive */
};

/* What was found for a draw that has settled, by a hash of all its traits. */
struct fips_known_draw {
    uint64_t variant;
    uint32_t check;
    uint16_t row, object_node, variant_node;
    uint16_t after_next; /* the place of the draw that last came two after it */
};

struct fips_draw_state {
    struct fips_draw_call call; /* the one in progress */

    struct fips_vertex_source *source; /* the bound vertex array's */
    struct fips_vertex_source default_source;
    struct fips_map sources;
    GLuint unit, textures[FIPS_TEXTURE_UNITS]; /* the latest on each unit, of any target */
    struct fips_map samplers;                  /* by shader */
    struct fips_map uniforms;                  /* by program */

    struct fips_draw_tree tree;
    struct fips_bundles bundles;
    struct fips_copies *copies; /* by node */
    struct fips_map names;      /* identity -> name */
    struct fips_map copy_rows;  /* a copy and its base row -> its own row */
    struct fips_named_draw *named;
    uint32_t named_count, free_count, prunings, frame;
    double mean_size; /* in vertices, of the objects with the first rows */

    struct fips_known_draw *known;
    uint16_t last_place, place_before, next_place; /* the third is a guess */
    uint64_t salt;                                 /* of their hashes: a new one forgets them all */

    /* The latest draw, which the next often repeats. */
    struct fips_bundle_member draw;
    uint32_t variant_node, ordinal;
    uint32_t bundle_base, bundle_row;
    uint64_t variant, hash, traits[FIPS_DRAW_TRAIT_COUNT];
    uint32_t sampling_shader;
    uint64_t sampled_units;
    struct fips_uniforms *uniforms_in_use; /* may be NULL */
};
