#include "model/likeness.h"

/* Nearly every scene clears and uploads, so other ops say less than shaders. */
static const double op_weight = 0.25;
/* Jaccard's index. At 0.5, a scene that loses one shader of two would be another. */
static const double least_overlap = 0.4;
static const double most_loading_change = 0.5;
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

/* `shared` is the presence per frame that both have. */
static enum fips_likeness compare(const struct fips_character *a, const struct fips_character *b,
                                  double shared)
{
    if (a->frames <= 0 || b->frames <= 0)
        return FIPS_OTHER_CONTENT;
    if (shared < least_overlap * (a->presence / a->frames + b->presence / b->frames - shared) ||
        change(a->loading, a->frames, b->loading, b->frames) > most_loading_change)
        return FIPS_OTHER_CONTENT;
    return change(a->log_draws, a->frames, b->log_draws, b->frames) > most_draws_change ||
                   change(a->log_work, a->frames, b->log_work, b->frames) > most_work_change
               ? FIPS_OTHER_LOAD
               : FIPS_ALIKE;
}

static uint32_t candidate_frames(const struct fips_presences *presences,
                                 const struct fips_presence *slot)
{
    return slot->candidate_serial == presences->candidate_serial ? slot->candidate_frames : 0;
}

static double share_of_scene(const struct fips_presences *presences,
                             const struct fips_presence *slot)
{
    return (slot->frames - candidate_frames(presences, slot)) /
           FIPS_MAX(presences->scene.frames, 1);
}

enum fips_likeness fips_presences_look(struct fips_presences *presences,
                                       const struct fips_catalog *catalog,
                                       const struct fips_frame *frame,
                                       const double use_ns[FIPS_USE_COUNT])
{
    double loading_ns =
        use_ns[FIPS_USE_COMPILE] + use_ns[FIPS_USE_FIRST_DRAW] + use_ns[FIPS_USE_UPLOAD];
    double work_ns = FIPS_MAX((double)frame->gpu_ns,
                              use_ns[FIPS_USE_PROGRAM] + use_ns[FIPS_USE_DRIVER] + loading_ns);
    struct fips_character *own = &presences->frame;
    /* Without an account, an upload may have been waiting, and the work is unknown. */
    *own = (struct fips_character){
        .frames = 1,
        .loading = frame->has_account ? loading_ns / (double)FIPS_MAX(frame->duration_ns, 1) : 0,
        .log_draws = rough_log((double)frame->counters.draw_calls + draws_floor),
        .log_work = frame->has_account ? rough_log(work_ns + work_floor_ns) : 0};
    presences->frame_serial++;
    presences->used_count = 0;
    double shared = 0;
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_row *row = &catalog->rows[frame->cells[i].row];
        const struct fips_name *name = &catalog->names[row->shader];
        uint32_t at = !row->shader ? row->op
                      : name->hash || name->label
                          ? (uint32_t)(fips_shader_identity(catalog, row) % FIPS_PRESENCE_SLOTS)
                          : (FIPS_OP_COUNT + name->number) % FIPS_PRESENCE_SLOTS;
        struct fips_presence *slot = &presences->slots[at];
        if (!fips_row_is_gpu_work(row) || slot->frame_serial == presences->frame_serial)
            continue;
        slot->frame_serial = presences->frame_serial;
        slot->weight = row->shader ? 1 : op_weight;
        presences->used[presences->used_count++] = (uint16_t)at;
        own->presence += slot->weight;
        shared += slot->weight * share_of_scene(presences, slot);
    }
    return compare(own, &presences->scene, shared);
}

static void add_character(struct fips_character *sum, const struct fips_character *more)
{
    sum->frames += more->frames;
    sum->presence += more->presence;
    sum->loading += more->loading;
    sum->log_draws += more->log_draws;
    sum->log_work += more->log_work;
}

void fips_presences_count(struct fips_presences *presences, bool is_candidate)
{
    add_character(is_candidate ? &presences->candidate : &presences->scene, &presences->frame);
    for (uint32_t i = 0; i < presences->used_count; i++) {
        struct fips_presence *slot = &presences->slots[presences->used[i]];
        slot->frames++;
        slot->candidate_frames = candidate_frames(presences, slot) + is_candidate;
        slot->candidate_serial = presences->candidate_serial;
    }
}

enum fips_likeness fips_presences_compare_candidate(const struct fips_presences *presences)
{
    double shared = 0, frames = FIPS_MAX(presences->candidate.frames, 1);
    for (const struct fips_presence *slot = presences->slots;
         slot < presences->slots + FIPS_PRESENCE_SLOTS; slot++)
        shared += slot->weight * FIPS_MIN(share_of_scene(presences, slot),
                                          candidate_frames(presences, slot) / frames);
    return compare(&presences->candidate, &presences->scene, shared);
}

void fips_presences_settle(struct fips_presences *presences, bool replaces)
{
    for (int i = 0; replaces && presences->scene.frames > 0 && i < FIPS_PRESENCE_SLOTS; i++)
        if (presences->slots[i].frames)
            presences->slots[i].frames = candidate_frames(presences, &presences->slots[i]);
    if (replaces)
        presences->scene = (struct fips_character){0};
    add_character(&presences->scene, &presences->candidate);
    presences->candidate = (struct fips_character){0};
    presences->candidate_serial++;
}
