#include "report/names.h"

#include <string.h>

#include "analysis/draws.h"
#include "analysis/keys.h"

/* A path is built from its innermost name outwards, by following parents. */
static void prepend(struct path *path, const char *name, uint32_t id)
{
    if (path->depth == MAX_PATH_DEPTH)
        return;
    memmove(path->names + 1, path->names, path->depth * sizeof *path->names);
    memmove(path->ids + 1, path->ids, path->depth++ * sizeof *path->ids);
    path->names[0] = name;
    path->ids[0] = id;
}

void path_of_groups(struct path *path, const struct fips_catalog *catalog,
                    const struct fips_row *row)
{
    path->depth = 0;
    for (uint32_t id = row->group; id && path->depth < MAX_PATH_DEPTH;
         id = catalog->names[id].parent) {
        uint32_t label = catalog->names[id].label;
        prepend(path, label ? fips_catalog_string(catalog, label) : "(unnamed)", id);
    }
}

void path_of_row(struct path *path, struct symbols *symbols, const struct fips_catalog *catalog,
                 const struct fips_row *row)
{
    if (!row->site) {
        path_of_groups(path, catalog, row);
        return;
    }
    path->depth = 0;
    for (uint32_t id = row->site; id && path->depth < MAX_PATH_DEPTH;
         id = catalog->names[id].parent) {
        const struct places *places = symbols_resolve(symbols, catalog, id);
        for (size_t i = 0; i < places->count; i++)
            prepend(path, places->places[i].function, id);
        if (strcmp(path->names[0], "main") == 0)
            break;
    }
}

void row_labelled_title(const struct fips_catalog *catalog, const struct fips_row *row,
                        struct fips_text *title)
{
    const char *words = fips_shader_words(catalog, &catalog->names[row->shader]);
    fips_row_title(catalog, row, title);
    if (*words)
        fips_text_format(title, " (%s)", words);
}

void draw_labelled_title(const struct fips_catalog *catalog, const struct fips_row *row,
                         struct fips_text *title)
{
    const struct fips_name *name = &catalog->names[row->draw];
    fips_draw_title(catalog, name, title);
    if (name->label)
        fips_text_format(title, " (%s)", fips_catalog_string(catalog, name->label));
}
