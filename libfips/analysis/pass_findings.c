#include "analysis/pass_findings.h"

#include <inttypes.h>

#include "analysis/graph_words.h"
#include "analysis/prose.h"

/* Where one step has more of an effect's time, that step's own row says it better. */
static const double most_share_of_one_step = 0.8;

static void add_time(const struct fips_summary *summary, double ms, struct fips_text *words)
{
    fips_prose_figure(words, " ", ms, " ms");
    fips_text_format(words, ", %d%% of the GPU time", fips_prose_percent(ms / summary->gpu_ms));
}

static double finish(struct fips_text *words, double ms, struct fips_text *text)
{
    fips_text_add(words, ".");
    fips_text_printable(text, fips_text_string(words), SIZE_MAX);
    fips_text_free(words);
    return ms;
}

double fips_find_effect(const struct fips_summary *summary, size_t rank, struct fips_text *text)
{
    const struct fips_graph *graph = summary->graphs;
    if (!graph || graph->next || rank >= graph->effect_count || summary->gpu_ms <= 0)
        return 0;
    const struct fips_effect *effect = &graph->effects[rank];
    FIPS_EACH_STEP (step, &effect->steps)
        if (graph->steps.all[step].gpu_ms > most_share_of_one_step * effect->gpu_ms)
            return 0;
    struct fips_text words = {0};
    fips_text_format(&words, "%" PRIu32 " passes (", effect->passes);
    fips_effect_name(graph, effect, &words);
    fips_text_add(&words, ") feed only ");
    fips_effect_name_join(graph, effect, &words);
    fips_text_add(&words, ", and take");
    add_time(summary, effect->gpu_ms, &words);
    return finish(&words, effect->gpu_ms, text);
}

double fips_find_unused_pass(const struct fips_summary *summary, struct fips_text *text)
{
    const struct fips_graph *graph = summary->graphs;
    struct fips_pass_place worst = {0};
    for (size_t i = 0; graph && !graph->next && i < graph->pass_count; i++) {
        struct fips_pass_place place = fips_graph_place(graph, graph->passes[i]);
        if (place.is_unused && place.chain_gpu_ms > worst.chain_gpu_ms)
            worst = place;
    }
    if (!worst.is_unused || summary->gpu_ms <= 0)
        return 0;
    size_t last = 0;
    FIPS_EACH_STEP (step, &worst.steps)
        last = step;
    struct fips_text words = {0};
    fips_text_add(&words, "Nothing reads what the pass ");
    fips_step_name(graph, last, &words);
    fips_text_add(&words, fips_steps_are_within(&worst.chain, &worst.steps)
                              ? " writes. It wastes"
                              : " writes. With the passes that feed only it, it wastes");
    add_time(summary, worst.chain_gpu_ms, &words);
    return finish(&words, worst.chain_gpu_ms, text);
}
