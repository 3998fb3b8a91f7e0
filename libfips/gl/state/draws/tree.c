#include "gl/state/draws/tree.h"

/* A node's "turns" are the frames in which it is drawn, so that a shadow map which is drawn in
 * every fourth frame is as steady as anything else. */
enum {
    MAX_CHILDREN = 2048, /* enough to judge the others by */
    LEAST_TURNS = 3,     /* before a node is judged */
    STEADY_TURNS = 8,    /* in a row: then a child is an object, whatever its siblings do */
    MEMORY_TURNS = 64,
    CANDIDATES = 8192
};

struct node {
    uint32_t parent;
    uint32_t seen_in, streak; /* in its parent's turns */
    uint32_t frame, turn;
    /* Of its children. A visit is a child's first draw in a turn. */
    uint32_t children, turn_visits, last_turn_visits, most_visits;
    uint32_t births, visits, returns, chances_to_return; /* these fade */
    bool is_kept, varies;
};

/* A child of a node that varies gets no node until it has proved steady. */
struct candidate {
    uint32_t check, seen_in, streak;
};

struct fips_draw_tree_tables {
    struct node nodes[FIPS_MAX_DRAW_NODES]; /* from 1 */
    struct candidate candidates[CANDIDATES];
};

bool fips_draw_tree_init(struct fips_draw_tree *tree)
{
    *tree = (struct fips_draw_tree){.tables = fips_pages_create(sizeof *tree->tables)};
    return tree->tables;
}

void fips_draw_tree_free(struct fips_draw_tree *tree)
{
    fips_pages_destroy(tree->tables, sizeof *tree->tables);
    fips_map_clear(&tree->indices, NULL);
}

/* Either hardly a child comes back in the next turn, as in a ring buffer; or far more have come
 * and gone than are ever drawn at once, as with the count of a particle system. Culling does
 * neither. */
static bool children_vary(const struct node *node)
{
    return node->returns < (node->chances_to_return + STEADY_TURNS - 1) / STEADY_TURNS ||
           (node->births > STEADY_TURNS + 4 * node->most_visits &&
            node->births > node->visits / STEADY_TURNS);
}

static void begin_turn(struct fips_draw_tree *tree, struct node *node, uint32_t frame)
{
    node->most_visits = FIPS_MAX(node->most_visits, node->turn_visits);
    node->chances_to_return += node->last_turn_visits;
    node->last_turn_visits = node->turn_visits;
    node->turn_visits = 0;
    if (node->turn >= LEAST_TURNS && !node->varies && children_vary(node))
        tree->has_pruned = node->varies = true;
    node->frame = frame;
    if (++node->turn % MEMORY_TURNS == 0) {
        node->births /= 2;
        node->visits /= 2;
        node->returns /= 2;
        node->chances_to_return /= 2;
    }
}

static uint32_t add_node(struct fips_draw_tree *tree, uint32_t parent, uint64_t key)
{
    if (tree->last_node + 1 == FIPS_MAX_DRAW_NODES ||
        !fips_map_put(&tree->indices, key, tree->last_node + 1))
        return 0;
    tree->tables->nodes[++tree->last_node].parent = parent;
    return tree->last_node;
}

static uint32_t find_or_add(struct fips_draw_tree *tree, uint64_t key)
{
    uint32_t node = (uint32_t)fips_map_get(&tree->indices, key);
    return node ? node : add_node(tree, 0, key);
}

static bool proves_steady(struct fips_draw_tree *tree, const struct node *parent, uint64_t key)
{
    struct candidate *it = &tree->tables->candidates[key % CANDIDATES];
    uint32_t check = (uint32_t)(key >> 32);
    if (it->check != check || it->seen_in != parent->turn)
        *it = (struct candidate){
            check, parent->turn,
            it->check == check && it->seen_in + 1 == parent->turn ? it->streak + 1 : 1};
    return it->streak >= STEADY_TURNS;
}

