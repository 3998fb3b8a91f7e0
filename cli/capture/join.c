#include "capture/join.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli.h"

enum {
    MAX_WAITING_SAMPLES = 1 << 17 /* two minutes of four busy threads, all in one frame */
};
/* Frames wait no longer than this for a launcher that has gone, or that has another clock. */
static const uint64_t longest_wait_ns = 5 * FIPS_SECOND;

/* Anything but a whole number from 0 up reads as too large for any use. A missing one is 0. */
static uint64_t whole(const json_t *value)
{
    return !value ? 0
           : json_is_integer(value) && json_integer_value(value) >= 0
               ? (uint64_t)json_integer_value(value)
               : UINT64_MAX;
}

static uint32_t keep(struct fips_catalog *catalog, const json_t *record, const char *key,
                     uint32_t before)
{
    const char *text = json_string_value(json_object_get(record, key));
    size_t length = text ? strnlen(text, FIPS_MAX_LABEL_BYTES) : 0;
    while (length && (text[length] & 0xc0) == 0x80) /* within a UTF-8 character */
        length--;
    /* Half the strings are kept for shaders and rows. */
    return before || catalog->string_bytes > FIPS_MAX_STRING_BYTES / 2
               ? before
               : fips_catalog_add_string(catalog, text, length);
}

bool join_apply_function(struct fips_catalog *catalog, const json_t *record)
{
    uint64_t id = whole(json_object_get(record, "id"));
    int owner =
        fips_word_find(fips_code_owner_words, json_string_value(json_object_get(record, "owner")));
    if (!id || id >= FIPS_MAX_FUNCTIONS || owner < 0)
        return false;
    struct fips_function *function = &catalog->functions[id];
    *function =
        (struct fips_function){keep(catalog, record, "name", function->name),
                               keep(catalog, record, "module", function->module),
                               keep(catalog, record, "place", function->place), (uint8_t)owner,
                               json_is_true(json_object_get(record, "is_unnamed"))};
    catalog->last_function = FIPS_MAX(catalog->last_function, (uint32_t)id);
    return true;
}

/* The driver's code stays the driver's under a wrapper of ours, and any other is its caller's. */
static uint8_t owner_of(const struct fips_stack *caller, uint8_t own)
{
    if (!caller->depth || own == FIPS_CODE_DRIVER || own == FIPS_CODE_FIPS)
        return own;
    return caller->owner == FIPS_CODE_RUNTIME ? own : caller->owner;
}

/* A stack's callers come before it, and it is never given again, so that no chain can loop. */
static bool apply_stacks(struct fips_catalog *catalog, const json_t *record)
{
    const json_t *pairs = json_object_get(record, "stacks");
    uint64_t id = whole(json_object_get(record, "first_stack"));
    for (size_t i = 0; i < json_array_size(pairs); i += 2, id++) {
        uint64_t caller = whole(json_array_get(pairs, i)),
                 function = whole(json_array_get(pairs, i + 1));
        if (id <= catalog->last_stack || id >= FIPS_MAX_STACKS || caller >= id ||
            function >= FIPS_MAX_FUNCTIONS || catalog->stacks[caller].depth == FIPS_MAX_STACK_DEPTH)
            return false;
        const struct fips_stack *outer = &catalog->stacks[caller];
        catalog->stacks[id] = (struct fips_stack){
            (uint32_t)caller, (uint32_t)function,
            owner_of(outer, catalog->functions[function].owner), (uint8_t)(outer->depth + 1)};
        catalog->last_stack = (uint32_t)id;
    }
    return true;
}

/* Each list is a thread's id, and then pairs of a time and a stack, from the latest backwards. */
static bool add_samples(struct sample_join *join, struct fips_catalog *catalog, const json_t *lists,
                        struct fips_cpu_cell sample)
{
    uint64_t until_ns = sample.at_ns;
    for (size_t i = 0; i < json_array_size(lists); i++) {
        const json_t *list = json_array_get(lists, i);
        size_t size = json_array_size(list);
        join->samples = must(realloc(join->samples, (join->count + size / 2 + 1) * sizeof sample));
        sample.thread = (uint32_t)whole(json_array_get(list, 0));
        sample.at_ns = until_ns;
        for (size_t at = 1; at < size; at += 2) {
            uint64_t gap_us = whole(json_array_get(list, at)),
                     stack = whole(json_array_get(list, at + 1));
            if (gap_us > sample.at_ns / FIPS_US || stack >= FIPS_MAX_STACKS)
                return false;
            sample.at_ns -= gap_us * FIPS_US;
            sample.id = (uint32_t)stack;
            bool has_room = join->count < MAX_WAITING_SAMPLES;
            if (has_room)
                join->samples[join->count++] = sample;
            *(has_room ? &catalog->samples : &catalog->lost_samples) +=
                sample.kind == FIPS_CPU_SAMPLE;
        }
    }
    return true;
}

