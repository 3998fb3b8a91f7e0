#include "analysis/strata.h"

#include <string.h>

enum {
    FIRST_LEVEL_BITS = 14, /* level 1 ends at 16 us, and the last begins at 8.6 s */
    LATE_FRAMES = 3        /* another thread's calls reach the recorder that much later */
};

/* Too light to matter beside anything else, but better than no rate at all. */
static const double last_resort_weight = 1e-6;
/* So the recent share rests on about three timed frames, and follows a step within as many. */
static const double recent_decay = 0.5;

unsigned fips_level_of(uint64_t gpu_ns)
{
    uint64_t steps = gpu_ns >> FIRST_LEVEL_BITS;
    return steps ? FIPS_MIN(65U - (unsigned)__builtin_clzll(steps), FIPS_LEVELS - 1U) : 1;
}

static inline void add_doubles(double *sum, const double *more, size_t bytes)
{
#pragma GCC unroll 32
    for (size_t i = 0; i < bytes / sizeof *sum; i++)
        sum[i] += more[i];
}

/* For structures that hold nothing but doubles. */
#define ADD_ALL(sum, more) add_doubles((double *)(sum), (const double *)(more), sizeof *(sum))

void fips_moments_add(struct fips_moments *sum, const struct fips_moments *more)
{
    ADD_ALL(sum, more);
}

static struct fips_moments reweighted(struct fips_moments m, double by)
{
    double square = by * by;
    return (struct fips_moments){
        m.weight * by, m.x * by,      m.y * by,     m.calls * by, m.weight_squares * square,
        m.xx * square, m.xy * square, m.yy * square};
}

static struct fips_moments observation(double weight, double calls, double x, double y)
{
    return reweighted((struct fips_moments){1, x, y, calls, 1, x * x, x * y, y * y}, weight);
}

static uint32_t find(const struct fips_strata *strata, unsigned segment, unsigned level,
                     uint32_t row)
{
    uint32_t at = strata->of_row[row];
    while (at && (strata->all[at].segment != segment || strata->all[at].level != level))
        at = strata->all[at].next_of_row;
    return at;
}

static void enlist(struct fips_strata *strata, uint32_t at, unsigned segment)
{
    strata->all[at].segment = (uint16_t)segment;
    strata->all[at].next_of_segment = strata->of_segment[segment];
    strata->of_segment[segment] = at;
}

/* When the table is nearly full, a row that has a stratum gets no more: its calls then count in
 * another level or segment, and are not lost. */
static struct fips_stratum_sums *sums_for(struct fips_strata *strata, unsigned segment,
                                          unsigned level, uint32_t row)
{
    uint32_t at = find(strata, segment, level, row);
    if (!at && !strata->first_free && strata->last >= FIPS_MAX_STRATA - FIPS_MAX_ROWS)
        at = strata->of_row[row];
    if (!at) {
        at = strata->first_free ? strata->first_free : strata->last + 1;
        strata->first_free = strata->all[at].next_of_segment;
        strata->all[at] = (struct fips_stratum){
            .row = row, .level = (uint16_t)level, .next_of_row = strata->of_row[row]};
        strata->of_row[row] = at;
        enlist(strata, at, segment);
        strata->last = FIPS_MAX(strata->last, at);
    }
    return &strata->all[at].sums;
}

/* The stratum must be in no segment's list. */
static void release(struct fips_strata *strata, uint32_t at)
{
    uint32_t *link = &strata->of_row[strata->all[at].row];
    while (*link != at)
        link = &strata->all[*link].next_of_row;
    *link = strata->all[at].next_of_row;
    strata->all[at] = (struct fips_stratum){.next_of_segment = strata->first_free};
    strata->first_free = at;
}

static bool is_first_use(struct fips_strata *strata, const struct fips_frame *frame,
                         const struct fips_row *row)
{
    uint64_t *first = &strata->first_frames[fips_pool_of(row)];
    if (!*first)
        *first = frame->number - row->first_frame <= LATE_FRAMES ? frame->number + 1 : UINT64_MAX;
    return *first == frame->number + 1;
}

