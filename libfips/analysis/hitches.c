#include "analysis/hitches.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/functions.h"
#include "analysis/keys.h"
#include "base/statistics.h"

enum {
    FUNCTION_COLUMNS = 44,
    NEAREST = 4, /* the shortest of so many earlier frames tells whether a median is needed */
    LEAST_LOOSE_PERIOD = 20 /* shorter gaps agree to a few frames by chance */
};

static const double hitch_factor = 1.5, hitch_margin_ns = 2e6;
static const double unnoticed_delay_ns = 1e9 / 60;
static const double similar_factor = 2; /* of the excess, between hitches of one kind */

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
static void look_behind_wait(struct fips_hitch *hitch, struct fips_gpu_growth *recent,
                             const struct fips_neighbour *usual, const struct fips_catalog *catalog,
                             const struct fips_frame *frame)
{
    struct fips_gpu_growth *most = recent;
    for (int i = 1; i < FIPS_GPU_LAG_FRAMES && hitch->use != FIPS_USE_SLEEP; i++)
        most = recent[i].ns > most->ns ? &recent[i] : most;
    /* A pause between two of a frame's batches also passes for GPU time, but is no row's. */
    bool may_be_idle =
        hitch->use == FIPS_USE_SLEEP && frame->method != FIPS_METHOD_SERIAL && !most->culprit;
    if (most->ns >= hitch->excess_ns / (frame->method == FIPS_METHOD_SERIAL ? 2 : 3) &&
        !may_be_idle) {
        hitch->use = FIPS_USE_GPU;
        hitch->growth_ns = most->ns;
        hitch->cause_ns = most->ns + usual->gpu_ns;
        hitch->culprit = most->culprit;
        most->ns = FIPS_MAX(most->ns - hitch->excess_ns, 0);
    } else if (hitch->use == FIPS_USE_GPU_WAIT &&
               readback_wait_ns(catalog, frame) >= hitch->growth_ns / 2) {
        hitch->use = FIPS_USE_READBACK;
    }
}

static struct fips_hitch explain(struct fips_gpu_growth *recent, const struct fips_neighbour *usual,
                                 const struct fips_catalog *catalog, const struct fips_frame *frame,
                                 const double *use_ns, double ns)
{
    struct fips_hitch hitch = {.frame = frame->number,
                               .duration_ns = fips_frame_active_ns(frame),
                               .excess_ns = ns - usual->ns,
                               .repeats = 1,
                               .first_frame = frame->number,
                               .last_frame = frame->number};
    memcpy(hitch.account, frame->account, sizeof hitch.account);
    for (int use = 0; use < FIPS_USE_COUNT; use++) {
        if (use_ns[use] - usual->use_ns[use] > hitch.growth_ns) {
            hitch.use = use;
            hitch.cause_ns = use_ns[use];
            hitch.growth_ns = use_ns[use] - usual->use_ns[use];
        }
    }
    if (hitch.use == FIPS_USE_COMPILE || hitch.use == FIPS_USE_FIRST_DRAW) {
        const struct fips_blame *blame =
            hitch.use == FIPS_USE_COMPILE ? &frame->links : &frame->first_draws;
        hitch.has_program = (double)blame->worst_ns >= hitch.cause_ns / 2;
        hitch.program = hitch.has_program ? blame->program : 0;
    } else if (hitch.use == FIPS_USE_DRIVER && recent->ns >= hitch.growth_ns / 2) {
        hitch.culprit = recent->culprit; /* a software renderer's vertex work */
    } else if (hitch.use == FIPS_USE_SLEEP || hitch.use >= FIPS_USE_GPU_WAIT) {
        look_behind_wait(&hitch, recent, usual, catalog, frame);
    }
    return hitch;
}

/* Another thread that seldom gives the GPU work, and did so around this frame. Its calls may be
 * handed over a frame after they were made. */
static uint32_t find_drawing_thread(const struct fips_hitch_finder *finder,
                                    const struct fips_catalog *catalog,
                                    const struct fips_frame_queue *queue)
{
    for (uint32_t id = 1; id <= catalog->last_thread; id++) {
        const struct fips_thread_habit *habit = &finder->threads[id];
        bool drew = habit->last_drew && finder->frames - habit->last_drew < FIPS_GPU_LAG_FRAMES - 1;
        for (size_t at = 0; at < FIPS_MIN(queue->count, 2); at++) {
            const struct fips_frame *frame = fips_frame_queue_at(queue, at);
            for (size_t i = 0; i < frame->thread_count; i++)
                drew |= frame->threads[i].thread == id && frame->threads[i].gpu_calls;
        }
        if (drew && habit->drawing_frames <= finder->frames / 8 + 1)
            return 1 + id;
    }
    return 0;
}

