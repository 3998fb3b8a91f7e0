#include "diff/identity.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/draws.h"
#include "cli.h"
#include "diff/code.h"

uint64_t identity_key(enum fips_op op, uint64_t number, const char *text)
{
    uint64_t seed = fips_random(&number) + op;
    return fips_hash(fips_random(&seed), text, strlen(text)) | 1;
}

/* A group is its path. A site loses its line number, which any edit above it moves. */
static char *title_of(const struct fips_line *line, enum fips_by by)
{
    const struct fips_catalog *catalog = line->catalog;
    /* Symbols come from files, and need not be valid UTF-8. */
    char *title = by == FIPS_BY_SITE ? printable(line->title) : must(strdup(line->title));
    char *colon = by == FIPS_BY_SITE ? strrchr(title, ':') : NULL;
    if (colon && strcmp(colon + 1 + strspn(colon + 1, "0123456789"), ")") == 0)
        memcpy(colon, ")", sizeof ")");
    uint32_t id = by == FIPS_BY_GROUP && line->name ? line->name->parent : 0;
    for (int depth = 0; id && depth < FIPS_MAX_GROUP_DEPTH; depth++) {
        char *inner = title;
        title =
            format_string("%s/%s", fips_catalog_string(catalog, catalog->names[id].label), inner);
        free(inner);
        id = catalog->names[id].parent;
    }
    return title;
}

static uint64_t with_string(uint64_t key, const struct fips_catalog *catalog, uint32_t string)
{
    return identity_key(FIPS_OP_COUNT, key, fips_catalog_string(catalog, string));
}

/* Between two runs its shader may have been edited, or its mesh, or the GL names may have moved. */
static struct identity identity_of_draw(const struct fips_line *line, const struct fips_map *codes)
{
    const struct fips_catalog *catalog = line->catalog;
    const struct fips_name *name = line->name, *pass = &catalog->names[name->number];
    uint64_t target = with_string(pass->label ? 0 : pass->number, catalog, pass->label);
    uint64_t place =
        target + fips_shader_identity(catalog, &(struct fips_row){.shader = name->parent});
    uint64_t size = with_string(0, catalog, name->detail),
             geometry = with_string(size, catalog, name->sources);
    uint64_t key = with_string(place + geometry + name->hash, catalog, 0);
    const struct fips_name *shader = &catalog->names[name->parent];
    uint64_t code = codes ? code_of_program(codes, catalog, shader) : 0;
    return (struct identity){
        .op = FIPS_OP_COUNT,
        .title = must(strdup(line->title)),
        .label = must(strdup(fips_draw_label(catalog, name))),
        .description = must(strdup("")),
        .key = key,
        .is_draw = true,
        .loose_keys = {key, with_string(place + geometry, catalog, 0),
                       code ? with_string(target + code + geometry, catalog, 0) : 0,
                       name->label ? with_string(place, catalog, name->label) : 0,
                       with_string(target + geometry, catalog, 0),
                       with_string(place + size, catalog, 0)}};
}

struct identity identity_of(const struct fips_line *line, enum fips_by by,
                            const struct fips_map *codes)
{
    if (line->name && line->name->kind == FIPS_NAME_DRAW)
        return identity_of_draw(line, codes);
    const struct fips_catalog *catalog = line->catalog;
    const struct fips_name none = {0};
    const struct fips_name *name = line->name && by != FIPS_BY_GROUP ? line->name : &none;
    bool is_op = by == FIPS_BY_OP || by == FIPS_BY_DRAW || (by == FIPS_BY_SITE && line->name);
    struct identity identity = {.op = is_op ? line->op : FIPS_OP_COUNT,
                                .title = title_of(line, by),
                                .label = must(strdup(fips_catalog_string(catalog, name->label))),
                                .description =
                                    must(strdup(fips_catalog_string(catalog, name->description))),
                                .hash = is_op ? name->hash : 0,
                                .code = is_op && codes ? code_of_program(codes, catalog, name) : 0,
                                .number = name->number,
                                .is_linked = is_op && (name->number || name->hash),
                                /* Drivers hand out names in rising order. */
                                .link_order = (uint64_t)catalog->pid << 32 | name->number};
    if (identity.is_linked)
        identity.key = fips_shader_identity(
            catalog, &(struct fips_row){.op = line->op, .shader = name - catalog->names});
    else
        identity.key =
            identity_key(identity.op, 0, *identity.label ? identity.label : identity.title);
    return identity;
}

void identity_free(struct identity *identity)
{
    free(identity->title);
    free(identity->label);
    free(identity->description);
}