static void add_cell(struct fips_strata *strata, struct fips_stratum_sums *sums,
                     const struct fips_frame *frame, const struct fips_cell *cell,
                     const struct fips_row *row, double scale, bool first_use)
{
    struct fips_rate gpu = {(double)cell->timed_calls, (double)cell->gpu_ns},
                     cpu = {(double)cell->clocked_calls, (double)cell->cpu_ns};
    bool drained = cell->timed_calls && frame->method == FIPS_METHOD_SERIAL;
    sums->frames++;
    sums->timed_frames += cell->timed_calls > 0;
    sums->calls += (double)cell->calls;
    sums->timed_calls += gpu.calls;
    sums->gpu_ns += gpu.ns;
    sums->clocked_calls += cpu.calls;
    sums->cpu_ns += cpu.ns;
    double untimed_calls = (double)cell->calls - gpu.calls;
    if (first_use) {
        ADD_ALL(&sums->first_gpu, &gpu);
        ADD_ALL(&sums->first_cpu, &cpu);
        sums->first_shader_cpu_ns += drained && fips_op_traits[row->op] & FIPS_RENDERS ? cpu.ns : 0;
    } else {
        /* Calls between drains find the driver's caches cold, so others say more. */
        double weight = drained ? fips_frames_stood_for(1) : 1;
        ADD_ALL(&sums->cpu, (&(struct fips_rate){weight * cpu.calls, weight * cpu.ns}));
    }
    if (cell->timed_calls && !first_use) {
        struct fips_moments timed =
            observation(fips_frames_stood_for(cell->sought ? 1 : frame->one_in), gpu.calls,
                        gpu.calls * scale, gpu.ns);
        fips_moments_add(&sums->timed, &timed);
        sums->recent_x = sums->recent_x * recent_decay + timed.x;
        sums->recent_y = sums->recent_y * recent_decay + timed.y;
    }
    double exposure = FIPS_MAX(untimed_calls, 0) * scale,
           *share = &strata->recent_shares[cell->row];
    if (!strata->is_part)
        *share = sums->recent_x > 0 ? sums->recent_y / sums->recent_x : -1;
    sums->untimed_exposure += exposure;
    if (*share < 0)
        sums->early_exposure += exposure;
    else
        sums->local_ns += exposure * *share;
}

void fips_strata_add(struct fips_strata *strata, unsigned segment,
                     const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    const struct fips_cell *end = frame->cells + frame->cell_count;
    uint64_t gpu_ns = frame->gpu_ns;
    bool is_whole = true;
    for (const struct fips_cell *cell = frame->cells; cell < end; cell++) {
        const struct fips_row *row = &catalog->rows[cell->row];
        if (!fips_row_is_gpu_work(row))
            continue;
        is_whole &= cell->timed_calls >= cell->calls;
        uint64_t compile_ns = frame->method == FIPS_METHOD_SERIAL && row->shader ? cell->cpu_ns : 0;
        if (is_first_use(strata, frame, row))
            gpu_ns = fips_minus_or_zero(gpu_ns, cell->timed_calls ? cell->gpu_ns : compile_ns);
    }
    unsigned level = frame->has_gpu_time ? fips_level_of(gpu_ns) : 0;
    ADD_ALL(&strata->levels[segment][level],
            (&(struct fips_level){1, level ? (double)gpu_ns : 0, is_whole}));
    for (const struct fips_cell *cell = frame->cells; cell < end; cell++)
        add_cell(strata, sums_for(strata, segment, level, cell->row), frame, cell,
                 &catalog->rows[cell->row], level ? (double)FIPS_MAX(gpu_ns, 1) : 1,
                 is_first_use(strata, frame, &catalog->rows[cell->row]));
}

