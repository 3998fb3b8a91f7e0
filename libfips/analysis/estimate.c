#include "analysis/estimate.h"

#include <stdlib.h>

#include "base/map.h"

enum {
    /* A row that lasts no longer, such as a numbered group's, is estimated from others like it. */
    BRIEF_FRAMES = 8,
    ANYWHERE = FIPS_MAX_SEGMENTS,
    ENOUGH_WHOLE_FRAMES = 3 /* to show that unattributed time is no row's */
};

/* A first use may stand for this many times its own calls, so that very short runs get figures. */
static const double first_use_reach = 4;
static const double least_compile_ns = 1e6;
/* A few samples can agree by luck, so one more is imagined that is off by this share. It is also
 * the error of a rate from other frames. test/unit/estimate.c checks the coverage that results. */
static const double prior_error = 0.5;

enum scope {
    OF_ROW,
    OF_BRIEF_ROWS,
    OF_POOL,
    SCOPE_COUNT
};

/* What the timed calls of some strata say. */
struct evidence {
    struct fips_moments timed;
    struct fips_rate cpu, first_gpu, first_cpu;
    double untimed_calls, unclocked_calls;
    double served_exposure; /* of the untimed calls that are estimated from it */
};

/* The untimed calls of one stratum. */
struct guess {
    const struct fips_stratum *stratum;
    struct evidence *evidence; /* NULL if its time is not a share of the frame */
    double ns, variance, observed_variance;
    bool is_borrowed, is_unknown;
};

struct estimator {
    const struct fips_catalog *catalog;
    struct fips_map evidence;
    bool failed;
};

static uint64_t key_of(const struct estimator *estimator, enum scope scope, uint32_t id,
                       unsigned segment, unsigned level)
{
    const struct fips_row *row = &estimator->catalog->rows[id];
    uint64_t subject = scope == OF_ROW ? id : fips_shader_identity(estimator->catalog, row);
    return fips_hash_word(fips_random(&subject), (uint64_t)scope << 16 | segment << 8 | level);
}

static struct evidence *evidence_of(const struct estimator *estimator, enum scope scope,
                                    uint32_t row, unsigned segment, unsigned level)
{
    return (void *)fips_map_get(&estimator->evidence,
                                key_of(estimator, scope, row, segment, level));
}

static void rate_add(struct fips_rate *sum, struct fips_rate more)
{
    sum->calls += more.calls;
    sum->ns += more.ns;
}

static void gather_into(struct estimator *estimator, const struct fips_stratum *stratum,
                        enum scope scope, unsigned segment, unsigned level)
{
    struct evidence *evidence =
        fips_map_object(&estimator->evidence,
                        key_of(estimator, scope, stratum->row, segment, level), sizeof *evidence);
    estimator->failed |= !evidence;
    if (!evidence)
        return;
    const struct fips_stratum_sums *sums = &stratum->sums;
    fips_moments_add(&evidence->timed, &sums->timed);
    rate_add(&evidence->cpu, sums->cpu);
    rate_add(&evidence->first_gpu, sums->first_gpu);
    rate_add(&evidence->first_cpu, sums->first_cpu);
    evidence->untimed_calls += sums->calls - sums->timed_calls;
    evidence->unclocked_calls += sums->calls - sums->clocked_calls;
}

static void gather(struct estimator *estimator, const struct fips_stratum *stratum)
{
    const struct fips_stratum_sums *sums = &stratum->sums;
    gather_into(estimator, stratum, OF_POOL, ANYWHERE, 0);
    if (sums->timed.weight > 0 || sums->cpu.calls > 0)
        gather_into(estimator, stratum, OF_ROW, ANYWHERE, 0);
    for (int scope = 0; sums->timed.weight > 0 && scope < SCOPE_COUNT; scope++)
        if (scope != OF_BRIEF_ROWS || sums->frames <= BRIEF_FRAMES)
            gather_into(estimator, stratum, scope, stratum->segment, stratum->level);
}

/* The narrowest scope that has timed calls. */
static struct evidence *best_evidence(const struct estimator *estimator, uint32_t row,
                                      enum scope widest, unsigned segment, unsigned level)
{
    for (int scope = 0; scope <= (int)widest; scope++) {
        struct evidence *evidence = evidence_of(estimator, scope, row, segment, level);
        if (evidence && evidence->timed.x > 0)
            return evidence;
    }
    return NULL;
}

/* Frames near a level's edge fall on either side of it, so the next levels are nearly as good. A
 * row's own share there is better than its pool's here: one shader may serve unlike passes. */
static struct evidence *share_evidence(const struct estimator *estimator,
                                       const struct fips_stratum *stratum, bool *is_borrowed)
{
    static const int steps[] = {0, -1, 1};
    for (enum scope widest = OF_ROW; widest <= OF_POOL; widest += OF_POOL) {
        for (size_t i = 0; i < (stratum->level ? FIPS_COUNT(steps) : 1); i++) {
            unsigned level = (unsigned)(stratum->level + steps[i]);
            struct evidence *evidence = level || !i ? best_evidence(estimator, stratum->row, widest,
                                                                    stratum->segment, level)
                                                    : NULL;
            *is_borrowed = i > 0;
            if (evidence)
                return evidence;
        }
    }
    return NULL;
}