/* The program's thread whose extra work explains half of the excess. One that is always busy does
 * more in any long frame, which proves something only if the render thread may have slept until it
 * was done. */
static uint32_t find_working_thread(const struct fips_hitch_finder *finder,
                                    const struct fips_catalog *catalog,
                                    const struct fips_frame *frame, const struct fips_hitch *hitch)
{
    bool may_wait_for_it = hitch->use == FIPS_USE_SLEEP && frame->slept_in != FIPS_SLEEP_DISK;
    double frames =
        (double)finder->unread_frames +
        (may_wait_for_it ? 1
                         : (double)fips_frame_bare_ns(frame) /
                               FIPS_MAX((double)fips_frame_bare_ns(frame) - hitch->excess_ns, 1));
    double most_ns = hitch->excess_ns / 2;
    uint32_t found = 0;
    for (const struct fips_thread_work *it = frame->threads;
         it < frame->threads + frame->thread_count; it++) {
        double usual_us =
            (double)finder->threads[it->thread].cpu_us / (double)FIPS_MAX(finder->frames, 1);
        double ns = 1e3 * (it->cpu_us - frames * usual_us);
        if (it->thread != frame->thread &&
            catalog->threads[it->thread].kind == FIPS_THREAD_PROGRAM && ns > most_ns) {
            most_ns = ns;
            found = 1U + it->thread;
        }
    }
    return found;
}

static uint32_t find_thread(const struct fips_hitch_finder *finder,
                            const struct fips_catalog *catalog,
                            const struct fips_frame_queue *queue, const struct fips_hitch *hitch)
{
    const struct fips_frame *frame = fips_frame_queue_at(queue, 0);
    bool may_share_gpu = hitch->use == FIPS_USE_DRIVER || hitch->use >= FIPS_USE_GPU_WAIT;
    bool may_wait = hitch->use == FIPS_USE_PREEMPTED ||
                    (hitch->use == FIPS_USE_SLEEP && frame->slept_in != FIPS_SLEEP_TIMER);
    uint32_t found =
        may_wait || may_share_gpu ? find_working_thread(finder, catalog, frame, hitch) : 0;
    /* A thread that works while the GPU does, and has never made a GL call, may be the driver's. */
    if (!may_share_gpu || (found && finder->threads[found - 1].drawing_frames))
        return found;
    return find_drawing_thread(finder, catalog, queue);
}

static uint32_t find_function(const struct fips_catalog *catalog,
                              const struct fips_frame_queue *queue, const struct fips_hitch *hitch)
{
    const struct fips_frame *frame = fips_frame_queue_at(queue, 0);
    if (hitch->use == FIPS_USE_SLEEP && !hitch->thread)
        return fips_waiting_function(catalog, frame);
    bool is_running = hitch->use < FIPS_USE_GPU_WAIT && hitch->use != FIPS_USE_PREEMPTED;
    return is_running || hitch->thread
               ? fips_grown_function(catalog, queue,
                                     hitch->thread ? hitch->thread - 1 : (uint32_t)frame->thread,
                                     hitch->growth_ns)
               : 0;
}

static void follow_threads(struct fips_hitch_finder *finder, const struct fips_frame *frame)
{
    finder->unread_frames++;
    for (const struct fips_thread_work *it = frame->threads;
         it < frame->threads + frame->thread_count; it++) {
        struct fips_thread_habit *habit = &finder->threads[it->thread];
        habit->cpu_us += it->cpu_us;
        habit->drawing_frames += it->gpu_calls > 0;
        habit->last_drew = it->gpu_calls ? finder->frames + 1 : habit->last_drew;
        finder->unread_frames *= !it->cpu_us;
    }
}

static struct fips_neighbour neighbour_of(const struct fips_frame *frame, const double *use_ns)
{
    struct fips_neighbour neighbour = {(double)fips_frame_bare_ns(frame),
                                       frame->has_gpu_time ? (double)frame->gpu_ns : -1};
    memcpy(neighbour.use_ns, use_ns, sizeof neighbour.use_ns);
    return neighbour;
}

/* Of the figure at that offset, where it is known; else 0. */
static double median_of(const struct fips_neighbour *neighbours, size_t count, size_t offset)
{
    double values[2 * FIPS_NEIGHBOURS];
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        values[known] = *(const double *)((const char *)&neighbours[i] + offset);
        known += values[known] >= 0;
    }
    return known ? fips_median(values, known) : 0;
}

#define MEDIAN(neighbours, count, field)                                                           \
    median_of(neighbours, count, offsetof(struct fips_neighbour, field))

