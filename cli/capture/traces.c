#include "capture/traces.h"

#include <stdlib.h>

#include "cli.h"

static bool has_sound_id(const struct fips_catalog *catalog, const struct fips_event *event)
{
    if (event->kind >= FIPS_EVENT_WORK && event->kind <= FIPS_EVENT_GROUP_SIZE)
        return event->id && event->id <= catalog->last_row;
    uint32_t kind = catalog->names[event->id].kind;
    return !event->id ||
           (event->id <= catalog->last_name &&
            (event->kind == FIPS_EVENT_STEP ? kind == FIPS_NAME_PASS || kind == FIPS_NAME_MERGED
                                            : kind == FIPS_NAME_RESOURCE));
}

/* A later release's event may be a read, so the trace is then only partial. */
static bool add_event(const struct fips_catalog *catalog, const json_t *array,
                      struct fips_trace *trace)
{
    const char *word = json_string_value(json_array_get(array, 0));
    int kind = fips_word_find(fips_event_words, word);
    trace->is_partial |= kind < 0;
    if (kind < 0)
        return word;
    uint32_t numbers[4];
    for (size_t i = 0; i < FIPS_COUNT(numbers); i++) {
        const json_t *value = json_array_get(array, i + 1);
        numbers[i] = (uint32_t)json_integer_value(value);
        if (value && (!json_is_integer(value) || json_integer_value(value) != numbers[i]))
            return false;
    }
    struct fips_event *event = &trace->events[trace->count++];
    *event = (struct fips_event){
        (uint16_t)kind, (uint16_t)*numbers, {numbers[1], numbers[2], numbers[3]}};
    return event->id == *numbers && has_sound_id(catalog, event);
}

bool traces_apply(struct fips_catalog *catalog, const json_t *record)
{
    const json_t *events = json_object_get(record, "events");
    json_int_t frame = json_integer_value(json_object_get(record, "frame"));
    struct fips_trace *trace = must(malloc(sizeof *trace));
    trace->frame = (uint64_t)frame;
    trace->count = 0;
    trace->is_partial = json_is_true(json_object_get(record, "is_partial"));
    bool is_sound = frame >= 0 && json_array_size(events) <= FIPS_MAX_EVENTS;
    for (size_t i = 0; is_sound && i < json_array_size(events); i++)
        is_sound = add_event(catalog, json_array_get(events, i), trace);
    is_sound = is_sound && trace->count && trace->events[trace->count - 1].kind == FIPS_EVENT_FRAME;
    if (is_sound)
        fips_traces_keep(&catalog->traces, trace);
    free(trace);
    return is_sound;
}