static struct guess guess_for(const struct estimator *estimator, const struct fips_stratum *stratum)
{
    struct guess guess = {.stratum = stratum};
    double calls = stratum->sums.calls - stratum->sums.timed_calls;
    if (calls <= 0)
        return guess;
    if ((guess.evidence = share_evidence(estimator, stratum, &guess.is_borrowed))) {
        guess.ns =
            stratum->sums.untimed_exposure * guess.evidence->timed.y / guess.evidence->timed.x;
        guess.evidence->served_exposure += stratum->sums.untimed_exposure;
        return guess;
    }
    const struct evidence *any = best_evidence(estimator, stratum->row, OF_POOL, ANYWHERE, 0),
                          *pool = evidence_of(estimator, OF_POOL, stratum->row, ANYWHERE, 0);
    guess.is_borrowed = true;
    if (any)
        guess.ns = calls * any->timed.y / any->timed.calls;
    else if (pool->first_gpu.calls > 0 &&
             (pool->untimed_calls <= first_use_reach * pool->first_gpu.calls ||
              stratum->sums.frames <= 1))
        guess.ns = calls * pool->first_gpu.ns / pool->first_gpu.calls;
    else
        guess.is_unknown = true;
    return guess;
}

/* The variance of a ratio estimate, for all calls that rest on one piece of evidence, is shared out
 * among their strata: they err together. */
static void find_variance(struct guess *guess)
{
    if (guess->is_borrowed)
        guess->variance = prior_error * prior_error * guess->ns * guess->ns;
    if (!guess->evidence)
        return;
    const struct fips_moments *m = &guess->evidence->timed;
    double exposure = guess->evidence->served_exposure, share = m->y / m->x;
    double samples = m->weight * m->weight / m->weight_squares; /* Kish's effective number */
    double scatter = FIPS_MAX(m->yy - 2 * share * m->xy + share * share * m->xx, 0) / (m->x * m->x);
    double prior = prior_error * prior_error * share * share / (samples * samples);
    /* The untimed frames have their own luck too, which matters where they are few. */
    double untimed_frames = FIPS_MAX(exposure * m->weight / m->x, 1);
    double factor =
        exposure * guess->stratum->sums.untimed_exposure * (1 + samples / untimed_frames);
    guess->observed_variance = scatter * factor;
    /* Stands in for Student's t, and for a long tail that few samples tend to miss. */
    guess->variance += (scatter + prior) * factor * (1 + 4 / samples);
}

/* Under the serial method, what a first frame spends in its draws far beyond later frames is the
 * driver compiling. */
static double compile_ns(const struct fips_stratum_sums *sums, const struct evidence *pool)
{
    if (pool->cpu.calls <= 0)
        return 0;
    double usual_ns = sums->first_cpu.calls * pool->cpu.ns / pool->cpu.calls;
    double excess_ns = sums->first_shader_cpu_ns - usual_ns;
    return excess_ns > FIPS_MAX(usual_ns / 2, least_compile_ns)
               ? FIPS_MIN(excess_ns, sums->first_gpu.ns)
               : 0;
}

/* How the rows of one level are made to agree with its whole GPU time. */
struct balance {
    double measured_ns, guessed_ns, variance;
    double measured_scale, guessed_scale, unattributed_ns;
};

static void strike(struct balance *balance, const struct fips_level *level, bool is_known)
{
    double rows_ns = balance->measured_ns + balance->guessed_ns, left_ns = level->gpu_ns - rows_ns;
    balance->measured_scale = balance->guessed_scale = 1;
    if (!is_known || level->frames <= 0)
        return;
    if (left_ns < 0) {
        /* Spans that overlap, or were timed apart, add up to more than their frame. */
        balance->measured_scale = balance->guessed_scale = level->gpu_ns / rows_ns;
        return;
    }
    /* A gap that sampling can explain belongs to the rows. */
    double explained_ns = FIPS_MIN(left_ns, 2 * __builtin_sqrt(balance->variance));
    if (balance->guessed_ns > 0)
        balance->guessed_scale += explained_ns / balance->guessed_ns;
    balance->unattributed_ns = left_ns - explained_ns;
}

static void add_cpu_time(struct fips_stratum_estimate *result, const struct estimator *estimator,
                         const struct fips_stratum *stratum)
{
    const struct fips_stratum_sums *sums = &stratum->sums;
    const struct evidence *own = evidence_of(estimator, OF_ROW, stratum->row, ANYWHERE, 0),
                          *pool = evidence_of(estimator, OF_POOL, stratum->row, ANYWHERE, 0);
    struct fips_rate rate = sums->cpu.calls > 0         ? sums->cpu
                            : own && own->cpu.calls > 0 ? own->cpu
                                                        : pool->cpu;
    if (rate.calls <= 0 && pool->unclocked_calls <= first_use_reach * pool->first_cpu.calls)
        rate = pool->first_cpu;
    double calls = FIPS_MAX(sums->calls - sums->clocked_calls, 0);
    result->cpu_ns = sums->cpu_ns;
    if (rate.calls > 0)
        result->cpu_ns += calls * rate.ns / rate.calls;
    else
        result->unknown_cpu_calls += calls;
}

