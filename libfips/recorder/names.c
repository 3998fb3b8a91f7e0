#include "recorder/names.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "recorder/private.h"

static uint32_t add_name(struct fips_recorder *recorder, const struct fips_new_name *name)
{
    struct fips_catalog *catalog = recorder->setup.catalog;
    uint32_t id = catalog->last_name + 1;
    size_t label_limit = name->kind == FIPS_NAME_MODULE ? PATH_MAX : FIPS_MAX_LABEL_BYTES;
    catalog->names[id] =
        (struct fips_name){.kind = name->kind,
                           .number = name->number,
                           .hash = name->hash,
                           .parent = name->parent,
                           .label_is_from_source = name->label_is_from_source,
                           .label = fips_catalog_add_string(catalog, name->label, label_limit),
                           .detail = fips_catalog_add_string(catalog, name->detail, PATH_MAX),
                           .sources = fips_catalog_add_string(catalog, name->sources, PATH_MAX)};
    /* Half the strings are kept for what cannot be done without. */
    if (catalog->string_bytes < FIPS_MAX_STRING_BYTES / 2)
        catalog->names[id].uniforms = fips_catalog_add_string(catalog, name->uniforms, PATH_MAX);
    catalog->last_name = id;
    FIPS_TELL_SINKS(&recorder->sinks, name, id);
    return id;
}

void fips_names_start(struct fips_recorder *recorder)
{
    add_name(recorder, &(struct fips_new_name){.kind = FIPS_NAME_PROGRAM});
    add_name(recorder, &(struct fips_new_name){.kind = FIPS_NAME_MERGED});
    add_name(recorder, &(struct fips_new_name){.kind = FIPS_NAME_MERGED});
}

enum {
    /* Identical programs get a name each, so that each can still be labelled after it has drawn.
     * That ends at so many of one kind, or so many shaders in all. */
    MOST_SIMILAR_SHADERS = 8,
    SPARE_SHADERS = FIPS_MAX_SHADERS / 16,
    /* More than a frame has of one label and size, and few enough to leave rows for the rest. */
    MOST_SIMILAR_PASSES = 256
};

/* The names that differ only in their GL names. */
struct similar {
    uint32_t count, latest;
};

static struct similar find_similar(const struct fips_recorder *recorder, uint64_t key)
{
    uint32_t packed = (uint32_t)fips_map_get(&recorder->index.names, key);
    return (struct similar){packed / FIPS_MAX_NAMES, packed % FIPS_MAX_NAMES};
}

static void add_similar(struct fips_recorder *recorder, uint64_t key, uint32_t id)
{
    fips_map_put(&recorder->index.names, key,
                 (find_similar(recorder, key).count + 1) * FIPS_MAX_NAMES + id);
}

static bool has_room_for_another(const struct fips_recorder *recorder, struct similar shaders)
{
    return !shaders.count ||
           (shaders.count < MOST_SIMILAR_SHADERS && recorder->index.shaders < SPARE_SHADERS);
}

/* What a shader is, whatever its GL name. */
static uint64_t shader_key(uint32_t kind, uint32_t hash, const char *label, bool is_from_source)
{
    label = label ? label : "";
    uint64_t key = fips_hash(FIPS_HASH_START, label, strnlen(label, FIPS_MAX_LABEL_BYTES));
    return fips_hash_word(key, (uint64_t)hash << 32 | kind << 1 | (*label && is_from_source));
}

static uint32_t add_shader(struct fips_recorder *recorder, const struct fips_new_name *name)
{
    uint64_t key = shader_key(name->kind, name->hash, name->label, name->label_is_from_source);
    struct similar similar = find_similar(recorder, key);
    uint32_t id = similar.latest;
    if (id && (recorder->setup.catalog->names[id].number == name->number ||
               !has_room_for_another(recorder, similar))) {
        recorder->index.shared[id / CHAR_BIT] |= 1U << id % CHAR_BIT;
        return id;
    }
    if (recorder->index.shaders == FIPS_MAX_SHADERS) {
        if (recorder->open)
            recorder->open->frame.merged_programs++;
        return FIPS_MERGED_SHADERS;
    }
    recorder->index.shaders++;
    id = add_name(recorder, name);
    if (name->hash)
        add_similar(recorder, key, id);
    return id;
}

