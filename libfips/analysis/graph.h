/* How a frame is built: its steps, what each pass's chain costs, and which steps are one effect. */
#pragma once

#include "analysis/steps.h"

enum {
    FIPS_MAX_EFFECTS = 16,
    FIPS_MAX_PASS_OUTPUTS = 8
};

/* Steps that branch off the frame's main line, and feed nothing but the step where they rejoin it.
 */
struct fips_effect {
    struct fips_step_set steps;
    uint32_t join;
    uint32_t passes; /* the steps that do more than clear */
    double gpu_ms;
};

struct fips_graph {
    struct fips_graph *next; /* of another process */
    const struct fips_catalog *catalog;
    const struct fips_trace *traces[FIPS_MAX_TRACES];
    size_t trace_count;
    struct fips_steps steps;
    uint32_t passes[FIPS_MAX_STEPS]; /* in the order in which their work begins */
    size_t pass_count;
    struct fips_step_set may_matter;              /* what they write may reach a sink */
    struct fips_effect effects[FIPS_MAX_EFFECTS]; /* most expensive first; none overlap */
    size_t effect_count;
};

/* From the traces of frames `first` to `last`. Where there is none, another serves if `work`
 * (steps.h) has all its passes. NULL without any, or when out of memory; else free it. */
struct fips_graph *fips_graph_create(const struct fips_catalog *catalog, uint64_t first,
                                     uint64_t last, const struct fips_map *work);

/* What the graph says of all of a pass's steps. */
struct fips_pass_place {
    uint32_t order; /* from 1; 0 if it was not traced */
    bool is_unused;
    double chain_gpu_ms; /* its own time, and that of the steps that feed only it */
    struct fips_step_set steps, chain, inputs; /* the last are of other passes */
};
struct fips_pass_place fips_graph_place(const struct fips_graph *graph, uint32_t pass);

uint32_t fips_graph_order(const struct fips_graph *graph, uint32_t pass);

/* The first resources that the pass writes. Returns their count. */
size_t fips_graph_outputs(const struct fips_graph *graph, const struct fips_pass_place *place,
                          uint32_t outputs[FIPS_MAX_PASS_OUTPUTS]);

/* A compute shader's dispatches, as they were traced. */
struct fips_dispatches {
    uint32_t groups[3]; /* of the largest; zeros if all are indirect, or none was traced */
    uint32_t group_size[3];
    bool differ;
};
struct fips_dispatches fips_graph_dispatches(const struct fips_graph *graph, uint32_t shader);