static void add_gpu_time(struct fips_stratum_estimate *result, const struct estimator *estimator,
                         const struct guess *guess, const struct balance *balance,
                         const struct fips_level *level)
{
    const struct fips_stratum_sums *sums = &guess->stratum->sums;
    double first_use_ns =
        sums->first_gpu.ns -
        compile_ns(sums, evidence_of(estimator, OF_POOL, guess->stratum->row, ANYWHERE, 0));
    result->first_use_ns += first_use_ns;
    result->gpu_ns += first_use_ns + (sums->gpu_ns - sums->first_gpu.ns) * balance->measured_scale +
                      guess->ns * balance->guessed_scale;
    result->guessed_ns += guess->ns * balance->guessed_scale;
    result->variance += guess->variance;
    if (sums->calls > sums->timed_calls &&
        (guess->is_borrowed || level->whole_frames < ENOUGH_WHOLE_FRAMES))
        result->unseen_ns += balance->unattributed_ns;
    /* A level that was never timed has twice the time of the one below, and any row may have added
     * it. */
    if (guess->is_borrowed && guess->evidence && level->whole_frames <= 0)
        result->unseen_ns += level->gpu_ns / 2;
    if (guess->is_unknown)
        result->unknown_gpu_calls += sums->calls - sums->timed_calls;
}

static void share_out(struct fips_estimate *estimate, const struct estimator *estimator,
                      struct guess *guesses, size_t count, struct balance (*balances)[FIPS_LEVELS])
{
    const struct fips_strata *strata = estimate->strata;
    for (struct guess *guess = guesses; guess < guesses + count; guess++) {
        const struct fips_stratum *stratum = guess->stratum;
        struct balance *balance = &balances[stratum->segment][stratum->level];
        find_variance(guess);
        balance->measured_ns += stratum->sums.gpu_ns - stratum->sums.first_gpu.ns;
        balance->guessed_ns += guess->ns;
        balance->variance += guess->observed_variance;
    }
    for (const struct guess *guess = guesses; guess < guesses + count; guess++) {
        const struct fips_stratum *stratum = guess->stratum;
        const struct fips_level *level = &strata->levels[stratum->segment][stratum->level];
        struct balance balance = balances[stratum->segment][stratum->level];
        strike(&balance, level, stratum->level > 0);
        add_gpu_time(&estimate->of_strata[stratum - strata->all], estimator, guess, &balance,
                     level);
    }
}

bool fips_estimate_init(struct fips_estimate *estimate, const struct fips_strata *strata,
                        const struct fips_catalog *catalog)
{
    const struct fips_stratum *first = strata->all + 1, *end = first + strata->last;
    struct estimator estimator = {.catalog = catalog};
    for (const struct fips_stratum *stratum = first; stratum < end; stratum++)
        if (stratum->row && !catalog->rows[stratum->row].base)
            gather(&estimator, stratum);

    *estimate = (struct fips_estimate){catalog, strata,
                                       calloc(strata->last + 1, sizeof *estimate->of_strata)};
    struct guess *guesses = malloc((strata->last + 1) * sizeof *guesses);
    struct balance(*balances)[FIPS_LEVELS] = calloc(FIPS_MAX_SEGMENTS, sizeof *balances);
    bool succeeded = estimate->of_strata && guesses && balances && !estimator.failed;
    size_t count = 0;
    for (const struct fips_stratum *stratum = first; succeeded && stratum < end; stratum++) {
        const struct fips_row *row = &catalog->rows[stratum->row];
        if (!stratum->row || stratum->sums.frames <= 0 || row->base)
            continue;
        add_cpu_time(&estimate->of_strata[stratum - strata->all], &estimator, stratum);
        if (fips_row_is_gpu_work(row))
            guesses[count++] = guess_for(&estimator, stratum);
    }
    if (succeeded)
        share_out(estimate, &estimator, guesses, count, balances);
    fips_map_clear(&estimator.evidence, free);
    free(guesses);
    free(balances);
    return succeeded;
}

void fips_estimate_free(struct fips_estimate *estimate)
{
    free(estimate->of_strata);
}

void fips_estimate_rates(const struct fips_strata *strata, uint32_t row, struct fips_rate *gpu,
                         struct fips_rate *cpu)
{
    *gpu = *cpu = (struct fips_rate){0};
    for (uint32_t at = strata->of_row[row]; at; at = strata->all[at].next_of_row) {
        const struct fips_stratum_sums *sums = &strata->all[at].sums;
        rate_add(gpu, (struct fips_rate){sums->timed.calls, sums->timed.y});
        rate_add(cpu, sums->cpu);
    }
}
