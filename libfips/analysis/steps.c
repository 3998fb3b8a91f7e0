#include "analysis/steps.h"

#include <stdlib.h>

#include "base/util.h"

enum {
    NO_STEP = FIPS_MAX_STEPS, /* the program itself, or a step that there was no room for */
    MOST_VISITS = 32,         /* later ones count as the last */
    MOST_VERSIONS = 1024
};

/* What one step has written to a part of a resource, and nothing has yet overwritten. */
struct version {
    uint32_t resource, part, step, frame;
    bool is_read;
};

struct finder {
    struct fips_steps *steps;
    const struct fips_catalog *catalog;
    const struct fips_map *work;
    bool has_untraced_shaders, is_partial;
    uint8_t traced_uses[FIPS_MAX_NAMES]; /* enum fips_resource_use, by resource */

    uint16_t step_of[FIPS_MAX_EVENTS]; /* in the trace that is being read */
    uint32_t frame, shader;
    size_t version_count;
    struct version versions[MOST_VERSIONS];
};

static uint32_t find_step(struct fips_steps *steps, uint32_t pass, uint32_t visit)
{
    uint32_t at = 0;
    while (at < steps->count && (steps->all[at].pass != pass || steps->all[at].visit != visit))
        at++;
    if (at == steps->count && at < FIPS_MAX_STEPS)
        steps->all[steps->count++] = (struct fips_step){pass, visit, .only_clears = true};
    return at;
}

/* Sets each event's step. A readback in the middle of a pass does not begin another visit. With
 * `places`, it also adds to where the steps lie in their frames. */
static void assign_steps(struct finder *finder, const struct fips_trace *trace, bool places)
{
    uint32_t in_frame[FIPS_MAX_STEPS], count = 0, step = NO_STEP, last = NO_STEP;
    struct fips_step *all = finder->steps->all;
    for (uint32_t i = 0; i < trace->count; i++) {
        const struct fips_event *event = &trace->events[i];
        if (event->kind == FIPS_EVENT_FRAME) {
            for (uint32_t at = 0; places && at < count; at++) {
                all[in_frame[at]].place += (at + 0.5) / count;
                all[in_frame[at]].frames++;
            }
            count = 0;
            step = last = NO_STEP;
        } else if (event->kind == FIPS_EVENT_STEP && !event->id) {
            step = NO_STEP;
        } else if (event->kind == FIPS_EVENT_STEP && last != NO_STEP &&
                   all[last].pass == event->id) {
            step = last;
        } else if (event->kind == FIPS_EVENT_STEP) {
            uint32_t visit = 0;
            for (uint32_t at = 0; at < count; at++)
                visit += all[in_frame[at]].pass == event->id;
            step = last = find_step(finder->steps, event->id, FIPS_MIN(visit, MOST_VISITS - 1));
            if (step != NO_STEP && visit < MOST_VISITS)
                in_frame[count++] = step;
        }
        finder->step_of[i] = (uint16_t)step;
    }
}

static int compare_places(const void *left, const void *right)
{
    const struct fips_step *a = left, *b = right;
    return a->place != b->place ? (a->place > b->place) - (a->place < b->place)
                                : (a->pass > b->pass) - (a->pass < b->pass);
}

static uint32_t layer_of(uint32_t part)
{
    return part >> FIPS_LAYER_SHIFT;
}

static bool overlap(uint32_t a, uint32_t b)
{
    return a & b & FIPS_ALL_LEVELS && a & b & FIPS_ALL_PLANES &&
           (!layer_of(a) || !layer_of(b) || layer_of(a) == layer_of(b));
}

static bool covers(uint32_t whole, uint32_t part)
{
    return !(part & ~whole & FIPS_WHOLE_RESOURCE) &&
           (!layer_of(whole) || layer_of(whole) == layer_of(part));
}

static void link(struct finder *finder, uint32_t writer, uint32_t reader, bool is_likely)
{
    struct fips_step *all = finder->steps->all;
    if (reader == NO_STEP) {
        all[writer].is_sink = true;
    } else if (reader != writer) {
        fips_steps_put(&all[writer].possible_readers, reader, true);
        if (is_likely) {
            fips_steps_put(&all[writer].readers, reader, true);
            fips_steps_put(&all[reader].inputs, writer, true);
            all[writer].reading_shader = finder->shader;
        }
    }
}

