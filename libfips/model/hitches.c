#include "model/hitches.h"

#include <inttypes.h>
#include <string.h>

#include "model/keys.h"

enum {
    LEAST_LOOSE_PERIOD = 20 /* shorter gaps agree to a few frames by chance */
};

static const double hitch_factor = 1.5, hitch_margin_ns = 2e6;
static const double usual_frames = 16;
static const double like_factor = 2; /* of the excess, between hitches of one kind */

static enum fips_use use_of(enum fips_op op, bool has_account)
{
    unsigned traits = fips_op_traits[op];
    if (op == FIPS_OP_COMPILE)
        return FIPS_USE_COMPILE;
    if (traits & (FIPS_UPLOADS | FIPS_READS_BACK))
        return traits & FIPS_UPLOADS ? FIPS_USE_UPLOAD : FIPS_USE_READBACK;
    if (has_account)
        return FIPS_USE_DRIVER;
    return op == FIPS_OP_SWAP                               ? FIPS_USE_DISPLAY_WAIT
           : op == FIPS_OP_SYNC || op == FIPS_OP_MAP_BUFFER ? FIPS_USE_GPU_WAIT
                                                            : FIPS_USE_DRIVER;
}

/* Without an account, only the calls in which the time passed are known. */
void fips_frame_uses(const struct fips_catalog *catalog, const struct fips_frame *frame,
                     double use_ns[FIPS_USE_COUNT])
{
    memset(use_ns, 0, FIPS_USE_COUNT * sizeof *use_ns);
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_row *row = &catalog->rows[frame->cells[i].row];
        if (!row->base)
            use_ns[use_of(row->op, frame->has_account)] += (double)frame->cells[i].cpu_ns;
    }
    use_ns[FIPS_USE_FIRST_DRAW] = (double)frame->first_draws.ns;
    use_ns[FIPS_USE_DRIVER] = 0;
    double named_ns = 0;
    for (int use = FIPS_USE_COMPILE; use < FIPS_USE_COUNT; use++)
        named_ns += use_ns[use];
    if (!frame->has_account) {
        use_ns[FIPS_USE_GPU_WAIT] += (double)frame->drain_ns;
        use_ns[FIPS_USE_PROGRAM] =
            FIPS_MAX((double)fips_frame_bare_ns(frame) - named_ns - (double)frame->drain_ns, 0);
        return;
    }
    /* The cells have other threads' calls too, which did not hold this one up. */
    const uint64_t *account = frame->account;
    double driver_ns = (double)account[FIPS_PART_DRIVER];
    for (int use = FIPS_USE_COMPILE; named_ns > driver_ns && use <= FIPS_USE_READBACK; use++)
        use_ns[use] *= driver_ns / named_ns;
    use_ns[FIPS_USE_DRIVER] = FIPS_MAX(driver_ns - named_ns, 0);
    use_ns[FIPS_USE_PROGRAM] = (double)account[FIPS_PART_PROGRAM];
    use_ns[FIPS_USE_SLEEP] = (double)account[FIPS_PART_SLEEP];
    double gpu_wait_ns = (double)(account[FIPS_PART_GPU_WAIT] + frame->spared_wait_ns) -
                         (double)frame->early_wait_ns;
    use_ns[FIPS_USE_GPU_WAIT] = FIPS_MAX(gpu_wait_ns, 0);
    use_ns[FIPS_USE_DISPLAY_WAIT] =
        FIPS_MAX((double)account[FIPS_PART_DISPLAY_WAIT] + FIPS_MIN(gpu_wait_ns, 0), 0);
    double left_ns = (double)frame->preempted_ns;
    for (int use = FIPS_USE_PROGRAM; use <= FIPS_USE_DRIVER; use += FIPS_USE_DRIVER) {
        double moved_ns = FIPS_MIN(left_ns, use_ns[use]);
        use_ns[use] -= moved_ns;
        use_ns[FIPS_USE_PREEMPTED] += moved_ns;
        left_ns -= moved_ns;
    }
}

bool fips_is_hitch(double ns, double usual_ns)
{
    return ns > FIPS_MAX(usual_ns * hitch_factor, usual_ns + hitch_margin_ns);
}

