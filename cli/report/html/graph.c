#include "report/html/graph.h"

#include <stdlib.h>

#include "analysis/graph_words.h"
#include "cli.h"
#include "report/html/findings.h"
#include "report/html/image.h"
#include "report/json_text.h"
#include "report/moments.h"

enum {
    MAX_PICTURES = 512,
    MAX_SIDE = 256
};

static json_t *describe_set(const struct fips_step_set *set)
{
    json_t *list = json_array();
    FIPS_EACH_STEP (step, set)
        json_array_append_new(list, json_integer((json_int_t)step));
    return list;
}

static json_t *describe_step(const struct fips_graph *graph, size_t index)
{
    const struct fips_catalog *catalog = graph->catalog;
    const struct fips_step *step = &graph->steps.all[index];
    struct fips_text name = {0}, title = {0};
    json_t *writes = json_array();
    fips_step_name(graph, index, &name);
    fips_pass_title(catalog, step->pass, &title);
    for (size_t i = 0; i < FIPS_STEP_OUTPUTS && step->outputs[i]; i++) {
        struct fips_text text = {0};
        fips_resource_title(catalog, step->outputs[i], &text);
        json_array_append_new(writes, json_from_text(&text));
    }
    struct fips_row shader = {.op = FIPS_OP_SHADER, .shader = step->main_shader};
    return json_pack(
        "{si si so so ss so so sf sf sb sb so}", "pass", (int)step->pass, "visit", (int)step->visit,
        "name", json_from_text(&name), "title", json_from_text(&title), "size",
        fips_catalog_string(catalog, catalog->names[step->pass].detail), "shader",
        step->main_shader ? findings_op_key(catalog, &shader) : json_null(), "writes", writes,
        "gpu", step->gpu_ms, "draws", step->draws, "only_clears", step->only_clears, "unused",
        fips_graph_place(graph, step->pass).is_unused, "inputs", describe_set(&step->inputs));
}

json_t *graph_describe(const struct fips_summary *summary)
{
    const struct fips_graph *graph = summary->graphs;
    if (!graph)
        return json_null();
    json_t *steps = json_array(), *effects = json_array();
    for (size_t i = 0; i < graph->steps.count; i++)
        json_array_append_new(steps, describe_step(graph, i));
    for (const struct fips_effect *it = graph->effects; it < graph->effects + graph->effect_count;
         it++) {
        struct fips_text name = {0}, join = {0};
        fips_effect_name(graph, it, &name);
        fips_effect_name_join(graph, it, &join);
        json_array_append_new(effects,
                              json_pack("{so so so si sf}", "name", json_from_text(&name), "steps",
                                        describe_set(&it->steps), "join", json_from_text(&join),
                                        "passes", (int)it->passes, "gpu", it->gpu_ms));
    }
    return json_pack("{so so}", "steps", steps, "effects", effects);
}

bool graph_add_picture(json_t *pictures, const json_t *record)
{
    const json_t *digits = json_object_get(record, "rgb");
    uint64_t frame, pass, visit, width, height;
    if (!moment_integer(record, "frame", &frame) || !moment_integer(record, "pass", &pass) ||
        !moment_integer(record, "visit", &visit) || !image_read_size(record, &width, &height) ||
        FIPS_MAX(width, height) > MAX_SIDE || !image_has_digits(digits, 4 * width * height))
        return false;
    if (json_array_size(pictures) == MAX_PICTURES)
        return true;
    uint8_t *rgb = image_decode(digits);
    json_array_append_new(pictures, json_pack("{sf sf sf ss? so}", "frame", (double)frame, "pass",
                                              (double)pass, "visit", (double)visit, "values",
                                              json_string_value(json_object_get(record, "values")),
                                              "png", image_encode_png(rgb, width, height)));
    free(rgb);
    return true;
}