/* An opaque draw may cover all of its target or a corner. It is taken to build on contents that
 * nothing has read yet, and to replace any others: ping-pong targets are seldom cleared.
 *
 * A read that finds some parts written in this frame is unlikely to want those of the last, as when
 * a texture's levels are drawn one from another. */
static void read_versions(struct finder *finder, const struct fips_event *event, uint32_t step)
{
    struct version *end = finder->versions + finder->version_count;
    bool draws_over = event->kind == FIPS_EVENT_DRAWS_OVER, wants_this_frame = draws_over;
    for (const struct version *it = finder->versions; it < end; it++)
        wants_this_frame |= it->resource == event->id && overlap(it->part, *event->values) &&
                            it->frame == finder->frame && it->step != step;
    for (struct version *it = finder->versions; it < end; it++) {
        if (it->resource != event->id || !overlap(it->part, *event->values) ||
            (draws_over && it->is_read))
            continue;
        link(finder, it->step, step, it->frame == finder->frame || !wants_this_frame);
        it->is_read |= it->step != step;
    }
}

static bool may_be_read_unseen(const struct finder *finder, uint32_t resource)
{
    const struct fips_name *name = &finder->catalog->names[resource];
    /* A buffer can stay mapped, and is read in too many ways to follow in every frame. */
    return finder->is_partial || name->hash == FIPS_RESOURCE_BUFFER ||
           name->ruled_out & ~finder->traced_uses[resource] & (FIPS_WAS_BOUND | FIPS_WAS_COPIED) ||
           (name->ruled_out & (FIPS_WAS_BOUND | FIPS_WAS_LEFT_BOUND) &&
            finder->has_untraced_shaders);
}

static void write_version(struct finder *finder, const struct fips_event *event, uint32_t index)
{
    size_t kept = 0;
    for (size_t i = 0; i < finder->version_count; i++)
        if (finder->versions[i].resource != event->id ||
            !covers(*event->values, finder->versions[i].part))
            finder->versions[kept++] = finder->versions[i];
    finder->version_count = kept;
    if (index == NO_STEP)
        return;
    struct fips_step *step = &finder->steps->all[index];
    step->is_sink |= !event->id || finder->catalog->names[event->id].ruled_out & FIPS_WAS_SHARED;
    step->may_be_read |= may_be_read_unseen(finder, event->id) || kept == MOST_VERSIONS;
    if (kept < MOST_VERSIONS)
        finder->versions[finder->version_count++] =
            (struct version){event->id, *event->values, index, finder->frame};
    uint32_t *output = step->outputs;
    while (output < step->outputs + FIPS_STEP_OUTPUTS - 1 && *output && *output != event->id)
        output++;
    *output = *output ? *output : event->id;
}

/* The trace is read twice, so that its first frame finds what its last has left. */
static void follow_resources(struct finder *finder, const struct fips_trace *trace)
{
    finder->version_count = 0;
    for (uint32_t i = 0; i < 2 * trace->count; i++) {
        const struct fips_event *event = &trace->events[i % trace->count];
        uint32_t step = finder->step_of[i % trace->count];
        if (event->kind == FIPS_EVENT_FRAME) {
            write_version(finder, &(struct fips_event){.values = {FIPS_WHOLE_RESOURCE}}, NO_STEP);
            finder->frame++;
        }
        if (event->kind == FIPS_EVENT_WORK)
            finder->shader = finder->catalog->rows[event->id].shader;
        if (event->kind == FIPS_EVENT_QUERIED && step != NO_STEP)
            finder->steps->all[step].is_sink = true;
        if (event->kind <= FIPS_EVENT_DRAWS_OVER)
            read_versions(finder, event, step);
        if (event->kind >= FIPS_EVENT_UPDATES && event->kind <= FIPS_EVENT_REPLACES)
            write_version(finder, event, step);
    }
}

/* NULL unless the event is work of a row that the report has. */
static struct fips_step_work *work_of(const struct finder *finder, const struct fips_event *event)
{
    return event->kind == FIPS_EVENT_WORK
               ? (void *)fips_map_get(finder->work,
                                      fips_step_work_key(&finder->catalog->rows[event->id]))
               : NULL;
}