/* The row of the op and shader whose timed calls explain half of the growth or more; else 0. */
static uint32_t find_culprit(const struct fips_catalog *catalog, const struct fips_frame *frame,
                             const struct fips_strata *strata, unsigned segment,
                             double usual_gpu_ns, double growth_ns)
{
    unsigned level = fips_level_of((uint64_t)usual_gpu_ns);
    uint32_t culprit = 0;
    double most_ns = 0, pool_ns = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (const struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count;
             cell++) {
            const struct fips_row *row = &catalog->rows[cell->row];
            if (!cell->timed_calls || !fips_row_is_gpu_work(row))
                continue;
            double ns =
                (double)cell->gpu_ns - fips_strata_usual_ns(strata, segment, level, cell->row);
            if (!pass && ns > most_ns) {
                most_ns = ns;
                culprit = cell->row;
            } else if (pass && culprit &&
                       fips_pool_of(row) == fips_pool_of(&catalog->rows[culprit])) {
                pool_ns += ns;
            }
        }
    }
    return pool_ns >= growth_ns / 2 ? culprit : 0;
}

static double readback_wait_ns(const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    double ns = 0;
    for (size_t i = 0; i < frame->cell_count; i++)
        if (fips_op_traits[catalog->rows[frame->cells[i].row].op] & FIPS_READS_BACK)
            ns += (double)frame->cells[i].wait_ns;
    return ns;
}

/* A thread that is not running may be waiting for the GPU wherever it is: in a swap that then
 * misses the display's refresh, or in a call that fips does not wrap. */
static void look_behind_wait(struct fips_hitch *hitch, struct fips_usual_frame *usual,
                             const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    struct fips_gpu_growth *most = usual->recent;
    for (int i = 1; i < FIPS_GPU_LAG_FRAMES && hitch->use != FIPS_USE_SLEEP; i++)
        most = usual->recent[i].ns > most->ns ? &usual->recent[i] : most;
    /* A pause between two of a frame's batches also passes for GPU time, but is no row's. */
    bool may_be_idle =
        hitch->use == FIPS_USE_SLEEP && frame->method != FIPS_METHOD_SERIAL && !most->culprit;
    if (most->ns >= hitch->excess_ns / (frame->method == FIPS_METHOD_SERIAL ? 2 : 3) &&
        !may_be_idle) {
        hitch->use = FIPS_USE_GPU;
        hitch->growth_ns = most->ns;
        hitch->cause_ns = most->ns + usual->gpu_ns;
        hitch->culprit = (uint32_t)most->culprit;
        most->ns = FIPS_MAX(most->ns - hitch->excess_ns, 0);
    } else if (hitch->use == FIPS_USE_GPU_WAIT &&
               readback_wait_ns(catalog, frame) >= hitch->growth_ns / 2) {
        hitch->use = FIPS_USE_READBACK;
    }
}

static struct fips_hitch explain(struct fips_usual_frame *usual, const struct fips_catalog *catalog,
                                 const struct fips_frame *frame, const double *use_ns, double ns)
{
    struct fips_hitch hitch = {.frame = frame->number,
                               .duration_ns = frame->duration_ns,
                               .excess_ns = ns - usual->ns,
                               .repeats = 1,
                               .first_frame = frame->number,
                               .last_frame = frame->number,
                               .has_account = frame->has_account};
    memcpy(hitch.account, frame->account, sizeof hitch.account);
    for (int use = 0; use < FIPS_USE_COUNT; use++) {
        if (use_ns[use] - usual->use_ns[use] > hitch.growth_ns) {
            hitch.use = (uint32_t)use;
            hitch.cause_ns = use_ns[use];
            hitch.growth_ns = use_ns[use] - usual->use_ns[use];
        }
    }
    if (hitch.use == FIPS_USE_COMPILE || hitch.use == FIPS_USE_FIRST_DRAW) {
        const struct fips_blame *blame =
            hitch.use == FIPS_USE_COMPILE ? &frame->links : &frame->first_draws;
        hitch.has_program = (double)blame->worst_ns >= hitch.cause_ns / 2;
        hitch.program = hitch.has_program ? blame->program : 0;
    } else if (hitch.use == FIPS_USE_DRIVER && usual->recent->ns >= hitch.growth_ns / 2) {
        hitch.culprit = (uint32_t)usual->recent->culprit; /* a software renderer's vertex work */
    } else if (hitch.use == FIPS_USE_SLEEP || hitch.use >= FIPS_USE_GPU_WAIT) {
        look_behind_wait(&hitch, usual, catalog, frame);
    }
    return hitch;
}

static void follow(double *mean, double value, double frames)
{
    *mean += (value - *mean) / frames;
}

