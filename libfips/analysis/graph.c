#include "analysis/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

enum {
    SCENE_DRAWS = 4 /* a step with more draws a scene, and is no filter */
};

static bool has_its_passes(const struct fips_trace *trace, const struct fips_map *passes)
{
    for (const struct fips_event *it = trace->events; it < trace->events + trace->count; it++)
        if (it->kind == FIPS_EVENT_STEP && it->id && !fips_map_get(passes, it->id))
            return false;
    return true;
}

static void choose_traces(struct fips_graph *graph, uint64_t first, uint64_t last,
                          const struct fips_map *work)
{
    const struct fips_traces *traces = &graph->catalog->traces;
    for (const struct fips_trace *it = traces->all; it < traces->all + traces->count; it++)
        if (it->frame >= first && it->frame < last)
            graph->traces[graph->trace_count++] = it;
    if (graph->trace_count)
        return;
    struct fips_map passes = {0};
    for (size_t i = 0; i < work->capacity; i++)
        if (work->entries[i].value)
            fips_map_put(&passes, ((struct fips_step_work *)work->entries[i].value)->row.pass, 1);
    for (const struct fips_trace *it = traces->all; it < traces->all + traces->count; it++)
        if ((!graph->trace_count || it->count > (*graph->traces)->count) &&
            has_its_passes(it, &passes)) {
            *graph->traces = it;
            graph->trace_count = 1;
        }
    fips_map_clear(&passes, NULL);
}

/* The steps, and all that feed them. With `in_frame`, what a step takes
 * from a later one, and so from the frame before, does not count. */
static struct fips_step_set with_inputs(const struct fips_steps *steps, struct fips_step_set set,
                                        bool in_frame)
{
    for (struct fips_step_set before = {0}; !fips_steps_are_within(&set, &before);) {
        before = set;
        for (size_t step = steps->count; step-- > 0;) {
            struct fips_step_set inputs = steps->all[step].inputs;
            for (size_t later = step;
                 in_frame && fips_steps_have(&set, step) && later < steps->count; later++)
                fips_steps_put(&inputs, later, false);
            if (fips_steps_have(&set, step))
                fips_steps_join(&set, &inputs);
        }
    }
    return set;
}

/* It begins with all that feeds `last`, and drops what feeds anything else. Passes that feed each
 * other in a circle thus stay in together. */
static struct fips_step_set chain_of(const struct fips_graph *graph, struct fips_step_set last)
{
    const struct fips_steps *steps = &graph->steps;
    struct fips_step_set chain = with_inputs(steps, last, false);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = steps->count; i-- > 0;) {
            const struct fips_step *step = &steps->all[i];
            if (fips_steps_have(&chain, i) && !fips_steps_have(&last, i) &&
                (step->is_sink || !fips_steps_are_within(&step->readers, &chain))) {
                fips_steps_put(&chain, i, false);
                has_changed = true;
            }
        }
    }
    return chain;
}

static double time_of(const struct fips_steps *steps, const struct fips_step_set *set)
{
    double ms = 0;
    FIPS_EACH_STEP (step, set)
        ms += steps->all[step].gpu_ms;
    return ms;
}

static void find_what_may_matter(struct fips_graph *graph)
{
    struct fips_step_set *set = &graph->may_matter;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = graph->steps.count; i-- > 0;) {
            const struct fips_step *step = &graph->steps.all[i];
            bool matters = step->is_sink || step->may_be_read || !*step->outputs;
            for (size_t word = 0; word < FIPS_COUNT(set->bits); word++)
                matters |= (step->possible_readers.bits[word] & set->bits[word]) != 0;
            has_changed |= matters && !fips_steps_have(set, i);
            fips_steps_put(set, i, matters);
        }
    }
}

static struct fips_step_set only(size_t step)
{
    struct fips_step_set set = {0};
    fips_steps_put(&set, step, true);
    return set;
}

