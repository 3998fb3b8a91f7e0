#include "model/keys.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *string_or_null(const struct fips_catalog *catalog, uint32_t string)
{
    return string ? fips_catalog_string(catalog, string) : NULL;
}

void fips_row_title(const struct fips_catalog *catalog, const struct fips_row *row,
                    struct fips_text *title)
{
    const struct fips_name *name = &catalog->names[row->shader];
    const char *members = fips_catalog_string(catalog, name->detail);
    if (!row->shader)
        fips_text_add(title, fips_op_titles[row->op]);
    else if (name->kind == FIPS_NAME_PROGRAM)
        fips_text_format(title, "Shader program %" PRIu32, name->number);
    else if (name->kind == FIPS_NAME_PIPELINE)
        fips_text_format(title, "Shader pipeline %s", members);
    else if (name->kind != FIPS_NAME_ARB_PROGRAM)
        fips_text_add(title, "Other shader programs");
    else if (*members)
        fips_text_format(title, "ARB programs %s", members);
    else
        fips_text_format(title, "ARB program %" PRIu32, name->number);
}

void fips_call_title(const struct fips_catalog *catalog, uint32_t call, struct fips_text *title)
{
    const struct fips_name *name = &catalog->names[call];
    if (name->kind == FIPS_NAME_CALL && name->number)
        fips_text_format(title, "%s+0x%" PRIx32,
                         basename(fips_catalog_string(catalog, catalog->names[name->number].label)),
                         name->hash);
    else
        fips_text_add(title, "(unknown code)");
}

static void describe_shader(const struct fips_catalog *catalog, const struct fips_name *name,
                            const struct fips_members *out)
{
    char hash[16];
    snprintf(hash, sizeof hash, "%08" PRIx32, name->hash);
    out->number(out->object, "program",
                name->kind == FIPS_NAME_MERGED ? -1 : (int64_t)name->number);
    out->string(out->object, "hash", name->hash ? hash : NULL);
    out->string(out->object, "label", string_or_null(catalog, name->label));
}

static void title_group(const struct fips_view *view, const struct fips_catalog *catalog,
                        uint32_t id, struct fips_text *title)
{
    const char *label = string_or_null(catalog, catalog->names[id].label);
    fips_text_add(title, !id ? "(no group)" : label ? label : "(unnamed)");
}

static void describe_group(const struct fips_catalog *catalog, const struct fips_name *name,
                           const struct fips_members *out)
{
    out->string(out->object, "source", string_or_null(catalog, name->detail));
}

static void title_pass(const struct fips_view *view, const struct fips_catalog *catalog,
                       uint32_t id, struct fips_text *title)
{
    const struct fips_name *name = &catalog->names[id];
    if (name->kind != FIPS_NAME_PASS)
        fips_text_add(title, id ? "Other framebuffers" : "(no framebuffer)");
    else if (name->number)
        fips_text_format(title, "Framebuffer %" PRIu32, name->number);
    else
        fips_text_add(title, "Default framebuffer");
}

static void describe_pass(const struct fips_catalog *catalog, const struct fips_name *name,
                          const struct fips_members *out)
{
    char *end;
    int64_t width = strtoll(fips_catalog_string(catalog, name->detail), &end, 10);
    out->number(out->object, "framebuffer",
                name->kind == FIPS_NAME_PASS ? (int64_t)name->number : -1);
    out->string(out->object, "label", string_or_null(catalog, name->label));
    out->number(out->object, "width", *end ? width : -1);
    out->number(out->object, "height", *end ? strtoll(end + 1, NULL, 10) : -1);
}

static void title_site(const struct fips_view *view, const struct fips_catalog *catalog,
                       uint32_t id, struct fips_text *title)
{
    if (view->name_site)
        view->name_site(view->namer_data, catalog, id, title);
    else
        fips_call_title(catalog, id, title);
}

const struct fips_key fips_keys[FIPS_KEY_COUNT] = {
    [FIPS_BY_OP] = {.describe = describe_shader},
    [FIPS_BY_GROUP] = {title_group, describe_group,
                       "the program has no debug groups; fips.h can add regions"},
    [FIPS_BY_PASS] = {title_pass, describe_pass, NULL},
    /* A row with no call stack keeps its line by op, and only those lines have a name. */
    [FIPS_BY_SITE] = {title_site, describe_shader,
                      "no call stacks were recorded; run with --stacks"},
};