uint32_t fips_shader_add(struct fips_recorder *recorder, const struct fips_new_name *name)
{
    fips_recorder_lock(recorder);
    uint32_t id = add_shader(recorder, name);
    fips_recorder_unlock(recorder);
    return id;
}

static void join(struct fips_text *text, const char *joint, const char *more)
{
    fips_text_format(text, "%s%s", text->length && *more ? joint : "", more);
}

uint32_t fips_shader_add_combination(struct fips_recorder *recorder, enum fips_name_kind kind,
                                     const uint32_t *members, size_t count, const char *label)
{
    struct fips_text numbers = {0}, labels = {0}, sources = {0}, uniforms = {0};
    struct fips_new_name name = {.kind = kind};
    uint64_t hash = FIPS_HASH_START;
    fips_recorder_lock(recorder);
    const struct fips_catalog *catalog = recorder->setup.catalog;
    for (size_t i = 0; i < count; i++) {
        const struct fips_name *member = &catalog->names[members[i]];
        name.number = member->number;
        hash = fips_hash(hash, &member->hash, sizeof member->hash);
        fips_text_format(&numbers, "%s%" PRIu32, i ? "+" : "", member->number);
        join(&labels, "+", fips_catalog_string(catalog, member->label));
        join(&sources, " ", fips_catalog_string(catalog, member->sources));
        fips_text_add(&uniforms, fips_catalog_string(catalog, member->uniforms));
    }
    name.hash = fips_hash_short(hash);
    name.label = *label ? label : fips_text_string(&labels);
    name.label_is_from_source = !*label && labels.length;
    name.detail = fips_text_string(&numbers);
    name.sources = fips_text_string(&sources);
    name.uniforms = fips_text_string(&uniforms);
    uint32_t id = add_shader(recorder, &name);
    fips_recorder_unlock(recorder);
    fips_text_free(&numbers);
    fips_text_free(&labels);
    fips_text_free(&sources);
    fips_text_free(&uniforms);
    return id;
}

bool fips_shader_relabel(struct fips_recorder *recorder, uint32_t shader, const char *label,
                         bool is_from_source)
{
    fips_recorder_lock(recorder);
    struct fips_catalog *catalog = recorder->setup.catalog;
    struct fips_name *name = &catalog->names[shader];
    uint64_t key = shader_key(name->kind, name->hash, label, is_from_source),
             old_key = shader_key(name->kind, name->hash, fips_catalog_string(catalog, name->label),
                                  name->label_is_from_source);
    bool stays = key == old_key || !name->hash ||
                 (!(recorder->index.shared[shader / CHAR_BIT] >> shader % CHAR_BIT & 1) &&
                  has_room_for_another(recorder, find_similar(recorder, key)));
    /* Half the strings are kept for new names, whatever a program does with its labels. */
    if (stays && key != old_key && shader != FIPS_MERGED_SHADERS &&
        catalog->string_bytes < FIPS_MAX_STRING_BYTES / 2) {
        if (find_similar(recorder, old_key).latest == shader)
            fips_map_remove(&recorder->index.names, old_key);
        if (name->hash)
            add_similar(recorder, key, shader);
        name->label = fips_catalog_add_string(catalog, label, FIPS_MAX_LABEL_BYTES);
        name->label_is_from_source = is_from_source;
        FIPS_TELL_SINKS(&recorder->sinks, name, shader);
    }
    fips_recorder_unlock(recorder);
    return stays;
}