/* The least of each figure in the last few frames. All is 0 at the start of a scene. */
static struct fips_neighbour least_lately(const struct fips_hitch_finder *finder)
{
    if (finder->frames < NEAREST)
        return (struct fips_neighbour){0};
    struct fips_neighbour least = {INFINITY, INFINITY};
    for (uint64_t at = finder->frames - NEAREST; at < finder->frames; at++) {
        least.ns = FIPS_MIN(least.ns, finder->before[at % FIPS_NEIGHBOURS].ns);
        least.gpu_ns = FIPS_MIN(least.gpu_ns, finder->before[at % FIPS_NEIGHBOURS].gpu_ns);
    }
    return least;
}

bool fips_may_be_hitch(const struct fips_hitch_finder *finder, const struct fips_frame *frame)
{
    return fips_is_hitch((double)fips_frame_bare_ns(frame), least_lately(finder).ns);
}

static void note_gpu_growth(struct fips_hitch_finder *finder, const struct fips_catalog *catalog,
                            const struct fips_frame *frame, const struct fips_strata *strata,
                            unsigned segment)
{
    const double least_growth_ns = hitch_margin_ns / 4, gpu_ns = (double)frame->gpu_ns;
    memmove(finder->recent + 1, finder->recent, sizeof finder->recent - sizeof *finder->recent);
    *finder->recent = (struct fips_gpu_growth){0};
    if (!frame->has_gpu_time || !finder->frames ||
        gpu_ns < least_lately(finder).gpu_ns + least_growth_ns)
        return;
    double usual_ns = MEDIAN(finder->before, FIPS_MIN(finder->frames, FIPS_NEIGHBOURS), gpu_ns);
    if (gpu_ns > usual_ns + least_growth_ns)
        *finder->recent = (struct fips_gpu_growth){
            gpu_ns - usual_ns,
            find_culprit(catalog, frame, strata, segment, usual_ns, gpu_ns - usual_ns)};
}

/* Sets the medians of the frames around the queue's first. False unless it is long beside them. */
static bool is_long(struct fips_neighbour *usual, const struct fips_hitch_finder *finder,
                    const struct fips_catalog *catalog, const struct fips_frame_queue *queue)
{
    const struct fips_frame *frame = fips_frame_queue_at(queue, 0);
    double ns = (double)fips_frame_bare_ns(frame), use_ns[FIPS_USE_COUNT];
    size_t count = FIPS_MIN(finder->frames, FIPS_NEIGHBOURS);
    /* Shorter frames after it do not make a hitch of one that is like those before. */
    if (!fips_may_be_hitch(finder, frame) || !fips_is_hitch(ns, MEDIAN(finder->before, count, ns)))
        return false;
    struct fips_neighbour neighbours[2 * FIPS_NEIGHBOURS];
    memcpy(neighbours, finder->before, sizeof finder->before);
    for (size_t i = 1; i < FIPS_MIN(queue->count, 1 + FIPS_NEIGHBOURS); i++) {
        const struct fips_frame *later = fips_frame_queue_at(queue, i);
        fips_frame_uses(catalog, later, use_ns);
        if (later->end != FIPS_END_EXIT)
            neighbours[count++] = neighbour_of(later, use_ns);
    }
    usual->ns = MEDIAN(neighbours, count, ns);
    if (!count || !fips_is_hitch(ns, usual->ns))
        return false;
    usual->gpu_ns = MEDIAN(neighbours, count, gpu_ns);
    for (int use = 0; use < FIPS_USE_COUNT; use++)
        usual->use_ns[use] = MEDIAN(neighbours, count, use_ns[use]);
    return true;
}

bool fips_hitch_find(struct fips_hitch *hitch, struct fips_hitch_finder *finder,
                     const struct fips_catalog *catalog, const struct fips_frame_queue *queue,
                     const double use_ns[FIPS_USE_COUNT], const struct fips_strata *strata,
                     unsigned segment)
{
    const struct fips_frame *frame = fips_frame_queue_at(queue, 0);
    struct fips_neighbour own = neighbour_of(frame, use_ns), usual = {0};
    note_gpu_growth(finder, catalog, frame, strata, segment);
    double excess_ns = is_long(&usual, finder, catalog, queue) ? own.ns - usual.ns : 0;
    /* fips's own work, such as an experiment, also slows what follows it in the frame. */
    double doubt_ns = (double)frame->doubt_ns + (double)frame->account[FIPS_PART_FIPS] / 4;
    /* A redraw after idle time breaks no rhythm, and starts on cold caches and a slow clock. */
    doubt_ns += frame->idle_ns ? unnoticed_delay_ns : 0;
    bool is_hitch = excess_ns > 0 && fips_is_hitch(own.ns - doubt_ns, usual.ns);
    if (is_hitch) {
        *hitch = explain(finder->recent, &usual, catalog, frame, use_ns, own.ns);
        hitch->thread = find_thread(finder, catalog, queue, hitch);
        /* The GPU may have had more extra work than this one frame waited for. */
        if (hitch->growth_ns > own.ns)
            hitch->growth_ns = excess_ns;
        hitch->function = find_function(catalog, queue, hitch);
        /* Long frames in a row are one hitch, but a mild one does not hide a worse one. */
        hitch->repeats = excess_ns > similar_factor * finder->last_excess_ns;
        /* After a long frame, the queues of the GPU and the display take a moment to settle. */
        is_hitch = hitch->repeats ||
                   (hitch->use != FIPS_USE_GPU_WAIT && hitch->use != FIPS_USE_DISPLAY_WAIT);
    }
    finder->last_excess_ns = excess_ns;
    follow_threads(finder, frame);
    finder->before[finder->frames++ % FIPS_NEIGHBOURS] = own;
    return is_hitch;
}