void fips_hitches_judge(struct fips_hitches *hitches, struct fips_usual_frame *usual,
                        const struct fips_catalog *catalog, const struct fips_frame *frame,
                        const double use_ns[FIPS_USE_COUNT], const struct fips_strata *strata,
                        unsigned segment)
{
    double ns = (double)fips_frame_bare_ns(frame), gpu_ns = (double)frame->gpu_ns;
    memmove(usual->recent + 1, usual->recent, sizeof usual->recent - sizeof *usual->recent);
    *usual->recent = (struct fips_gpu_growth){0};
    if (frame->has_gpu_time && usual->frames > 0 && gpu_ns > usual->gpu_ns + hitch_margin_ns / 4)
        *usual->recent = (struct fips_gpu_growth){
            gpu_ns - usual->gpu_ns,
            find_culprit(catalog, frame, strata, segment, usual->gpu_ns, gpu_ns - usual->gpu_ns)};

    bool is_long = usual->frames > 0 && fips_is_hitch(ns, usual->ns);
    /* fips's own work, such as an experiment, also slows what follows it in the frame. */
    double doubt_ns = (double)frame->doubt_ns + (double)frame->account[FIPS_PART_FIPS] / 4;
    if (is_long && fips_is_hitch(ns - doubt_ns, usual->ns)) {
        struct fips_hitch hitch = explain(usual, catalog, frame, use_ns, ns);
        /* Long frames in a row are one hitch, but a mild one does not hide a worse one. */
        hitch.repeats = hitch.excess_ns > like_factor * usual->last_excess_ns;
        fips_hitches_add(hitches, catalog, &hitch);
    }
    usual->last_excess_ns = is_long ? ns - usual->ns : 0;

    /* A long frame counts as one that is just not long, so that a lasting change is followed. An
     * early frame that is much shorter shows that those before it were not usual. */
    bool starts_again = usual->frames < usual_frames && fips_is_hitch(usual->ns, ns);
    usual->frames = starts_again ? 1 : FIPS_MIN(usual->frames + 1, usual_frames);
    double kept = is_long ? FIPS_MIN(usual->ns * hitch_factor / ns, 1) : 1;
    for (int use = 0; use < FIPS_USE_COUNT; use++)
        follow(&usual->use_ns[use], use_ns[use] * kept, is_long ? usual_frames : usual->frames);
    follow(&usual->ns, ns * kept, is_long ? usual_frames : usual->frames);
    if (frame->has_gpu_time)
        follow(&usual->gpu_ns,
               usual->frames > 1
                   ? FIPS_MIN(gpu_ns, usual->gpu_ns * hitch_factor + hitch_margin_ns / 4)
                   : gpu_ns,
               usual->frames);
}

