#include "analysis/draws.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define WORD(id, word, title) word,
#define TITLE(id, word, title) title,

const char *const fips_draw_kind_words[] = {FIPS_DRAW_KINDS(WORD) NULL};
static const char *const kind_titles[] = {FIPS_DRAW_KINDS(TITLE)};
static const char *const trait_words[FIPS_DRAW_TRAIT_COUNT] = {"buffers", "textures", "vertices",
                                                               "instances", "offsets"};

void fips_draw_write(const struct fips_draw *draw, struct fips_text *detail)
{
    fips_text_format(detail, "%s %u %" PRId64 " %" PRId64 " %" PRId64,
                     fips_draw_kind_words[draw->kind], draw->varying, draw->vertices,
                     draw->instances, draw->first);
}

static int64_t next_number(const char **text)
{
    char *end;
    int64_t number = strtoll(*text, &end, 10);
    bool is_there = end != *text;
    *text = end;
    return is_there && number >= 0 ? number : -1;
}

struct fips_draw fips_draw_read(const struct fips_catalog *catalog, const struct fips_name *name)
{
    const char *detail = fips_catalog_string(catalog, name->detail);
    struct fips_draw draw = {FIPS_DRAW_OTHER, 0, -1, -1, -1};
    size_t length = strcspn(detail, " ");
    for (int kind = 0; name->kind == FIPS_NAME_DRAW && kind < FIPS_DRAW_KIND_COUNT; kind++)
        if (strlen(fips_draw_kind_words[kind]) == length &&
            memcmp(detail, fips_draw_kind_words[kind], length) == 0)
            draw.kind = kind;
    if (draw.kind == FIPS_DRAW_OTHER)
        return draw;
    detail += length;
    int64_t varying = next_number(&detail);
    draw.varying = varying < 0 ? 0 : (unsigned)varying % (1U << FIPS_DRAW_TRAIT_COUNT);
    draw.vertices = next_number(&detail);
    draw.instances = next_number(&detail);
    draw.first = next_number(&detail);
    return draw;
}

void fips_draw_title(const struct fips_catalog *catalog, const struct fips_name *name,
                     struct fips_text *title)
{
    struct fips_draw draw = fips_draw_read(catalog, name);
    bool is_streamed = draw.kind == FIPS_DRAW_SINGLE &&
                       draw.varying & (1U << FIPS_DRAW_SOURCE | 1U << FIPS_DRAW_RANGE);
    fips_text_format(title, "%s %06" PRIx32, is_streamed ? "Streamed draw" : kind_titles[draw.kind],
                     name->hash >> 8);
    if (draw.vertices >= 0)
        fips_text_format(title, ": %" PRId64 " %s", draw.vertices,
                         draw.vertices == 1 ? "vertex" : "vertices");
    if (draw.instances > 1)
        fips_text_format(title, " x %" PRId64, draw.instances);
}

const char *fips_draw_label(const struct fips_catalog *catalog, const struct fips_name *name)
{
    return fips_catalog_string(catalog,
                               name->label ? name->label : catalog->names[name->parent].label);
}

void fips_draw_list_varying(const struct fips_draw *draw, struct fips_text *text)
{
    const char *joint = "";
    for (int trait = 0; trait < FIPS_DRAW_TRAIT_COUNT; trait++) {
        if (draw->varying >> trait & 1) {
            fips_text_format(text, "%s%s", joint, trait_words[trait]);
            joint = ", ";
        }
    }
}
