/*
 * Gives each draw of one context an identity that lasts from frame to frame.
 *
 * Draws are sorted into a tree, with a level for each trait (analysis/draws.h). Where a node's
 * children do not come back in the next frame, as with the offsets of streamed geometry, that trait
 * is ignored below it. A child that does keep coming back stays apart.
 */
#pragma once

#include "analysis/draws.h"
#include "base/map.h"

enum {
    FIPS_MAX_DRAW_NODES = 32768,
    FIPS_UNIFORM_LEVELS = 2 /* below those of the traits; see uniforms.h */
};

/* The keys are never 0. A node is 0 if the tree had no room for it. */
struct fips_draw_identity {
    uint64_t object;  /* by its traits */
    uint64_t variant; /* by its lasting uniforms too; `object` if it has none */
    uint32_t object_node, variant_node;
    uint32_t last_node; /* the deepest on the path to the object */
    unsigned varying;   /* as in struct fips_draw */
    bool is_settled;    /* the tree need not see this draw again, until `has_pruned` */
};

struct fips_draw_tree {
    struct fips_draw_tree_tables *tables;
    struct fips_map indices; /* key -> node */
    uint32_t last_node;
    bool has_pruned; /* a trait has begun to be ignored; for the owner to clear */
};

/* False when out of memory. */
bool fips_draw_tree_init(struct fips_draw_tree *tree);
void fips_draw_tree_free(struct fips_draw_tree *tree);

/* `root` stands for all that is never ignored, such as the shader. `frame` counts from 1.
 * `uniforms` are hashes, or 0. */
struct fips_draw_identity fips_draw_tree_identify(struct fips_draw_tree *tree, uint32_t frame,
                                                  uint64_t root,
                                                  const uint64_t traits[FIPS_DRAW_TRAIT_COUNT],
                                                  const uint64_t uniforms[FIPS_UNIFORM_LEVELS]);

/* Whether the node was told apart by a trait that is now ignored. */
bool fips_draw_tree_is_pruned(const struct fips_draw_tree *tree, uint32_t node);
