#include "sinks/experiments/edited_stage.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/listing.h"
#include "sinks/experiments/loop_guard.h"

struct extraction {
    const char *file, *stage;
    const struct fips_sources *sources;
    const char *originals; /* the shader's `sources` in the catalog */
    bool is_listing;
    unsigned program; /* in the listing */
};

/* A stage by itself may have comments that look like headings, but only after its first code. */
static bool is_listing(const char *file)
{
    struct fips_listing_reader reader;
    struct fips_section first;
    fips_listing_open(&reader, file);
    return fips_listing_next(&reader, &first) && first.stage;
}

static bool is_of(const struct extraction *extraction, const struct fips_section *section,
                  const char *stage)
{
    if (!extraction->is_listing)
        return strcmp(stage, extraction->stage) == 0;
    return section->program == extraction->program && strcmp(section->stage, stage) == 0;
}

/* A name may fit several programs, and --shader lists them all. The one with the original's hash in
 * its title goes before one without a title, and that before the others. */
static bool choose_program(struct extraction *extraction, uint32_t hash, struct fips_text *log)
{
    struct fips_listing_reader reader;
    struct fips_section section;
    int best = 0;
    bool is_tied = false;
    for (fips_listing_open(&reader, extraction->file); fips_listing_next(&reader, &section);) {
        int rank = section.hash == hash ? 3 : !section.hash ? 2 : 1;
        if (strcmp(section.stage, extraction->stage) != 0 || rank < best)
            continue;
        is_tied = rank == best && (is_tied || section.program != extraction->program);
        extraction->program = section.program;
        best = rank;
    }
    if (!best)
        fips_text_format(log,
                         "The file has no %s shader, which is the stage that its name picks.\n",
                         extraction->stage);
    else if (is_tied)
        fips_text_format(
            log, "The file has several programs. Keep only the one with the hash %08" PRIx32 ".\n",
            hash);
    return best && !is_tied;
}

/* Returns how many shader objects the original has in that stage. `hash` is of their code, or 0 if
 * some of it is unknown. */
static size_t describe_original(const struct extraction *extraction, const char *stage,
                                uint64_t *hash)
{
    const char *list = extraction->originals, *text;
    size_t count = 0;
    for (*hash = FIPS_HASH_START; fips_sources_next(extraction->sources, &list, stage, &text);
         count++)
        *hash = text && *hash ? fips_hash_code(*hash, text, text + strlen(text)) : 0;
    return count;
}

/* Of the file's code for that stage; 0 if it has none, or only a part. */
static uint64_t hash_in_file(const struct extraction *extraction, const char *stage)
{
    struct fips_listing_reader reader;
    struct fips_section section;
    uint64_t hash = 0;
    for (fips_listing_open(&reader, extraction->file); fips_listing_next(&reader, &section);) {
        if (!is_of(extraction, &section, stage))
            continue;
        if (section.lacks_source)
            return 0;
        hash = fips_hash_code(hash ? hash : FIPS_HASH_START, section.start, section.end);
    }
    return hash;
}

static bool has_other_edits(const struct extraction *extraction)
{
    for (const char *const *stage = fips_stage_words; *stage; stage++) {
        uint64_t original, edited = hash_in_file(extraction, *stage);
        describe_original(extraction, *stage, &original);
        if (strcmp(*stage, extraction->stage) != 0 && edited && *extraction->originals &&
            original && edited != original)
            return true;
    }
    return false;
}

/* Headings beyond the original's number of objects are taken for comments. The other lines stay as
 * empty ones, so that the driver's log has the file's line numbers. Returns the number of objects.
 */
static size_t add_objects(const struct extraction *extraction, enum fips_stage stage, size_t most,
                          struct fips_text *objects)
{
    struct fips_listing_reader reader;
    struct fips_section section;
    size_t count = 0, lines = 0;
    for (fips_listing_open(&reader, extraction->file); fips_listing_next(&reader, &section);) {
        if (!is_of(extraction, &section, fips_stage_words[stage]))
            continue;
        if (!count || count < most) {
            fips_text_bytes(objects, "", objects->length > 0);
            fips_text_format(objects, "%d", stage);
            lines = 0;
            count++;
        }
        for (; lines < section.lines_before; lines++)
            fips_text_add(objects, "\n");
        fips_text_bytes(objects, section.start, (size_t)(section.end - section.start));
        for (const char *at = section.start; at < section.end; at++)
            lines += *at == '\n';
    }
    return count;
}

static struct fips_edited_stage *create(const struct fips_edited_stage *head,
                                        const struct fips_text *objects)
{
    struct fips_edited_stage *stage =
        objects->failed ? NULL : malloc(sizeof *stage + objects->length + 1);
    if (stage) {
        *stage = *head;
        memcpy(stage->objects, fips_text_string(objects), objects->length + 1);
    }
    return stage;
}

/* False when out of memory. */
static bool add_guarded(struct fips_edited_stage *head, const char *text)
{
    struct fips_text guarded = {0}, lines = {0};
    for (size_t i = 0; i < head->object_count; i++, text += strlen(text) + 1) {
        fips_text_bytes(&guarded, text - (i > 0), 1 + (i > 0));
        fips_loops_guard(text + 1, &guarded, &lines);
    }
    snprintf(head->loop_lines, sizeof head->loop_lines, "%s", fips_text_string(&lines));
    head->guarded = lines.length ? create(head, &guarded) : NULL;
    fips_text_free(&guarded);
    fips_text_free(&lines);
    return head->guarded || !*head->loop_lines;
}

struct fips_edited_stage *fips_edited_stage_create(const char *file, enum fips_stage stage,
                                                   const struct fips_sources *sources,
                                                   const struct fips_catalog *catalog,
                                                   uint32_t original, struct fips_text *log)
{
    const struct fips_name *name = &catalog->names[original];
    struct extraction extraction = {file, fips_stage_words[stage], sources,
                                    fips_catalog_string(catalog, name->sources), is_listing(file)};
    if (extraction.is_listing && !choose_program(&extraction, name->hash, log))
        return NULL;
    uint64_t original_hash, hash = hash_in_file(&extraction, extraction.stage);
    if (!hash) {
        fips_text_format(log, "The file has no whole source of a %s shader.\n", extraction.stage);
        return NULL;
    }
    size_t count = describe_original(&extraction, extraction.stage, &original_hash);
    struct fips_edited_stage head = {
        .stage = stage,
        .is_whole = name->hash && !name->sources &&
                    (stage == FIPS_STAGE_COMPUTE || (hash_in_file(&extraction, "vertex") &&
                                                     hash_in_file(&extraction, "fragment"))),
        .is_unedited = hash == original_hash,
        .has_other_edits = has_other_edits(&extraction)};
    struct fips_text objects = {0};
    for (enum fips_stage own = 0; own < FIPS_STAGE_NOT_GLSL; own++)
        if (own == stage || head.is_whole)
            head.object_count +=
                add_objects(&extraction, own, head.is_whole ? SIZE_MAX : count, &objects);
    struct fips_edited_stage *edit =
        !objects.failed && (head.is_unedited || add_guarded(&head, objects.bytes))
            ? create(&head, &objects)
            : NULL;
    if (!edit)
        fips_text_add(log, "fips ran out of memory.\n");
    fips_text_free(&objects);
    return edit;
}
