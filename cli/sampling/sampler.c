#include "sampling/sampler.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli.h"
#include "records/renderers.h"
#include "sampling/unwind.h"
#include "system/files.h"

/* Finding a function's line can take milliseconds, so that gets this much and 1% of the run. Hot
 * functions come up most often, and so have the best chance. */
static const uint64_t first_places_ns = 200 * FIPS_MS, time_per_place_time = 100;

struct sampler {
    struct events *events;
    struct spaces spaces;
    uint64_t period_ns, started_ns, places_ns;
    struct sampled (*find)(void *data, uint32_t pid);
    void *data;
};

struct sampler *sampler_create(uint64_t hz, enum fips_sampling *outcome)
{
    *outcome = FIPS_SAMPLING_OFF;
    struct events *events = hz ? events_open(FIPS_SECOND / hz, outcome) : NULL;
    if (!events)
        return NULL;
    struct sampler *sampler = must(malloc(sizeof *sampler));
    *sampler = (struct sampler){events, .period_ns = FIPS_SECOND / hz, .started_ns = fips_now_ns()};
    return sampler;
}

void sampler_destroy(struct sampler *sampler)
{
    if (!sampler)
        return;
    events_close(sampler->events);
    spaces_free(&sampler->spaces);
    free(sampler);
}

uint64_t sampler_period_ns(const struct sampler *sampler)
{
    return sampler->period_ns;
}

uint64_t sampler_patience_ns(const struct sampler *sampler)
{
    return events_patience_ns(sampler->events);
}

static void find_places(struct sampler *sampler, struct code_function *const *functions,
                        size_t count)
{
    for (size_t i = count; i-- > 0 && functions[i]->owner != FIPS_CODE_DRIVER;) {
        if (functions[i]->has_sought_place || !functions[i]->symbol ||
            functions[i]->owner != FIPS_CODE_PROGRAM)
            continue;
        uint64_t now_ns = fips_now_ns();
        if (sampler->places_ns >
            first_places_ns + (now_ns - sampler->started_ns) / time_per_place_time)
            return;
        code_find_place(functions[i]);
        sampler->places_ns += fips_now_ns() - now_ns;
    }
}

static void add_sample(struct sampler *sampler, struct space *space, struct profile *profile,
                       struct sample sample, const struct thread_state *state)
{
    struct code_function *functions[FIPS_MAX_STACK_DEPTH];
    size_t count = space ? unwind(&sampler->spaces, space, state, functions) : 0;
    find_places(sampler, functions, count);
    profile_add(profile, sample, functions, count);
}

/* A software renderer's threads are its GPU, whose time the rows have. */
static bool is_gpu_thread(const struct fips_catalog *catalog, uint32_t tid)
{
    for (uint32_t id = 1; id <= catalog->last_thread; id++)
        if (catalog->threads[id].tid == tid && catalog->threads[id].kind == FIPS_THREAD_DRIVER)
            return fips_renderer_has(fips_catalog_string(catalog, catalog->renderer),
                                     FIPS_QUIRK_SOFTWARE);
    return false;
}

static void take_event(void *data, const struct event *event)
{
    struct sampler *sampler = data;
    if (event->type != EVENT_SAMPLE)
        spaces_follow(&sampler->spaces, event);
    if (event->type != EVENT_SAMPLE && event->type != EVENT_LOSS)
        return;
    /* A loss is put down to the process that ran on that CPU just before or after. */
    struct sampled process = sampler->find(sampler->data, event->pid);
    if (process.profile)
        process.profile->lost += event->lost;
    if (!process.profile || event->type == EVENT_LOSS || is_gpu_thread(process.catalog, event->tid))
        return;
    struct space *space = spaces_find(&sampler->spaces, event->pid);
    if (space) {
        spaces_catch_up(&sampler->spaces, space);
        space->is_kept = true;
        space->is_32_bit = event->state.is_32_bit;
    }
    add_sample(sampler, space, process.profile, (struct sample){event->at_ns, event->tid},
               &event->state);
}

void sampler_read(struct sampler *sampler, struct sampled (*find)(void *data, uint32_t pid),
                  void *data)
{
    sampler->find = find;
    sampler->data = data;
    events_read(sampler->events, take_event, sampler);
}

/* A sleeping thread's `syscall` file ends with its stack pointer and its program counter. It is
 * read again afterwards, to be sure that the thread has not moved on meanwhile. */
void sampler_see_wait(struct sampler *sampler, struct sampled process, uint32_t tid)
{
    uint32_t pid = process.catalog->pid;
    struct space *space = spaces_find(&sampler->spaces, pid);
    struct fips_path call =
        fips_path_format("/proc/%" PRIu32 "/task/%" PRIu32 "/syscall", pid, tid);
    char before[256], after[sizeof before], stack[SAMPLED_STACK_BYTES];
    const char *last =
        space && fips_file_read(&call, before, sizeof before) ? strrchr(before, ' ') : NULL;
    const char *second_last = last ? memrchr(before, ' ', (size_t)(last - before)) : NULL;
    if (!second_last)
        return;
    struct thread_state state = {strtoull(last, NULL, 16), strtoull(second_last, NULL, 16),
                                 .is_32_bit = space->is_32_bit, .stack = stack};
    struct sample sample = {fips_now_ns(), tid, .is_waiting = true};
    int memory = open(fips_path_format("/proc/%" PRIu32 "/mem", pid).text, O_RDONLY | O_CLOEXEC);
    if (memory < 0)
        return;
    ssize_t bytes = pread(memory, stack, sizeof stack, (off_t)state.sp);
    close(memory);
    state.stack_bytes = (size_t)FIPS_MAX(bytes, 0);
    if (bytes > 0 && fips_file_read(&call, after, sizeof after) && strcmp(before, after) == 0)
        add_sample(sampler, space, process.profile, sample, &state);
}