static int compare_times(const void *left, const void *right)
{
    const struct fips_cpu_cell *a = left, *b = right;
    return a->at_ns != b->at_ns ? (a->at_ns > b->at_ns) - (a->at_ns < b->at_ns)
                                : (a->thread > b->thread) - (a->thread < b->thread);
}

static uint64_t end_of(const struct fips_frame *frame)
{
    return frame->start_ns + frame->duration_ns;
}

static void release_frame(struct sample_join *join, struct fips_run *run)
{
    struct fips_frame frame = *fips_frame_queue_at(&join->frames, 0);
    while (join->first < join->count && join->samples[join->first].at_ns < frame.start_ns)
        join->first++;
    size_t end = join->first;
    while (end < join->count && join->samples[end].at_ns < end_of(&frame))
        end++;
    struct fips_cpu_cell *cells = NULL;
    if (end > join->first) {
        cells = must(malloc((frame.cpu_cell_count + end - join->first) * sizeof *cells));
        for (size_t i = 0; i < frame.cpu_cell_count; i++)
            cells[i] = frame.cpu_cells[i];
        frame.cpu_cells = cells;
    }
    for (; join->first < end; join->first++) {
        struct fips_cpu_cell sample = join->samples[join->first];
        sample.thread = fips_catalog_find_thread(&run->catalog, sample.thread);
        frame.cpu_cells[frame.cpu_cell_count++] = sample;
    }
    fips_run_add(run, &frame);
    free(cells);
    fips_frame_queue_pop(&join->frames);
}

static void release_covered_frames(struct sample_join *join, struct fips_run *run)
{
    while (join->frames.count && end_of(fips_frame_queue_at(&join->frames, 0)) <= join->until_ns)
        release_frame(join, run);
}

bool join_apply_samples(struct sample_join *join, struct fips_run *run, const json_t *record)
{
    struct fips_catalog *catalog = &run->catalog;
    uint64_t until_ns = whole(json_object_get(record, "until_ns")),
             period_ns = whole(json_object_get(record, "period_ns")),
             lost = whole(json_object_get(record, "lost"));
    if (until_ns > INT64_MAX || period_ns > FIPS_SECOND || lost > UINT32_MAX ||
        !apply_stacks(catalog, record))
        return false;
    join->count -= join->first;
    if (join->first)
        memmove(join->samples, join->samples + join->first, join->count * sizeof *join->samples);
    join->first = 0;
    size_t earlier = join->count;
    struct fips_cpu_cell running = {FIPS_CPU_SAMPLE, .count = 1, .ns = period_ns,
                                    .at_ns = until_ns},
                         waiting = {FIPS_CPU_WAIT, .count = 1, .at_ns = until_ns};
    bool is_sound = add_samples(join, catalog, json_object_get(record, "running"), running) &&
                    add_samples(join, catalog, json_object_get(record, "waiting"), waiting);
    if (join->count > earlier)
        qsort(join->samples + earlier, join->count - earlier, sizeof *join->samples, compare_times);
    catalog->lost_samples += lost;
    join->until_ns = until_ns;
    release_covered_frames(join, run);
    return is_sound;
}

void join_add_frame(struct sample_join *join, struct fips_run *run, const struct fips_frame *frame)
{
    if (run->catalog.sampling != FIPS_SAMPLING_ON) {
        fips_run_add(run, frame);
        return;
    }
    struct fips_frame_queue *frames = &join->frames;
    fips_frame_queue_push(frames, frame);
    release_covered_frames(join, run);
    while (frames->count == FIPS_QUEUED_FRAMES ||
           (frames->count &&
            end_of(fips_frame_queue_at(frames, 0)) + longest_wait_ns < frame->start_ns))
        release_frame(join, run);
    must_succeed(fips_frame_queue_keep(frames));
}

void join_catch_up(struct sample_join *join, struct fips_run *run)
{
    while (join->frames.count)
        release_frame(join, run);
}
