/* What the schedule asks of a context in one frame, and what it gets back. */
#pragma once

#include "records/experiments.h"
#include "sinks/experiments/edited_stage.h"
#include "sinks/experiments/picture.h"

enum fips_task_kind {
    FIPS_TASK_NONE,
    FIPS_TASK_PICTURE, /* mark the pixels that the subject touches */
    FIPS_TASK_COUNT,   /* count its fragments and primitives */
    FIPS_TASK_TIME,    /* time each of its draws as it is, and as a variant */
    FIPS_TASK_COMPARE, /* the outputs of the same two */
    FIPS_TASK_PROBE    /* time an edit whose loops are cut short (loop_guard.h) */
};

struct fips_task {
    enum fips_task_kind kind;
    struct fips_subject subject;
    enum fips_variant variant;
    const struct fips_edited_stage *edit;
    bool is_first;       /* of this variant, so the driver has yet to compile for it */
    bool variant_leads;  /* the two take turns at finding the caches cold */
    bool scissors_all;   /* a scissor that leaves the corner pixel would leave too much */
    uint32_t band;       /* of a large target, for a task that marks or compares */
    uint32_t most_turns; /* of a probe */
    uint64_t skipped;    /* the subject's first draws, which earlier frames have timed */
    uint64_t most_ns;    /* after the first repeat, no more begin once the frame has spent this */
    uint64_t number, frame;
};

/* A software renderer's threads share their work unevenly on a busy machine, so their sum is kept
 * apart: it is the steadier figure. */
struct fips_work {
    uint64_t serial_ns;
    uint64_t threads_ns, busiest_ns;
};

struct fips_task_result {
    bool is_awaited; /* as fips_schedule_meet said */
    uint64_t cost_ns;
    uint64_t draws, repeats;   /* that the subject made; and those that the result rests on */
    uint64_t stopped_at;       /* the draw at which time ran out, or 0 */
    enum fips_refusal refusal; /* the first, if any draw was left out */
    struct fips_text log;      /* on an edited stage */
    struct fips_work as_is, variant;
    struct fips_facts facts;
    struct fips_code_facts code[2]; /* as a why or a trial has them */
    bool has_more_bands;
    uint64_t corner_fragments;     /* in the block of pixels that holds the scissor's one */
    struct fips_pixel_sets pixels; /* that are touched, or in a comparison that differ */
    struct fips_comparison comparison;
};

/* Adds what another context found in the same frame. May take from `more`. */
void fips_task_result_add(struct fips_task_result *sum, struct fips_task_result *more);

/* Frees its members, and zeroes it. */
void fips_task_result_clear(struct fips_task_result *result);

static inline void fips_work_add(struct fips_work *sum, const struct fips_work *more)
{
    sum->serial_ns += more->serial_ns;
    sum->threads_ns += more->threads_ns;
    sum->busiest_ns += more->busiest_ns;
}

/* Keeps the larger of the two's largest textures. Pixels cannot be summed. */
static inline void fips_facts_add(struct fips_facts *sum, const struct fips_facts *more)
{
    sum->fragments += more->fragments;
    sum->primitives += more->primitives;
    sum->has_triangles |= more->has_triangles;
    sum->is_blended |= more->is_blended;
    sum->is_compute |= more->is_compute;
    sum->images = FIPS_MAX(sum->images, more->images);
    sum->samples = FIPS_MAX(sum->samples, more->samples);
    sum->kept_textures = FIPS_MAX(sum->kept_textures, more->kept_textures);
    sum->tiny_textures = FIPS_MAX(sum->tiny_textures, more->tiny_textures);
    sum->textures = FIPS_MAX(sum->textures, more->textures);
    if (more->texture_width * more->texture_height > sum->texture_width * sum->texture_height) {
        sum->texture_width = more->texture_width;
        sum->texture_height = more->texture_height;
        sum->lacks_mipmaps = more->lacks_mipmaps;
    }
}
