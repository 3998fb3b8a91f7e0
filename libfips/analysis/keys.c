#include "analysis/keys.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/draws.h"
#include "analysis/graph_words.h"
#include "analysis/prose.h"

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
    else if (name->kind == FIPS_NAME_CALL && name->label)
        fips_text_add(title, fips_catalog_string(catalog, name->label));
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
    out->string(out->object, "description", string_or_null(catalog, name->description));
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
    fips_pass_title(catalog, id, title);
}

static void describe_pass(const struct fips_catalog *catalog, const struct fips_name *name,
                          const struct fips_members *out)
{
    static const char *const kinds[] = {"framebuffer", "dispatch", "mipmaps", "copy"};
    char *end;
    int64_t width = strtoll(fips_catalog_string(catalog, name->detail), &end, 10);
    out->number(out->object, "framebuffer",
                name->kind == FIPS_NAME_PASS && !fips_pass_kind_of(name) ? (int64_t)name->number
                                                                         : -1);
    out->string(out->object, "kind",
                fips_pass_kind_of(name) < FIPS_COUNT(kinds) ? kinds[fips_pass_kind_of(name)]
                                                            : NULL);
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

static void title_draw(const struct fips_view *view, const struct fips_catalog *catalog,
                       uint32_t id, struct fips_text *title)
{
    fips_draw_title(catalog, &catalog->names[id], title);
}

static void add_name(const struct fips_catalog *catalog, uint32_t id, struct fips_text *text)
{
    fips_line_label(&(struct fips_line){.catalog = catalog, .name = &catalog->names[id]}, text);
}

static void add_target(const struct fips_catalog *catalog, uint32_t pass, struct fips_text *text)
{
    const struct fips_name *name = &catalog->names[pass];
    title_pass(NULL, catalog, pass, text);
    if (name->label)
        fips_text_format(text, " \"%s\"", fips_catalog_string(catalog, name->label));
    if (name->detail)
        fips_text_format(text, " (%s)", fips_catalog_string(catalog, name->detail));
}

void fips_draw_explain(const struct fips_catalog *catalog, const struct fips_name *name,
                       struct fips_text *text)
{
    struct fips_draw draw = fips_draw_read(catalog, name);
    fips_row_title(catalog, &(struct fips_row){.shader = name->parent}, text);
    add_name(catalog, name->parent, text);
    if (name->number) {
        fips_text_add(text, "; ");
        add_target(catalog, name->number, text);
    }
    if (name->sources)
        fips_text_format(text, "; %s", fips_catalog_string(catalog, name->sources));
    if (draw.first > 0)
        fips_text_format(text, "; from %" PRId64, draw.first);
    fips_text_add(text, draw.varying ? "; changing " : "");
    fips_draw_list_varying(&draw, text);
}

void fips_line_print_objects(const struct fips_line *line, struct fips_text *out, int indent,
                             size_t columns)
{
    struct fips_text text = {0};
    size_t room = 0;
    if (line->name && line->name->kind == FIPS_NAME_DRAW)
        fips_draw_explain(line->catalog, line->name, &text);
    else
        fips_line_describe_place(line, &text);
    if (!text.length || columns <= (size_t)indent) {
        fips_text_free(&text);
        return;
    }
    for (char *item = text.bytes, *next; item; item = next) {
        if ((next = strstr(item, "; "))) {
            *next = '\0';
            next += 2;
        }
        if (strlen(item) + 2 > room) {
            fips_text_format(out, "%s%*s", item == text.bytes ? "" : "\n", indent, "");
            room = columns - (size_t)indent;
        } else {
            room -= fips_text_printable(out, "; ", room);
        }
        room -= fips_prose_name(out, item, room, item == text.bytes);
    }
    fips_text_add(out, "\n");
    fips_text_free(&text);
}

/* Passes the text on as a member, null if it is empty, and frees it. */
static void give(const struct fips_members *out, const char *member, struct fips_text *text)
{
    out->string(out->object, member, text->length ? text->bytes : NULL);
    fips_text_free(text);
}

static void describe_draw(const struct fips_catalog *catalog, const struct fips_name *name,
                          const struct fips_members *out)
{
    if (name->kind != FIPS_NAME_DRAW) {
        describe_shader(catalog, name, out);
        return;
    }
    struct fips_draw draw = fips_draw_read(catalog, name);
    struct fips_text text = {0};
    const char *label = fips_draw_label(catalog, name);
    describe_shader(catalog, &catalog->names[name->parent], out);
    out->string(out->object, "label", *label ? label : NULL);
    fips_row_title(catalog, &(struct fips_row){.shader = name->parent}, &text);
    give(out, "shader", &text);
    out->string(out->object, "shader_label",
                string_or_null(catalog, catalog->names[name->parent].label));
    out->string(out->object, "kind", fips_draw_kind_words[draw.kind]);
    out->number(out->object, "vertices", draw.vertices);
    out->number(out->object, "instances", draw.instances);
    out->number(out->object, "first", draw.first);
    if (name->number)
        add_target(catalog, name->number, &text);
    give(out, "target", &text);
    out->string(out->object, "objects", string_or_null(catalog, name->sources));
    fips_draw_list_varying(&draw, &text);
    give(out, "changing", &text);
}

const struct fips_key fips_keys[FIPS_KEY_COUNT] = {
    [FIPS_BY_OP] = {.describe = describe_shader},
    [FIPS_BY_GROUP] = {title_group, describe_group,
                       "the program has no debug groups; fips.h can add regions"},
    [FIPS_BY_PASS] = {title_pass, describe_pass, NULL},
    /* Only the lines of rows with no call stack have a name. */
    [FIPS_BY_SITE] = {title_site, describe_shader,
                      "no call stacks were recorded; run with --stacks"},
    [FIPS_BY_DRAW] = {title_draw, describe_draw,
                      "no draws were told apart; record with fips --by draw"},
};