void fips_strata_assume(struct fips_strata *strata, uint32_t row, double gpu_ns, double cpu_ns)
{
    if (strata->of_row[row])
        return;
    struct fips_stratum_sums *sums = sums_for(strata, 0, 0, row);
    sums->timed = observation(fips_frames_stood_for(1), 1, 1, gpu_ns);
    if (cpu_ns > 0)
        sums->cpu = (struct fips_rate){last_resort_weight, last_resort_weight * cpu_ns};
}

/* Empties the segment's list, and returns its first stratum. */
static uint32_t take_list(struct fips_strata *strata, unsigned segment)
{
    uint32_t first = strata->of_segment[segment];
    strata->of_segment[segment] = 0;
    for (int level = 0; level < FIPS_LEVELS; level++)
        strata->levels[segment][level] = (struct fips_level){0};
    return first;
}

void fips_strata_merge(struct fips_strata *strata, unsigned into, unsigned from)
{
    for (int level = 0; level < FIPS_LEVELS; level++)
        ADD_ALL(&strata->levels[into][level], &strata->levels[from][level]);
    for (uint32_t at = take_list(strata, from), next; at; at = next) {
        struct fips_stratum *stratum = &strata->all[at];
        uint32_t twin = find(strata, into, stratum->level, stratum->row);
        next = stratum->next_of_segment;
        if (twin) {
            ADD_ALL(&strata->all[twin].sums, &stratum->sums);
            release(strata, at);
        } else {
            enlist(strata, at, into);
        }
    }
}

static void fade(struct fips_stratum_sums *sums, double kept)
{
    sums->timed = reweighted(sums->timed, kept);
    sums->cpu = (struct fips_rate){sums->cpu.calls * kept, sums->cpu.ns * kept};
}

void fips_strata_restart(struct fips_strata *strata, unsigned segment, double kept)
{
    for (uint32_t at = take_list(strata, segment), next; at; at = next) {
        struct fips_stratum *stratum = &strata->all[at];
        struct fips_stratum_sums sums = {.timed = stratum->sums.timed, .cpu = stratum->sums.cpu};
        bool is_faded = sums.timed.weight < last_resort_weight;
        next = stratum->next_of_segment;
        /* A row in use keeps its rate however old, until there is a newer one. */
        if (kept <= 0 || (is_faded && stratum->sums.calls <= 0)) {
            release(strata, at);
            continue;
        }
        fade(&sums, is_faded && sums.timed.weight > 0 ? 1 : kept);
        stratum->sums = sums;
        enlist(strata, at, segment);
    }
}

void fips_strata_clear(struct fips_strata *strata)
{
    for (uint32_t at = 1; at <= strata->last; at++)
        strata->of_row[strata->all[at].row] = 0;
    for (size_t pool = 0; pool < FIPS_MAX_POOLS; pool++)
        if (strata->first_frames[pool])
            strata->first_frames[pool] = 0;
    memset(strata->all, 0, (strata->last + 1) * sizeof *strata->all);
    memset(strata, 0, offsetof(struct fips_strata, of_row));
}

void fips_strata_follow(struct fips_strata *part, const struct fips_strata *whole,
                        const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    part->is_part = true;
    for (size_t i = 0; i < frame->cell_count; i++) {
        uint32_t row = frame->cells[i].row, pool = fips_pool_of(&catalog->rows[row]);
        part->recent_shares[row] = whole->recent_shares[row];
        part->first_frames[pool] = whole->first_frames[pool];
    }
}

double fips_strata_usual_ns(const struct fips_strata *strata, unsigned segment, unsigned level,
                            uint32_t row)
{
    const struct fips_stratum_sums *sums = &strata->all[find(strata, segment, level, row)].sums;
    double frames = strata->levels[segment][level].frames;
    return sums->timed.calls > 0 && frames > 0
               ? sums->timed.y / sums->timed.calls * sums->calls / frames
               : 0;
}
