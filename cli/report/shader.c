/* fips report --shader NAME */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "analysis/listing.h"
#include "analysis/shader_lookup.h"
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

struct match {
    const struct fips_catalog *catalog;
    uint32_t id;
};

static size_t count_marks(const struct capture *capture, const struct match *matches)
{
    size_t marks = 0;
    for (const struct match *it = matches; it->id; it++) {
        const char *list = fips_catalog_string(it->catalog, it->catalog->names[it->id].sources);
        while ((list = strchr(list, ':'))) {
            const struct source_text *source = find_source(capture, ++list);
            size_t own = source ? fips_listing_marks_for(source->text) : 0;
            marks = FIPS_MAX(marks, own);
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

/* The best matches in any process, even one that hung before its first frame. They end with an id
 * of 0. NULL after a complaint. */
static struct match *find_matches(const struct capture *capture, const char *wanted)
{
    struct match *matches = must(calloc(1, sizeof *matches));
    struct fips_text complaint = {0};
    enum fips_match best = FIPS_MATCH_NONE;
    size_t count = 0;
    for (size_t i = 0; i < capture->process_count; i++) {
        const struct fips_catalog *catalog = &capture->processes[i]->run.catalog;
        struct fips_lookup lookup = fips_shader_look_up(catalog, wanted);
        if (lookup.match > best || (!best && catalog->last_row)) {
            best = lookup.match;
            count = 0;
            fips_text_clear(&complaint);
        }
        if (lookup.match == best && !fips_lookup_succeeded(&lookup) && !complaint.length)
            fips_lookup_explain(catalog, wanted, &lookup, &complaint);
        matches = must(realloc(matches, (count + lookup.ids.count + 1) * sizeof *matches));
        for (uint32_t id = 1; best && lookup.match == best && id <= catalog->last_name; id++)
            if (fips_map_get(&lookup.ids, id))
                matches[count++] = (struct match){catalog, id};
        fips_map_clear(&lookup.ids, NULL);
    }
    matches[count].id = 0;
    if (complaint.length || !count) {
        complain("%s", complaint.length ? complaint.bytes : "the capture holds no shader");
        free(matches);
        matches = NULL;
    }
    fips_text_free(&complaint);
    return matches;
}

bool report_shader(const struct report *report, const char *wanted, struct fips_text *text)
{
    struct match *matches = find_matches(report->capture, wanted);
    if (!matches)
        return false;
    struct fips_map shown = {0};
    size_t marks = count_marks(report->capture, matches);
    for (const struct match *it = matches; it->id; it++) {
        const struct fips_name *name = &it->catalog->names[it->id];
        if (fips_map_get(&shown, name->hash))
            continue;
        struct fips_text title = {0};
        fips_row_title(it->catalog, &(struct fips_row){.shader = it->id}, &title);
        fips_map_put(&shown, name->hash, 1);
        add_program(report->capture, it->catalog, name, fips_text_string(&title), marks, text);
        fips_text_free(&title);
    }
    fips_map_clear(&shown, NULL);
    free(matches);
    return true;
}