void fips_name_rule_out(struct fips_recorder *recorder, uint32_t id, uint8_t bits)
{
    fips_recorder_lock(recorder);
    struct fips_name *name = &recorder->setup.catalog->names[id];
    if ((name->hash || name->kind == FIPS_NAME_RESOURCE) && bits & ~name->ruled_out) {
        name->ruled_out |= bits;
        FIPS_TELL_SINKS(&recorder->sinks, name, id);
    }
    fips_recorder_unlock(recorder);
}

uint32_t fips_shader_number(struct fips_recorder *recorder, uint32_t shader)
{
    return recorder->setup.catalog->names[shader].number; /* never changes, so needs no lock */
}

static uint64_t hash_string(uint64_t hash, const char *string)
{
    return fips_hash(hash, string ? string : "", string ? strlen(string) + 1 : 1);
}

static void note_merged_detail(struct fips_recorder *recorder)
{
    if (recorder->open)
        recorder->open->frame.merged_details++;
}

struct quota {
    uint32_t *used, most;
};

static struct quota quota_of(struct fips_catalog_index *index, enum fips_name_kind kind)
{
    if (kind == FIPS_NAME_GROUP)
        return (struct quota){&index->groups, FIPS_MAX_GROUPS};
    if (kind == FIPS_NAME_PASS)
        return (struct quota){&index->passes, FIPS_MAX_PASSES};
    if (kind == FIPS_NAME_DRAW)
        return (struct quota){&index->draws, FIPS_MAX_DRAWS};
    return (struct quota){&index->calls, FIPS_MAX_CALLS};
}

uint32_t fips_name_find(struct fips_recorder *recorder, const struct fips_new_name *name,
                        uint64_t owner)
{
    uint64_t words = hash_string(hash_string(FIPS_HASH_START, name->label), name->detail);
    uint64_t key = words;
    words += name->hash % FIPS_PASS_KINDS;
    uint64_t numbers[] = {name->kind, name->number, name->hash, name->parent, owner};
    for (size_t i = 0; i < FIPS_COUNT(numbers); i++)
        key = fips_hash_word(key, numbers[i]);
    struct quota quota = quota_of(&recorder->index, name->kind);

    fips_recorder_lock(recorder);
    uint32_t id = (uint32_t)fips_map_get(&recorder->index.names, key);
    /* A program that keeps making one framebuffer anew must not use up the passes. */
    bool is_sized_pass = name->kind == FIPS_NAME_PASS && name->number && *name->detail;
    if (!id && is_sized_pass && find_similar(recorder, words).count == MOST_SIMILAR_PASSES) {
        note_merged_detail(recorder);
        id = find_similar(recorder, words).latest;
    } else if (!id && *quota.used < quota.most &&
               fips_map_put(&recorder->index.names, key, recorder->setup.catalog->last_name + 1)) {
        ++*quota.used;
        id = add_name(recorder, name);
        if (is_sized_pass)
            add_similar(recorder, words, id);
        if (name->kind == FIPS_NAME_PASS && (name->number || name->hash)) {
            recorder->tracing.has_passes = true;
            fips_tracing_see_new_content(&recorder->tracing);
        }
    } else if (!id) {
        note_merged_detail(recorder);
    }
    fips_recorder_unlock(recorder);
    return id;
}

uint32_t fips_hw_counter_slot_find(struct fips_recorder *recorder, const char *name,
                                   const char *unit, bool averaged)
{
    fips_recorder_lock(recorder);
    const struct fips_catalog *catalog = recorder->setup.catalog;
    uint32_t at = 0;
    while (
        at < recorder->index.hw_counter_count &&
        strcmp(fips_catalog_string(catalog, catalog->names[recorder->index.hw_counters[at]].label),
               name) != 0)
        at++;
    if (at == recorder->index.hw_counter_count && at < FIPS_MAX_HW_COUNTERS)
        recorder->index.hw_counters[recorder->index.hw_counter_count++] =
            add_name(recorder, &(struct fips_new_name){.kind = FIPS_NAME_COUNTER,
                                                       .number = at + 1,
                                                       .hash = averaged,
                                                       .label = name,
                                                       .detail = unit});
    fips_recorder_unlock(recorder);
    return at < FIPS_MAX_HW_COUNTERS ? at + 1 : 0;
}