/* Takes out of `left` the steps that are connected with `seed` within it. */
static struct fips_step_set take_connected(const struct fips_steps *steps,
                                           struct fips_step_set *left, size_t seed)
{
    struct fips_step_set part = only(seed), before = {0};
    while (!fips_steps_are_within(&part, &before)) {
        before = part;
        FIPS_EACH_STEP (step, &before) {
            fips_steps_join(&part, &steps->all[step].inputs);
            fips_steps_join(&part, &steps->all[step].readers);
        }
        for (size_t word = 0; word < FIPS_COUNT(part.bits); word++)
            part.bits[word] &= left->bits[word];
    }
    for (size_t word = 0; word < FIPS_COUNT(part.bits); word++)
        left->bits[word] &= ~part.bits[word];
    return part;
}

/* The main line into a step: its latest input that also feeds another of its inputs, as a scene
 * feeds both its own blur and the step that adds the two. Failing that, the input with the most
 * draws behind it, unless the step has more itself. With all that feeds it. */
static struct fips_step_set main_line_into(const struct fips_steps *steps, size_t join)
{
    const struct fips_step *all = steps->all;
    struct fips_step_set forks = {0}, heaviest = {0};
    double most_draws = all[join].draws > SCENE_DRAWS ? all[join].draws : 0;
    FIPS_EACH_STEP (input, &all[join].inputs) {
        struct fips_step_set line = with_inputs(steps, only(input), true);
        double draws = 0;
        FIPS_EACH_STEP (step, &line) {
            draws = FIPS_MAX(draws, all[step].draws);
            if (step != input && fips_steps_have(&all[join].inputs, step) && !all[step].only_clears)
                fips_steps_put(&forks, step, true);
        }
        if (draws > most_draws && input < join) {
            most_draws = draws;
            heaviest = line;
        }
    }
    return fips_steps_are_none(&forks) ? heaviest : with_inputs(steps, forks, true);
}

/* Only a step that starts an effect may draw a scene, as for a shadow map or a mirror. */
static bool describe_effect(const struct fips_steps *steps, struct fips_effect *effect)
{
    bool is_effect = true;
    FIPS_EACH_STEP (index, &effect->steps) {
        const struct fips_step *step = &steps->all[index];
        effect->gpu_ms += step->gpu_ms;
        effect->passes += !step->only_clears;
        FIPS_EACH_STEP (input, &step->inputs)
            is_effect &= step->draws <= SCENE_DRAWS || steps->all[input].only_clears;
    }
    return is_effect && effect->passes > 1;
}

/* Of two that overlap, the more expensive stays. */
static void add_effect(struct fips_graph *graph, const struct fips_effect *effect)
{
    struct fips_effect all[FIPS_MAX_EFFECTS + 1];
    size_t count = 0, at;
    for (const struct fips_effect *it = graph->effects; it < graph->effects + graph->effect_count;
         it++) {
        uint64_t shared = 0;
        for (size_t word = 0; word < FIPS_COUNT(it->steps.bits); word++)
            shared |= it->steps.bits[word] & effect->steps.bits[word];
        if (shared && it->gpu_ms >= effect->gpu_ms)
            return;
        if (!shared)
            all[count++] = *it;
    }
    for (at = count++; at > 0 && all[at - 1].gpu_ms < effect->gpu_ms; at--)
        all[at] = all[at - 1];
    all[at] = *effect;
    graph->effect_count = FIPS_MIN(count, FIPS_MAX_EFFECTS);
    memcpy(graph->effects, all, graph->effect_count * sizeof *all);
}

static void find_effects(struct fips_graph *graph)
{
    const struct fips_steps *steps = &graph->steps;
    for (uint32_t join = 0; join < steps->count; join++) {
        if (fips_steps_are_none(&steps->all[join].inputs))
            continue;
        struct fips_step_set left = chain_of(graph, only(join)), line = main_line_into(steps, join);
        fips_steps_put(&line, join, true);
        for (size_t word = 0; word < FIPS_COUNT(left.bits); word++)
            left.bits[word] &= ~line.bits[word];
        FIPS_EACH_STEP (seed, &left) {
            struct fips_effect effect = {take_connected(steps, &left, seed), join};
            if (describe_effect(steps, &effect))
                add_effect(graph, &effect);
        }
    }
}

/* Programs often clear all their targets first, and that tells nothing of the order. */
static size_t first_step_of(const struct fips_steps *steps, uint32_t pass)
{
    size_t found = steps->count;
    for (size_t i = steps->count; i-- > 0;)
        if (steps->all[i].pass == pass &&
            (found == steps->count || !steps->all[i].only_clears || steps->all[found].only_clears))
            found = i;
    return found;
}

