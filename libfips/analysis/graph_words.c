#include "analysis/graph_words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/prose.h"

enum {
    NAMES_OF_EFFECT = 3
};

void fips_pass_title(const struct fips_catalog *catalog, uint32_t pass, struct fips_text *text)
{
    static const char *const titles[] = {"Framebuffer", "Compute program", "Mipmaps of texture",
                                         "Copy to texture"};
    const struct fips_name *name = &catalog->names[pass];
    size_t kind = fips_pass_kind_of(name);
    if (name->kind != FIPS_NAME_PASS)
        fips_text_add(text, pass ? "Other framebuffers" : "(no framebuffer)");
    else if (!name->number && !kind)
        fips_text_add(text, "Default framebuffer");
    else
        fips_text_format(text, "%s %" PRIu32, kind < FIPS_COUNT(titles) ? titles[kind] : "Pass",
                         name->number);
    if (name->kind == FIPS_NAME_PASS && name->hash >= FIPS_PASS_KINDS)
        fips_text_format(text, ", target %" PRIu32, name->hash / FIPS_PASS_KINDS + 1);
}

void fips_resource_title(const struct fips_catalog *catalog, uint32_t resource,
                         struct fips_text *text)
{
    const struct fips_name *name = &catalog->names[resource];
    fips_text_format(text, "%s %" PRIu32,
                     name->hash == FIPS_RESOURCE_BUFFER         ? "buffer"
                     : name->hash == FIPS_RESOURCE_RENDERBUFFER ? "renderbuffer"
                                                                : "texture",
                     name->number);
    if (name->label)
        fips_text_format(text, " \"%s\"", fips_catalog_string(catalog, name->label));
    if (name->detail)
        fips_text_format(text, " (%s)", fips_catalog_string(catalog, name->detail));
}

static void name_step(const struct fips_catalog *catalog, const struct fips_step *step,
                      uint32_t shader_id, struct fips_text *text)
{
    const struct fips_name *pass = &catalog->names[step->pass],
                           *shader = &catalog->names[shader_id];
    const char *words = fips_shader_words(catalog, shader);
    if (pass->label && fips_pass_kind_of(pass) <= FIPS_PASS_DISPATCH)
        fips_text_add(text, fips_catalog_string(catalog, pass->label));
    else if (*words && (pass->number || pass->hash))
        fips_text_bytes(text, words, fips_shader_brief_length(catalog, shader));
    else if (shader_id || fips_pass_kind_of(pass) || !pass->number)
        fips_pass_title(catalog, step->pass, text);
    else
        fips_text_format(text, "%s framebuffer %" PRIu32,
                         step->only_clears ? "clear of" : "blit to", pass->number);
}

void fips_step_name(const struct fips_graph *graph, size_t step, struct fips_text *text)
{
    name_step(graph->catalog, &graph->steps.all[step], graph->steps.all[step].main_shader, text);
}

void fips_effect_name_join(const struct fips_graph *graph, const struct fips_effect *effect,
                           struct fips_text *text)
{
    const struct fips_step *all = graph->steps.all;
    uint32_t shader = all[effect->join].main_shader;
    for (size_t step = graph->steps.count; step-- > 0;)
        if (fips_steps_have(&effect->steps, step) &&
            fips_steps_have(&all[effect->join].inputs, step) && all[step].reading_shader)
            shader = all[step].reading_shader;
    name_step(graph->catalog, &all[effect->join], shader, text);
}

void fips_effect_name(const struct fips_graph *graph, const struct fips_effect *effect,
                      struct fips_text *text)
{
    struct fips_text names[FIPS_MAX_STEPS] = {0};
    double ms[FIPS_MAX_STEPS] = {0};
    size_t count = 0;
    bool has_shaders = false;
    FIPS_EACH_STEP (step, &effect->steps)
        has_shaders |= graph->steps.all[step].main_shader;
    FIPS_EACH_STEP (step, &effect->steps) {
        if (has_shaders ? !graph->steps.all[step].main_shader : graph->steps.all[step].only_clears)
            continue;
        fips_text_clear(&names[count]);
        fips_step_name(graph, step, &names[count]);
        /* A file's name is enough here, without the words that tell its variants apart. */
        char *space = names[count].length ? strchr(names[count].bytes, ' ') : NULL;
        if (space && graph->catalog->names[graph->steps.all[step].main_shader].description &&
            memchr(names[count].bytes, '.', (size_t)(space - names[count].bytes)))
            fips_text_end_at(&names[count], space);
        size_t at = 0;
        while (strcmp(fips_text_string(&names[at]), fips_text_string(&names[count])) != 0)
            at++;
        ms[at] += graph->steps.all[step].gpu_ms;
        count += at == count;
    }
    *ms = INFINITY;
    size_t shown = FIPS_MIN(count, NAMES_OF_EFFECT);
    for (size_t i = 0; i < shown; i++) {
        size_t most = 0;
        for (size_t at = 0; at < count; at++)
            most = ms[at] > ms[most] ? at : most;
        fips_text_format(text, "%s%s",
                         !i              ? ""
                         : i + 1 < count ? ", "
                                         : " and ",
                         fips_text_string(&names[most]));
        ms[most] = -1;
    }
    if (shown < count)
        fips_text_format(text, " and %zu more", count - shown);
    for (size_t i = 0; i < FIPS_MAX_STEPS; i++)
        fips_text_free(&names[i]);
}

static void add_size(struct fips_text *text, const uint32_t size[3])
{
    fips_text_format(text, "%" PRIu32 "x%" PRIu32 "x%" PRIu32, size[0], size[1], size[2]);
}

static void describe_dispatches(const struct fips_dispatches *dispatches, struct fips_text *text)
{
    if (*dispatches->groups) {
        fips_text_add(text, dispatches->differ ? "up to " : "");
        add_size(text, dispatches->groups);
    } else {
        fips_text_add(text, "indirect");
    }
    fips_text_add(text, " workgroups of ");
    add_size(text, dispatches->group_size);
}

static void describe_links(const struct fips_line *line, struct fips_text *text)
{
    const struct fips_steps *steps = &line->graph->steps;
    const char *joint = "; reads ";
    fips_text_format(text, "#%" PRIu32, line->place.order);
    struct fips_step_set orders = {0};
    FIPS_EACH_STEP (input, &line->place.inputs)
        fips_steps_put(&orders, fips_graph_order(line->graph, steps->all[input].pass) - 1, true);
    FIPS_EACH_STEP (order, &orders) {
        fips_text_format(text, "%s#%zu", joint, order + 1);
        joint = ", ";
    }
    if (line->place.chain_gpu_ms > 0 &&
        !fips_steps_are_within(&line->place.chain, &line->place.steps))
        fips_prose_figure(text, "; chain ", line->place.chain_gpu_ms, " ms");
    uint32_t outputs[FIPS_MAX_PASS_OUTPUTS];
    size_t count = fips_graph_outputs(line->graph, &line->place, outputs);
    if (count) {
        fips_text_add(text, "; writes ");
        fips_resource_title(line->catalog, *outputs, text);
    }
    if (count > 1)
        fips_text_format(text, " and %zu more", count - 1);
    fips_text_add(text, line->place.is_unused ? "; nothing reads it" : "");
}

void fips_line_describe_place(const struct fips_line *line, struct fips_text *text)
{
    if (line->graph && line->place.order)
        describe_links(line, text);
    if (*line->dispatches.group_size) {
        fips_text_add(text, text->length ? "; " : "");
        describe_dispatches(&line->dispatches, text);
    }
}