static uint32_t find_row(struct fips_recorder *recorder, struct fips_row row)
{
    struct fips_catalog *catalog = recorder->setup.catalog;
    uint64_t key = fips_row_hash(&row);
    uint32_t id = (uint32_t)fips_map_get(&recorder->index.rows, key);
    if (id)
        return id;
    bool is_detailed = key != fips_row_hash(&(struct fips_row){.op = row.op, .shader = row.shader});
    if (is_detailed && catalog->last_row >= FIPS_MAX_DETAILED_ROWS) {
        note_merged_detail(recorder);
        return 0;
    }
    if (!fips_map_put(&recorder->index.rows, key, id = catalog->last_row + 1))
        return 0;
    if (row.base)
        row.first_frame = catalog->rows[row.base].first_frame;
    else if (recorder->open)
        row.first_frame = recorder->open->frame.number;
    catalog->rows[id] = row;
    catalog->last_row = id;
    FIPS_TELL_SINKS(&recorder->sinks, row, id);
    return id;
}

uint32_t fips_row_find(struct fips_recorder *recorder, struct fips_row key, bool *first_draw)
{
    fips_recorder_lock(recorder);
    uint32_t id = find_row(recorder, key);
    if (!id)
        id = find_row(recorder, (struct fips_row){.op = key.op, .shader = key.shader});
    uint8_t *drawn = &recorder->index.drawn[key.shader / CHAR_BIT],
            bit = 1U << key.shader % CHAR_BIT;
    *first_draw = key.shader && !(*drawn & bit);
    *drawn |= bit;
    if (*first_draw)
        fips_tracing_see_new_content(&recorder->tracing);
    fips_recorder_unlock(recorder);
    return id;
}

uint32_t fips_draw_row_find(struct fips_recorder *recorder, struct fips_row key)
{
    fips_recorder_lock(recorder);
    /* A group that is numbered by frame would take a row for each draw in each frame. */
    if (key.group && recorder->setup.catalog->last_row >= FIPS_MAX_DETAILED_ROWS / 2 &&
        !fips_map_get(&recorder->index.rows, fips_row_hash(&key))) {
        note_merged_detail(recorder);
        key.group = 0;
    }
    uint32_t id = find_row(recorder, key);
    fips_recorder_unlock(recorder);
    return id;
}

uint32_t fips_row_duplicate(struct fips_recorder *recorder, uint32_t row)
{
    fips_recorder_lock(recorder);
    struct fips_catalog *catalog = recorder->setup.catalog;
    uint32_t id = catalog->last_row < FIPS_MAX_DETAILED_ROWS / 2 ? catalog->last_row + 1 : 0;
    if (id) {
        catalog->rows[id] = catalog->rows[row];
        catalog->last_row = id;
        FIPS_TELL_SINKS(&recorder->sinks, row, id);
    }
    fips_recorder_unlock(recorder);
    return id;
}

void fips_row_move_to_draw(struct fips_recorder *recorder, uint32_t row, uint32_t draw)
{
    fips_recorder_lock(recorder);
    recorder->setup.catalog->rows[row].draw = draw;
    FIPS_TELL_SINKS(&recorder->sinks, row, row);
    fips_recorder_unlock(recorder);
}

uint32_t fips_op_row_find(struct fips_recorder *recorder, enum fips_op op)
{
    return find_row(recorder, (struct fips_row){.op = op});
}

uint32_t fips_site_row_find(struct fips_recorder *recorder, uint32_t base, uint32_t site)
{
    fips_recorder_lock(recorder);
    struct fips_row row = recorder->setup.catalog->rows[base];
    row.base = base;
    row.site = site;
    uint32_t id = find_row(recorder, row);
    fips_recorder_unlock(recorder);
    return id;
}