static void number_passes(struct fips_graph *graph)
{
    const struct fips_steps *steps = &graph->steps;
    for (size_t i = 0; i < steps->count; i++)
        if (first_step_of(steps, steps->all[i].pass) == i)
            graph->passes[graph->pass_count++] = steps->all[i].pass;
}

struct fips_graph *fips_graph_create(const struct fips_catalog *catalog, uint64_t first,
                                     uint64_t last, const struct fips_map *work)
{
    struct fips_graph *graph = calloc(1, sizeof *graph);
    if (!graph)
        return NULL;
    graph->catalog = catalog;
    choose_traces(graph, first, last, work);
    if (!graph->trace_count ||
        !fips_steps_find(&graph->steps, catalog, graph->traces, graph->trace_count, work)) {
        free(graph);
        return NULL;
    }
    number_passes(graph);
    find_what_may_matter(graph);
    find_effects(graph);
    return graph;
}

uint32_t fips_graph_order(const struct fips_graph *graph, uint32_t pass)
{
    for (uint32_t i = 0; i < graph->pass_count; i++)
        if (graph->passes[i] == pass)
            return i + 1;
    return 0;
}

size_t fips_graph_outputs(const struct fips_graph *graph, const struct fips_pass_place *place,
                          uint32_t outputs[FIPS_MAX_PASS_OUTPUTS])
{
    size_t count = 0;
    FIPS_EACH_STEP (step, &place->steps) {
        for (size_t i = 0; i < FIPS_STEP_OUTPUTS && count < FIPS_MAX_PASS_OUTPUTS; i++) {
            size_t at = 0;
            outputs[count] = graph->steps.all[step].outputs[i];
            while (outputs[at] != outputs[count])
                at++;
            count += outputs[count] && at == count;
        }
    }
    return count;
}

/* A pass that only feeds a wasted one is not called unused itself, but is in that one's chain. */
struct fips_pass_place fips_graph_place(const struct fips_graph *graph, uint32_t pass)
{
    const struct fips_step *all = graph->steps.all;
    struct fips_pass_place place = {fips_graph_order(graph, pass)};
    bool may_matter = false, has_unread_step = false;
    for (size_t i = 0; i < graph->steps.count; i++)
        fips_steps_put(&place.steps, i, all[i].pass == pass);
    FIPS_EACH_STEP (step, &place.steps) {
        may_matter |= fips_steps_have(&graph->may_matter, step);
        has_unread_step |=
            fips_steps_are_within(&all[step].readers, &place.steps) && !all[step].only_clears;
        FIPS_EACH_STEP (input, &all[step].inputs)
            if (all[input].pass != pass)
                fips_steps_put(&place.inputs, input, true);
    }
    place.is_unused = has_unread_step && !may_matter;
    place.chain = chain_of(graph, place.steps);
    place.chain_gpu_ms = time_of(&graph->steps, &place.chain);
    return place;
}

static double product(const uint32_t values[3])
{
    return (double)values[0] * values[1] * values[2];
}

struct fips_dispatches fips_graph_dispatches(const struct fips_graph *graph, uint32_t shader)
{
    const struct fips_catalog *catalog = graph->catalog;
    struct fips_dispatches found = {0};
    uint64_t identity = fips_shader_identity(catalog, &(struct fips_row){.shader = shader});
    for (size_t i = 0; i < graph->trace_count; i++) {
        const struct fips_trace *trace = graph->traces[i];
        for (const struct fips_event *it = trace->events; it < trace->events + trace->count; it++) {
            if ((it->kind != FIPS_EVENT_GROUPS && it->kind != FIPS_EVENT_GROUP_SIZE) ||
                fips_shader_identity(catalog,
                                     &(struct fips_row){.shader = catalog->rows[it->id].shader}) !=
                    identity)
                continue;
            uint32_t *most = it->kind == FIPS_EVENT_GROUPS ? found.groups : found.group_size;
            found.differ |= *most && memcmp(most, it->values, sizeof it->values) != 0;
            if (product(it->values) > product(most))
                memcpy(most, it->values, sizeof it->values);
        }
    }
    return found;
}