/* A GPU hitch in a frame that was not timed is taken to be like one of its size that was. */
static bool are_alike(const struct fips_catalog *catalog, const struct fips_hitch *a,
                      const struct fips_hitch *b)
{
    bool same_culprit = !a->culprit || !b->culprit ||
                        fips_shader_identity(catalog, &catalog->rows[a->culprit]) ==
                            fips_shader_identity(catalog, &catalog->rows[b->culprit]);
    bool same_thread = !a->thread || !b->thread || a->thread == b->thread;
    bool same_function =
        a->use != FIPS_USE_PROGRAM || !a->function || !b->function || a->function == b->function;
    return a->use == b->use && same_culprit && same_thread && same_function &&
           a->excess_ns <= similar_factor * b->excess_ns &&
           b->excess_ns <= similar_factor * a->excess_ns;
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
    joined.thread = joined.thread ? joined.thread : kind->thread | more->thread;
    joined.function = joined.function ? joined.function : kind->function | more->function;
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
    const char *place; /* where accounts are guessed */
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

void fips_row_name(const struct fips_catalog *catalog, uint32_t row, struct fips_text *text)
{
    const char *words =
        fips_catalog_string(catalog, catalog->names[catalog->rows[row].shader].label);
    if (*words)
        fips_text_add(text, words);
    else
        fips_row_title(catalog, &catalog->rows[row], text);
}

void fips_thread_title(const struct fips_catalog *catalog, uint32_t id, struct fips_text *text)
{
    const struct fips_thread_name *thread = &catalog->threads[id];
    /* A thread that was never named has the program's name. */
    bool is_named =
        *thread->name && strncmp(thread->name, fips_catalog_string(catalog, catalog->command),
                                 sizeof thread->name - 1) != 0;
    if (!id) {
        fips_text_add(text, "short-lived threads");
    } else if (is_named) {
        fips_text_add(text, "thread \"");
        fips_text_printable(text, thread->name, sizeof thread->name);
        fips_text_add(text, "\"");
    } else if (thread->tid == catalog->pid) {
        fips_text_add(text, "the main thread");
    } else {
        fips_text_format(text, "thread %" PRIu32, thread->tid);
    }
}

void fips_hitch_describe_growth(const struct fips_hitch *hitch, const struct fips_catalog *catalog,
                                struct fips_text *text)
{
    bool waits_for_thread = hitch->thread && hitch->use == FIPS_USE_SLEEP;
    bool is_in_function = hitch->function && hitch->use == FIPS_USE_PROGRAM;
    if (waits_for_thread) {
        fips_text_add(text, "waiting for ");
        fips_thread_title(catalog, hitch->thread - 1, text);
    } else if (hitch->has_program) {
        fips_text_format(text, "%s program %" PRIu64,
                         hitch->use == FIPS_USE_COMPILE ? "linking" : "first draw of",
                         hitch->program);
    } else if (!is_in_function) {
        fips_text_add(text, catalog->has_guessed_accounts ? uses[hitch->use].place
                                                          : uses[hitch->use].subject);
    }
    fips_text_add(text, is_in_function ? "+" : " +");
    fips_text_figure(text, hitch->growth_ns / 1e6);
    fips_text_add(text, " ms");
    if (hitch->culprit) {
        struct fips_text name = {0};
        fips_row_name(catalog, hitch->culprit, &name);
        fips_text_add(text, ", in ");
        fips_text_abridged(text, fips_text_string(&name), 24);
        fips_text_free(&name);
    } else if (hitch->use == FIPS_USE_GPU && !hitch->thread) {
        fips_text_add(text, ", row unknown");
    }
    if (hitch->thread && !waits_for_thread) {
        fips_text_add(text, ", caused by ");
        fips_thread_title(catalog, hitch->thread - 1, text);
    }
    if (hitch->function) {
        bool is_in = is_in_function || hitch->use == FIPS_USE_SLEEP || hitch->thread;
        fips_text_add(text, is_in ? " in " : ", from ");
        fips_function_title(catalog, hitch->function, text, FUNCTION_COLUMNS);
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
