/* fips report --shader NAME */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "analysis/listing.h"
#include "analysis/subjects.h"
#include "cli.h"
#include "report/formats.h"

/* Keeps lines and white space, and makes all else harmless. GLSL ends a line at a carriage return,
 * a line feed or both. */
static void add_source(struct fips_text *text, const char *source)
{
    while (*source) {
        size_t length = strcspn(source, "\r\n\t\f\v");
        char *piece = must(strndup(source, length));
        fips_text_printable(text, piece, SIZE_MAX);
        free(piece);
        source += length + (strncmp(source + length, "\r\n", 2) == 0);
        if (!*source)
            break;
        fips_text_add(text, *source == '\t' ? "\t" : strchr("\r\n", *source) ? "\n" : " ");
        source++;
    }
    if (text->bytes[text->length - 1] != '\n')
        fips_text_add(text, "\n");
}

/* `hash` is in hex. NULL if the capture lacks it. */
static const struct source_text *find_source(const struct capture *capture, const char *hash)
{
    return (void *)fips_map_get(&capture->sources, strtoull(hash, NULL, 16));
}

static size_t count_marks(const struct report *report, const char *wanted)
{
    size_t marks = 0;
    for (size_t i = 0; i < report->source_count; i++) {
        const struct fips_catalog *catalog = report->sources[i].catalog;
        for (uint32_t id = 1; id <= catalog->last_name; id++) {
            if (!fips_shader_is_called(catalog, id, wanted))
                continue;
            const char *list = fips_catalog_string(catalog, catalog->names[id].sources);
            while ((list = strchr(list, ':'))) {
                const struct source_text *source = find_source(report->capture, ++list);
                size_t own = source ? fips_listing_marks_for(source->text) : 0;
                marks = FIPS_MAX(marks, own);
            }
        }
    }
    return marks;
}

static void add_program(const struct capture *capture, const struct fips_catalog *catalog,
                        const struct fips_name *name, const char *title, size_t marks,
                        struct fips_text *text)
{
    fips_text_add(text, text->length ? "\n// " : "// ");
    fips_text_printable(text, title, SIZE_MAX);
    fips_text_format(text, "  %08" PRIx32 "%s", name->hash,
                     *fips_shader_words(catalog, name) ? "  " : "");
    fips_text_printable(text, fips_shader_words(catalog, name), SIZE_MAX);
    fips_text_add(text, name->sources
                            ? "\n"
                            : "\n// It has no source: it is fixed function, SPIR-V or a binary.\n");

    char *list = must(strdup(fips_catalog_string(catalog, name->sources)));
    for (char *stage = strtok(list, ":"), *hash; stage && (hash = strtok(NULL, " "));
         stage = strtok(NULL, ":")) {
        const struct source_text *source = find_source(capture, hash);
        fips_text_add(text, "\n// ");
        fips_text_printable(text, stage, SIZE_MAX);
        fips_text_add(text, !source       ? " shader: not kept"
                            : source->cut ? " shader, cut at 2 MiB"
                                          : " shader");
        fips_listing_end_heading(text, marks);
        if (source)
            add_source(text, source->text);
    }
    free(list);
}

bool report_shader(const struct report *report, const char *wanted, struct fips_text *text)
{
    struct fips_map shown = {0};
    size_t marks = count_marks(report, wanted);
    for (size_t i = 0; i < report->source_count; i++) {
        const struct fips_catalog *catalog = report->sources[i].catalog;
        for (uint32_t id = 1; id <= catalog->last_name; id++) {
            const struct fips_name *name = &catalog->names[id];
            struct fips_text title = {0};
            fips_row_title(catalog, &(struct fips_row){.shader = id}, &title);
            if (!fips_map_get(&shown, name->hash) && fips_shader_is_called(catalog, id, wanted)) {
                fips_map_put(&shown, name->hash, 1);
                add_program(report->capture, catalog, name, fips_text_string(&title), marks, text);
            }
            fips_text_free(&title);
        }
    }
    fips_map_clear(&shown, NULL);
    if (!text->length)
        complain("no shader program in the capture has the label, hash or number '%s'", wanted);
    return text->length;
}