/* A GPU hitch in a frame that was not timed is taken to be like one of its size that was. */
static bool are_alike(const struct fips_catalog *catalog, const struct fips_hitch *a,
                      const struct fips_hitch *b)
{
    bool same_culprit = !a->culprit || !b->culprit ||
                        fips_shader_identity(catalog, &catalog->rows[a->culprit]) ==
                            fips_shader_identity(catalog, &catalog->rows[b->culprit]);
    return a->use == b->use && same_culprit && a->excess_ns <= like_factor * b->excess_ns &&
           b->excess_ns <= like_factor * a->excess_ns;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void join(struct fips_hitch *kind, const struct fips_hitch *more)
{
    struct fips_hitch joined = more->excess_ns > kind->excess_ns ? *more : *kind;
    const struct fips_hitch *counted = kind->repeats ? kind : more,
                            *other = more->repeats ? more : kind;
    joined.culprit = kind->culprit ? kind->culprit : more->culprit;
    joined.repeats = kind->repeats + more->repeats;
    joined.first_frame = FIPS_MIN(counted->first_frame, other->first_frame);
    joined.last_frame = FIPS_MAX(counted->last_frame, other->last_frame);
    joined.period =
        common_divisor(common_divisor(counted->period, other->period),
                       FIPS_MAX(counted->first_frame, other->first_frame) - joined.first_frame);
    joined.least_gap = counted->least_gap;
    joined.most_gap = counted->most_gap;
    if (counted != other) {
        /* Kinds that interleave give a gap of 1, and so are not regular. */
        uint64_t gap = FIPS_MAX(fips_minus_or_zero(FIPS_MAX(kind->first_frame, more->first_frame),
                                                   FIPS_MIN(kind->last_frame, more->last_frame)),
                                1);
        joined.least_gap = FIPS_MIN(FIPS_MIN(kind->most_gap ? kind->least_gap : gap, gap),
                                    more->most_gap ? more->least_gap : gap);
        joined.most_gap = FIPS_MAX(FIPS_MAX(kind->most_gap, more->most_gap), gap);
    }
    *kind = joined;
}

void fips_hitches_add(struct fips_hitches *hitches, const struct fips_catalog *catalog,
                      const struct fips_hitch *hitch)
{
    struct fips_hitch *mildest = hitches->kinds;
    for (struct fips_hitch *kind = hitches->kinds; kind < hitches->kinds + hitches->count; kind++) {
        if (are_alike(catalog, kind, hitch)) {
            join(kind, hitch);
            return;
        }
        mildest = kind->excess_ns < mildest->excess_ns ? kind : mildest;
    }
    if (hitches->count < FIPS_HITCH_KINDS)
        hitches->kinds[hitches->count++] = *hitch;
    else if (hitch->excess_ns > mildest->excess_ns)
        *mildest = *hitch;
}

static const struct {
    enum fips_cause cause;
    const char *subject;
    const char *place; /* for a frame without an account */
} uses[] = {
    [FIPS_USE_PROGRAM] = {FIPS_CAUSE_CPU, "the program's CPU time", "outside the clocked calls"},
    [FIPS_USE_PREEMPTED] = {FIPS_CAUSE_CPU, "waiting for a CPU core", ""},
    [FIPS_USE_SLEEP] = {FIPS_CAUSE_SLEEP, "sleep", ""},
    [FIPS_USE_DRIVER] = {FIPS_CAUSE_CPU, "the driver's CPU time", ""},
    [FIPS_USE_COMPILE] = {FIPS_CAUSE_COMPILE, "compiling and linking", "in compiling calls"},
    [FIPS_USE_FIRST_DRAW] = {FIPS_CAUSE_FIRST_DRAW, "first draws", "in first draws"},
    [FIPS_USE_UPLOAD] = {FIPS_CAUSE_UPLOAD, "uploading", "in upload calls"},
    [FIPS_USE_READBACK] = {FIPS_CAUSE_READBACK, "reading back", "in readback calls"},
    [FIPS_USE_GPU_WAIT] = {FIPS_CAUSE_WAIT, "waiting for the GPU", "in waiting calls"},
    [FIPS_USE_DISPLAY_WAIT] = {FIPS_CAUSE_SWAP, "waiting for the display", "in the swap"},
    [FIPS_USE_GPU] = {FIPS_CAUSE_WAIT, "GPU", ""},
};

enum fips_cause fips_hitch_cause(const struct fips_hitch *hitch)
{
    return uses[hitch->use].cause;
}

void fips_hitch_name_culprit(const struct fips_hitch *hitch, const struct fips_catalog *catalog,
                             struct fips_text *text)
{
    const struct fips_row *row = &catalog->rows[hitch->culprit];
    if (catalog->names[row->shader].label)
        fips_text_add(text, fips_catalog_string(catalog, catalog->names[row->shader].label));
    else
        fips_row_title(catalog, row, text);
}

void fips_hitch_describe_growth(const struct fips_hitch *hitch, const struct fips_catalog *catalog,
                                struct fips_text *text)
{
    if (hitch->has_program)
        fips_text_format(text, "%s program %" PRIu64 " +",
                         hitch->use == FIPS_USE_COMPILE ? "linking" : "first draw of",
                         hitch->program);
    else
        fips_text_format(text, "%s +",
                         hitch->has_account ? uses[hitch->use].subject : uses[hitch->use].place);
    fips_text_figure(text, hitch->growth_ns / 1e6);
    fips_text_add(text, " ms");
    if (hitch->culprit) {
        struct fips_text name = {0};
        fips_hitch_name_culprit(hitch, catalog, &name);
        fips_text_add(text, ", in ");
        fips_text_abridged(text, fips_text_string(&name), 24);
        fips_text_free(&name);
    } else if (hitch->use == FIPS_USE_GPU) {
        fips_text_add(text, ", row unknown");
    }
}

void fips_hitch_describe(const struct fips_hitch *hitch, const struct fips_catalog *catalog,
                         struct fips_text *text)
{
    fips_text_format(text, "frame %" PRIu64 ": ", hitch->frame);
    fips_text_figure(text, (double)hitch->duration_ns / 1e6);
    fips_text_add(text, " ms, ");
    fips_hitch_describe_growth(hitch, catalog, text);
    if (hitch->repeats > 1)
        fips_text_format(text, "; %" PRIu64 " times", hitch->repeats);
    /* Regular, if nearly every multiple of the period has one. */
    if (hitch->repeats > 2 && hitch->period > 1 &&
        (hitch->last_frame - hitch->first_frame) / hitch->period <
            hitch->repeats + hitch->repeats / 4)
        fips_text_format(text, ", every %" PRIu64 " frames", hitch->period);
    /* Or if only the GPU's lag moves them. */
    else if (hitch->repeats > 3 && hitch->least_gap >= LEAST_LOOSE_PERIOD &&
             hitch->most_gap - hitch->least_gap < 2 * (uint64_t)FIPS_GPU_LAG_FRAMES - 1)
        fips_text_format(text, ", every ~%" PRIu64 " frames",
                         (hitch->last_frame - hitch->first_frame + (hitch->repeats - 1) / 2) /
                             (hitch->repeats - 1));
}
