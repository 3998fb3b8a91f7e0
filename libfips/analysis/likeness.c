#include "analysis/likeness.h"

#include "analysis/strata.h"

/* Nearly every scene clears and uploads, so other ops say less than shaders. */
static const double op_weight = 0.25;
/* Jaccard's index. At 0.5, a scene that loses one shader of two would be another. */
static const double least_overlap = 0.4;
static const double most_share_change = 0.5;
/* In powers of two. The floors keep small counts and times from mattering. */
static const double most_draws_change = 2, most_work_change = 1.6, draws_floor = 8,
                    work_floor_ns = 1e6;

/* Within 0.09 of log2, without libm. */
static double rough_log(double value)
{
    uint64_t whole = (uint64_t)FIPS_MIN(value, 0x1p62) | 1;
    int exponent = 63 - __builtin_clzll(whole);
    return exponent + (double)whole / (double)(UINT64_C(1) << exponent) - 1;
}

static double change(double a, double a_frames, double b, double b_frames)
{
    return __builtin_fabs(a / a_frames - b / b_frames);
}

/* `shared` is the variety per frame that both have. */
static enum fips_likeness compare(const struct fips_traits *a, const struct fips_traits *b,
                                  double shared)
{
    if (shared < least_overlap * (a->variety / a->frames + b->variety / b->frames - shared) ||
        change(a->loading, a->frames, b->loading, b->frames) > most_share_change ||
        change(a->presented, a->frames, b->presented, b->frames) > most_share_change)
        return FIPS_OTHER_CONTENT;
    return change(a->log_draws, a->frames, b->log_draws, b->frames) > most_draws_change ||
                   change(a->log_work, a->frames, b->log_work, b->frames) > most_work_change
               ? FIPS_OTHER_LOAD
               : FIPS_ALIKE;
}

/* The first buckets are those of the ops. */
static uint32_t bucket_of(const struct fips_catalog *catalog, const struct fips_row *row)
{
    const struct fips_name *name = &catalog->names[row->shader];
    if (!row->shader)
        return row->op;
    uint64_t identity =
        name->hash || name->label ? fips_shader_identity(catalog, row) : name->number;
    return FIPS_OP_COUNT + (uint32_t)(identity % (FIPS_CONTENT_BUCKETS - FIPS_OP_COUNT));
}

static double weight_of(uint32_t bucket)
{
    return bucket < FIPS_OP_COUNT ? op_weight : 1;
}

void fips_frame_content_find(struct fips_frame_content *content, const struct fips_catalog *catalog,
                             const struct fips_frame *frame)
{
    const double *use_ns = content->use_ns;
    fips_frame_uses(catalog, frame, content->use_ns);
    double loading_ns = fips_loading_ns(use_ns);
    double work_ns = FIPS_MAX((double)frame->gpu_ns,
                              use_ns[FIPS_USE_PROGRAM] + use_ns[FIPS_USE_DRIVER] + loading_ns);
    /* In a guessed account, an upload may have been waiting, and the work is unknown. */
    bool is_known = !catalog->has_guessed_accounts;
    content->traits = (struct fips_traits){
        .frames = 1,
        .loading = is_known ? loading_ns / (double)FIPS_MAX(fips_frame_active_ns(frame), 1) : 0,
        .presented = frame->end >= FIPS_END_SWAP,
        .log_draws = rough_log((double)frame->counters.draw_calls + draws_floor),
        .log_work = is_known ? rough_log(work_ns + work_floor_ns) : 0};
    content->bucket_count = 0;
    uint64_t seen[FIPS_CONTENT_BUCKETS / 64] = {0};
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_row *row = &catalog->rows[frame->cells[i].row];
        if (!fips_row_is_gpu_work(row))
            continue;
        uint32_t bucket = bucket_of(catalog, row);
        if (seen[bucket / 64] >> bucket % 64 & 1)
            continue;
        seen[bucket / 64] |= UINT64_C(1) << bucket % 64;
        content->buckets[content->bucket_count++] = (uint16_t)bucket;
        content->traits.variety += weight_of(bucket);
    }
}

void fips_content_add(struct fips_content *content, const struct fips_frame_content *frame)
{
    struct fips_traits *sum = &content->traits;
    sum->frames += frame->traits.frames;
    sum->variety += frame->traits.variety;
    sum->loading += frame->traits.loading;
    sum->presented += frame->traits.presented;
    sum->log_draws += frame->traits.log_draws;
    sum->log_work += frame->traits.log_work;
    for (size_t i = 0; i < frame->bucket_count; i++)
        content->frames_with[frame->buckets[i]]++;
}

enum fips_likeness fips_content_compare_frame(const struct fips_content *content,
                                              const struct fips_frame_content *frame)
{
    double shared = 0;
    for (size_t i = 0; i < frame->bucket_count; i++)
        shared += weight_of(frame->buckets[i]) * content->frames_with[frame->buckets[i]];
    return compare(&frame->traits, &content->traits, shared / content->traits.frames);
}

enum fips_likeness fips_content_compare(const struct fips_content *a, const struct fips_content *b)
{
    double shared = 0;
    for (uint32_t bucket = 0; bucket < FIPS_CONTENT_BUCKETS; bucket++)
        shared += weight_of(bucket) * FIPS_MIN(a->frames_with[bucket] / a->traits.frames,
                                               b->frames_with[bucket] / b->traits.frames);
    return compare(&a->traits, &b->traits, shared);
}