/* Workgroups, or else calls. */
static double weight_of(const struct fips_event *event)
{
    return FIPS_MAX(event->values[0], event->values[1]);
}

static void survey(struct finder *finder, const struct fips_trace *trace)
{
    assign_steps(finder, trace, true);
    finder->is_partial |= trace->is_partial;
    for (const struct fips_event *it = trace->events; it < trace->events + trace->count; it++) {
        struct fips_step_work *work = work_of(finder, it);
        if (work) {
            work->is_traced = true;
            work->weight += weight_of(it);
        }
        if (it->kind == FIPS_EVENT_BINDS || it->kind == FIPS_EVENT_COPIES)
            finder->traced_uses[it->id] |=
                it->kind == FIPS_EVENT_BINDS ? FIPS_WAS_BOUND : FIPS_WAS_COPIED;
    }
}

/* `sums` maps a step and a shader to the time that they have together. */
static void add_time(struct fips_steps *steps, uint32_t index, const struct fips_row *row,
                     double ms, struct fips_map *sums)
{
    struct fips_step *step = &steps->all[index];
    step->gpu_ms += ms;
    step->only_clears &= row->op == FIPS_OP_CLEAR;
    double *own = row->shader
                      ? fips_map_object(sums, (uint64_t)index << 32 | row->shader, sizeof *own)
                      : NULL;
    const double *most = (void *)fips_map_get(sums, (uint64_t)index << 32 | step->main_shader);
    if (own && (*own += ms, !most || *own > *most))
        step->main_shader = row->shader;
}

static void share_time(struct finder *finder, const struct fips_trace *trace, struct fips_map *sums)
{
    for (uint32_t i = 0; i < trace->count; i++) {
        const struct fips_event *event = &trace->events[i];
        const struct fips_step_work *work = work_of(finder, event);
        if (!work || finder->step_of[i] == NO_STEP)
            continue;
        struct fips_step *step = &finder->steps->all[finder->step_of[i]];
        add_time(finder->steps, finder->step_of[i], &work->row,
                 work->gpu_ms * weight_of(event) / FIPS_MAX(work->weight, 1), sums);
        step->draws +=
            work->row.op == FIPS_OP_SHADER ? *event->values / FIPS_MAX(step->frames, 1) : 0;
    }
}

/* Work that no trace has seen goes to its pass's step with the most draws. */
static void place_untraced(struct fips_steps *steps, const struct fips_step_work *work,
                           struct fips_map *sums)
{
    uint32_t found = NO_STEP;
    for (uint32_t i = 0; i < steps->count; i++)
        if (steps->all[i].pass == work->row.pass &&
            (found == NO_STEP || steps->all[i].draws > steps->all[found].draws))
            found = i;
    if (found != NO_STEP)
        add_time(steps, found, &work->row, work->gpu_ms, sums);
}

bool fips_steps_find(struct fips_steps *steps, const struct fips_catalog *catalog,
                     const struct fips_trace *const *traces, size_t trace_count,
                     const struct fips_map *work)
{
    struct finder *finder = calloc(1, sizeof *finder);
    if (!finder)
        return false;
    finder->steps = steps;
    finder->catalog = catalog;
    finder->work = work;
    for (size_t i = 0; i < trace_count; i++)
        survey(finder, traces[i]);
    for (size_t i = 0; i < steps->count; i++)
        steps->all[i].place /= FIPS_MAX(steps->all[i].frames, 1);
    qsort(steps->all, steps->count, sizeof *steps->all, compare_places);
    for (size_t i = 0; i < work->capacity; i++) {
        const struct fips_step_work *it = (void *)work->entries[i].value;
        finder->has_untraced_shaders |= it && it->row.shader && it->is_steady && !it->is_traced;
    }
    struct fips_map sums = {0};
    for (size_t i = 0; i < trace_count; i++) {
        assign_steps(finder, traces[i], false);
        follow_resources(finder, traces[i]);
        share_time(finder, traces[i], &sums);
    }
    for (size_t i = 0; i < work->capacity; i++) {
        const struct fips_step_work *it = (void *)work->entries[i].value;
        if (it && !it->is_traced)
            place_untraced(steps, it, &sums);
    }
    fips_map_clear(&sums, free);
    free(finder);
    return true;
}
