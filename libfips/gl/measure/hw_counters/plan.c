#include "gl/measure/hw_counters/plan.h"

#include <stdlib.h>
#include <string.h>

#include "gl/driver/hw_counters/choice.h"
#include "recorder/names.h"
#include "records/renderers.h"
#include "runtime/messages.h"

static void warn_once_per_selection(_Atomic unsigned *warned, unsigned generation,
                                    const struct fips_text *complaints)
{
    if (!complaints->length || atomic_exchange(warned, generation) == generation)
        return;
    for (const char *line = complaints->bytes, *end; (end = strchr(line, '\n')); line = end + 1)
        fips_warn("%.*s", (int)(end - line), line);
}

static uint8_t slot_of(struct fips_recorder *recorder, const struct fips_chosen *chosen)
{
    struct fips_text name = {0};
    if (chosen->with_set)
        fips_hw_counter_full_name(chosen->counter, &name);
    else
        fips_text_add(&name, chosen->counter->name);
    uint32_t slot = fips_hw_counter_slot_find(recorder, fips_text_string(&name),
                                              chosen->counter->unit, chosen->counter->averaged);
    fips_text_free(&name);
    if (!slot)
        FIPS_WARN_ONCE("a process can measure %d counters in all; later ones are left out",
                       FIPS_MAX_HW_COUNTERS);
    return (uint8_t)slot;
}

/* Moves the first chosen counter, and those that can go with it, into a batch. */
static void add_batch(struct fips_recorder *recorder, struct fips_hw_counter_plan *plan,
                      struct fips_choice *choice, size_t first, size_t *used)
{
    const struct fips_hw_counter *leader = choice->chosen[first].counter;
    struct fips_batch batch = {.run = {&plan->gl, leader->backend, &plan->counters[*used], 0},
                               .slots = &plan->slots[*used]};
    for (size_t i = first; i < choice->count && batch.run.count < leader->most_at_once; i++) {
        const struct fips_hw_counter *counter = choice->chosen[i].counter;
        if (!counter || counter->backend != leader->backend || counter->group != leader->group)
            continue;
        if ((plan->slots[*used] = slot_of(recorder, &choice->chosen[i]))) {
            plan->counters[*used] = *counter;
            plan->counters[(*used)++].description = NULL;
            batch.run.count++;
        }
        choice->chosen[i].counter = NULL;
    }
    if (batch.run.count)
        plan->batches[plan->batch_count++] = batch;
}

void fips_hw_counter_plan_make(struct fips_hw_counter_plan *plan, struct fips_gl_state *state,
                               struct fips_hw_counter_selection *selection)
{
    char names[PATH_MAX];
    fips_recorder_lock(state->recorder);
    memcpy(names, selection->names, sizeof names);
    plan->generation = selection->generation;
    fips_recorder_unlock(state->recorder);
    plan->batch_count = 0;
    struct fips_hw_counter_list list;
    fips_hw_counters_list(state, &list);
    if (!list.gl)
        return;
    plan->gl = *list.gl;

    struct fips_choice choice;
    struct fips_text complaints = {0};
    fips_choose(&choice, &list, names, &complaints);
    if (fips_renderer_has(state->driver.renderer, FIPS_QUIRK_GUARDED_COUNTERS) && complaints.length)
        fips_text_add(&complaints,
                      "Intel's sets need root, or sysctl dev.i915.perf_stream_paranoid=0\n"
                      "(on xe, dev.xe.observation_paranoid=0)\n");
    warn_once_per_selection(&selection->warned_generation, plan->generation, &complaints);
    fips_text_free(&complaints);
    for (size_t i = 0, used = 0; i < choice.count; i++)
        if (choice.chosen[i].counter)
            add_batch(state->recorder, plan, &choice, i, &used);
    fips_hw_counter_list_free(&list);
}

GLuint fips_batch_take(struct fips_batch *batch)
{
    if (batch->idle_count)
        return batch->idle[--batch->idle_count];
    /* Doubles at each power of two. */
    if (!(batch->handle_count & (batch->handle_count - 1))) {
        GLuint *idle = realloc(batch->idle, (2 * batch->handle_count + 1) * sizeof *idle);
        if (!idle)
            return 0;
        batch->idle = idle;
    }
    GLuint handle = batch->run.backend->create(batch->run);
    batch->handle_count += handle != 0;
    return handle;
}

void fips_batch_free(struct fips_batch *batch, bool is_current)
{
    for (size_t i = 0; is_current && i < batch->idle_count; i++)
        batch->run.backend->destroy(batch->run, batch->idle[i]);
    free(batch->idle);
    batch->idle = NULL;
    batch->idle_count = batch->handle_count = 0;
}
