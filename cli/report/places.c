#include "report/places.h"

#include "analysis/graph_words.h"
#include "report/json_text.h"

static json_t *describe_size(const uint32_t size[3])
{
    return *size
               ? json_pack("[I I I]", (json_int_t)size[0], (json_int_t)size[1], (json_int_t)size[2])
               : json_null();
}

/* A name need not be unique, so each has its order beside it. */
static void describe_inputs(const struct fips_line *line, json_t *names, json_t *orders)
{
    const struct fips_step *steps = line->graph->steps.all;
    uint32_t passes[FIPS_MAX_STEPS + 1] = {0};
    FIPS_EACH_STEP (input, &line->place.inputs)
        passes[fips_graph_order(line->graph, steps[input].pass)] = steps[input].pass;
    for (int order = 1; order <= FIPS_MAX_STEPS; order++) {
        if (!passes[order])
            continue;
        struct fips_text text = {0};
        fips_pass_title(line->catalog, passes[order], &text);
        json_array_append_new(names, json_from_text(&text));
        json_array_append_new(orders, json_integer(order));
    }
}

static void describe_pass(json_t *row, const struct fips_line *line)
{
    const struct fips_pass_place *place = &line->place;
    json_t *reads = json_array(), *orders = json_array(), *writes = json_array();
    uint32_t outputs[FIPS_MAX_PASS_OUTPUTS];
    if (line->graph)
        describe_inputs(line, reads, orders);
    for (size_t i = 0, count = line->graph ? fips_graph_outputs(line->graph, place, outputs) : 0;
         i < count; i++) {
        struct fips_text text = {0};
        fips_resource_title(line->catalog, outputs[i], &text);
        json_array_append_new(writes, json_from_text(&text));
    }
    bool is_known = place->order;
    json_object_update_new(
        row, json_pack("{so so so so so so}", "order",
                       is_known ? json_integer(place->order) : json_null(), "reads", reads,
                       "read_orders", orders, "writes", writes, "unused",
                       is_known ? json_boolean(place->is_unused) : json_null(), "chain_gpu_ms",
                       is_known && line->has_gpu ? json_real(place->chain_gpu_ms) : json_null()));
}

void places_describe(json_t *row, const struct fips_summary *summary, const struct fips_line *line)
{
    if (summary->by == FIPS_BY_PASS)
        describe_pass(row, line);
    if (line->is_compute && summary->by != FIPS_BY_GROUP)
        json_object_update_new(
            row, json_pack("{so so}", "workgroups", describe_size(line->dispatches.groups),
                           "workgroup_size", describe_size(line->dispatches.group_size)));
}