static void visit(struct node *parent, struct node *child)
{
    bool has_returned = child->streak && child->seen_in + 1 == parent->turn;
    child->streak = has_returned ? child->streak + 1 : 1;
    child->seen_in = parent->turn;
    child->is_kept |=
        child->streak >= FIPS_MIN(FIPS_MAX(parent->turn, LEAST_TURNS), (uint32_t)STEADY_TURNS);
    parent->turn_visits++;
    parent->visits++;
    parent->returns += has_returned;
}

/* Returns the child, or 0 if there is no room to watch it. */
static uint32_t meet_child(struct fips_draw_tree *tree, uint32_t at, uint64_t key, bool *is_ignored)
{
    struct node *nodes = tree->tables->nodes, *parent = &nodes[at];
    uint32_t child = (uint32_t)fips_map_get(&tree->indices, key);
    if (!child &&
        (parent->varies ? proves_steady(tree, parent, key) : parent->children < MAX_CHILDREN) &&
        (child = add_node(tree, at, key))) {
        nodes[child].is_kept = parent->varies;
        parent->children++;
        parent->births++;
    }
    if (child && nodes[child].seen_in != parent->turn)
        visit(parent, &nodes[child]);
    *is_ignored = parent->varies && !nodes[child].is_kept;
    return child;
}

static uint64_t mix(uint64_t key, uint64_t trait)
{
    key = (key ^ trait) * UINT64_C(0xd1342543de82ef95) + 1;
    return key ^ key >> 29;
}

static const uint64_t any = UINT64_C(0x9e3779b97f4a7c15);

struct walk {
    uint64_t key;
    uint32_t at, frame; /* `at` is 0 once there was no room for a node */
    bool is_settled;
};

/* Goes down one level. False if the trait is ignored there. */
static bool descend(struct fips_draw_tree *tree, struct walk *walk, uint64_t trait)
{
    struct node *nodes = tree->tables->nodes;
    uint32_t at = walk->at;
    uint64_t key = mix(walk->key, trait);
    bool is_ignored = false;
    if (at && nodes[at].frame != walk->frame)
        begin_turn(tree, &nodes[at], walk->frame);
    uint32_t child = at ? meet_child(tree, at, key, &is_ignored) : 0;
    walk->is_settled &=
        !is_ignored && (!at || (child ? nodes[child].is_kept : nodes[at].turn > STEADY_TURNS));
    walk->key = is_ignored ? mix(walk->key, any) : key;
    walk->at = is_ignored ? find_or_add(tree, walk->key) : child;
    return !is_ignored;
}

struct fips_draw_identity fips_draw_tree_identify(struct fips_draw_tree *tree, uint32_t frame,
                                                  uint64_t root,
                                                  const uint64_t traits[FIPS_DRAW_TRAIT_COUNT],
                                                  const uint64_t uniforms[FIPS_UNIFORM_LEVELS])
{
    struct fips_draw_identity identity = {0};
    struct walk walk = {mix(any, root), find_or_add(tree, mix(any, root)), frame, true};
    for (int trait = 0; trait < FIPS_DRAW_TRAIT_COUNT; trait++) {
        identity.varying |= (unsigned)!descend(tree, &walk, traits[trait]) << trait;
        identity.last_node = walk.at ? walk.at : identity.last_node;
    }
    identity.object = walk.key + !walk.key;
    identity.object_node = walk.at;
    int levels = FIPS_UNIFORM_LEVELS;
    while (levels && !uniforms[levels - 1])
        levels--;
    for (int level = 0; identity.object_node && level < levels; level++)
        descend(tree, &walk, uniforms[level]);
    identity.variant = walk.key + !walk.key;
    identity.variant_node = walk.at;
    identity.is_settled = walk.is_settled;
    return identity;
}

bool fips_draw_tree_is_pruned(const struct fips_draw_tree *tree, uint32_t node)
{
    const struct node *nodes = tree->tables->nodes;
    for (; node; node = nodes[node].parent)
        if (nodes[nodes[node].parent].varies && !nodes[node].is_kept)
            return true;
    return false;
}
