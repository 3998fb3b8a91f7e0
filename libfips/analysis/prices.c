#include "analysis/prices.h"

#include <stdlib.h>

#include "analysis/estimate.h"
#include "base/map.h"

/* A site that was timed only in a first use has no weight, but may be all that its row has. */
static const double last_resort_weight = 1e-9;

struct fips_prices {
    const struct fips_catalog *catalog;
    const struct fips_strata *strata;
    struct fips_estimates of_strata;
    struct fips_leaf *rows; /* by id: whether the whole run has figures for them */
};

/* What is divided among the sites of a row. */
struct amounts {
    double calls, gpu_ns, cpu_ns;
};

/* One row in one segment of the part. */
struct split {
    struct fips_leaf leaf;
    struct amounts placed;  /* was measured at some site */
    struct amounts weights; /* of its sites, over the run's whole segment */
};

struct fips_prices *fips_prices_create(const struct fips_catalog *catalog,
                                       const struct fips_totals *whole)
{
    struct fips_prices *prices = malloc(sizeof *prices);
    if (!prices)
        return NULL;
    *prices = (struct fips_prices){catalog, &whole->strata,
                                   .rows = calloc(catalog->last_row + 1, sizeof *prices->rows)};
    size_t count;
    struct fips_leaf *leaves =
        fips_leaves_build(&(struct fips_source){catalog, whole}, false, &count, NULL);
    if (leaves && prices->rows &&
        fips_estimate_strata(&prices->of_strata, &whole->strata, catalog)) {
        for (size_t i = 0; i < count; i++)
            prices->rows[leaves[i].row - catalog->rows] = leaves[i];
    } else {
        fips_prices_destroy(prices);
        prices = NULL;
    }
    free(leaves);
    return prices;
}

void fips_prices_destroy(struct fips_prices *prices)
{
    if (!prices)
        return;
    free(prices->of_strata.rows);
    free(prices->rows);
    free(prices);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

/* The run's stratum. With a full table, that is the one which took its calls (strata.c). */
static uint32_t find_twin(const struct fips_strata *strata, unsigned segment, unsigned level,
                          uint32_t row)
{
    uint32_t at = strata->of_row[row];
    while (at && (strata->all[at].segment != segment || strata->all[at].level != level))
        at = strata->all[at].next_of_row;
    return at ? at : strata->of_row[row];
}

static double untimed_share(const struct fips_stratum_sums *own,
                            const struct fips_stratum_sums *all)
{
    double usual = ratio(all->timed.y, all->timed.x);
    return all->local_ns > 0 ? ratio(own->local_ns + usual * own->early_exposure,
                                     all->local_ns + usual * all->early_exposure)
                             : ratio(own->untimed_exposure, all->untimed_exposure);
}

/* The share of the twin's estimate that falls to this stratum. A site has only what was measured at
 * it. */
static struct fips_leaf price(const struct fips_prices *prices, const struct fips_stratum *stratum,
                              unsigned segment)
{
    const struct fips_row *row = &prices->catalog->rows[stratum->row];
    uint32_t base = row->base ? row->base : stratum->row;
    uint32_t twin = find_twin(prices->strata, segment, stratum->level, base);
    const struct fips_stratum_sums *own = &stratum->sums, *all = &prices->strata->all[twin].sums;
    const struct fips_estimate *whole = &prices->of_strata.rows[twin];
    struct fips_leaf leaf = {.row = row,
                             .calls = row->base ? own->timed_calls : own->calls,
                             .timed_calls = own->timed_calls,
                             .timed_frames = (uint64_t)own->timed_frames,
                             .has_gpu = prices->rows[base].has_gpu,
                             .has_cpu = prices->rows[base].has_cpu};
    if (leaf.has_gpu) {
        double untimed = row->base ? 0 : untimed_share(own, all),
               timed = ratio(own->gpu_ns - own->first_gpu.ns, all->gpu_ns - all->first_gpu.ns);
        leaf.first_use_ns = whole->first_use_ns * ratio(own->first_gpu.ns, all->first_gpu.ns);
        leaf.gpu_ns = leaf.first_use_ns + untimed * whole->guessed_ns +
                      timed * FIPS_MAX(whole->gpu_ns - whole->first_use_ns - whole->guessed_ns, 0);
        /* Not by the square: the fewer the frames, the more their own luck counts. */
        leaf.variance = untimed * whole->variance;
        leaf.unseen_ns = untimed * whole->unseen_ns;
    }
    if (leaf.has_cpu) {
        double unclocked = row->base ? 0 : FIPS_MAX(own->calls - own->clocked_calls, 0);
        leaf.cpu_ns = own->cpu_ns + (whole->cpu_ns - all->cpu_ns) *
                                        ratio(unclocked, all->calls - all->clocked_calls);
    }
    return leaf;
}

static void add_leaf(struct fips_leaf *sum, const struct fips_leaf *more)
{
    sum->row = more->row;
    sum->has_gpu = more->has_gpu;
    sum->has_cpu = more->has_cpu;
    sum->calls += more->calls;
    sum->timed_calls += more->timed_calls;
    sum->timed_frames += more->timed_frames;
    sum->gpu_ns += more->gpu_ns;
    sum->cpu_ns += more->cpu_ns;
    sum->first_use_ns += more->first_use_ns;
    sum->variance += more->variance;
    sum->unseen_ns += more->unseen_ns;
}

static void add_amounts(struct amounts *sum, struct amounts more)
{
    sum->calls += more.calls;
    sum->gpu_ns += more.gpu_ns;
    sum->cpu_ns += more.cpu_ns;
}

static struct amounts weights_of(const struct fips_stratum_sums *sums)
{
    double least = last_resort_weight * sums->timed_calls;
    return (struct amounts){sums->timed.calls + least, sums->timed.y + least, sums->cpu.ns + least};
}

/* A site's share of what was measured at none. */
static struct fips_leaf share_of_rest(const struct split *split, const struct fips_row *site,
                                      struct amounts weights)
{
    const struct fips_leaf *base = &split->leaf;
    double share = ratio(weights.gpu_ns, split->weights.gpu_ns);
    return (struct fips_leaf){.row = site,
                              .calls = FIPS_MAX(base->calls - split->placed.calls, 0) *
                                       ratio(weights.calls, split->weights.calls),
                              .gpu_ns = FIPS_MAX(base->gpu_ns - split->placed.gpu_ns, 0) * share,
                              .cpu_ns = FIPS_MAX(base->cpu_ns - split->placed.cpu_ns, 0) *
                                        ratio(weights.cpu_ns, split->weights.cpu_ns),
                              .variance = base->variance * share,
                              .unseen_ns = base->unseen_ns * share,
                              .has_gpu = base->has_gpu,
                              .has_cpu = base->has_cpu};
}

static const struct fips_stratum *first_of(const struct fips_strata *strata, unsigned segment)
{
    return strata->of_segment[segment] ? &strata->all[strata->of_segment[segment]] : NULL;
}

static const struct fips_stratum *next_of(const struct fips_strata *strata,
                                          const struct fips_stratum *stratum)
{
    return stratum->next_of_segment ? &strata->all[stratum->next_of_segment] : NULL;
}

/* Sites are seen in timed frames only, so the run's segment says how the other calls divide. */
static void divide_among_sites(const struct fips_prices *prices, unsigned segment,
                               const struct fips_map *splits, struct fips_leaf *leaves)
{
    for (int pass = 0; pass < 2; pass++) {
        for (const struct fips_stratum *stratum = first_of(prices->strata, segment); stratum;
             stratum = next_of(prices->strata, stratum)) {
            const struct fips_row *row = &prices->catalog->rows[stratum->row];
            struct split *split = row->base ? (void *)fips_map_get(splits, row->base) : NULL;
            if (!split || stratum->sums.timed_calls <= 0)
                continue;
            if (!pass) {
                add_amounts(&split->weights, weights_of(&stratum->sums));
                continue;
            }
            struct fips_leaf rest = share_of_rest(split, row, weights_of(&stratum->sums));
            if (rest.calls > 0)
                add_leaf(&leaves[stratum->row], &rest);
        }
    }
}

bool fips_prices_apply(const struct fips_prices *prices, const struct fips_strata *part,
                       unsigned own, unsigned segment, bool by_site, struct fips_leaf *leaves,
                       double *gpu_ns)
{
    struct fips_map splits = {0};
    for (int level = 1; level < FIPS_LEVELS; level++)
        *gpu_ns += part->levels[own][level].gpu_ns;
    for (const struct fips_stratum *stratum = first_of(part, own); stratum;
         stratum = next_of(part, stratum)) {
        uint32_t base = prices->catalog->rows[stratum->row].base;
        if (stratum->sums.frames <= 0 || (base && (!by_site || stratum->sums.timed_calls <= 0)))
            continue;
        struct fips_leaf leaf = price(prices, stratum, segment);
        struct split *split = fips_map_object(&splits, base ? base : stratum->row, sizeof *split);
        if (!split) {
            fips_map_clear(&splits, free);
            return false;
        }
        add_leaf(base ? &leaves[stratum->row] : &split->leaf, &leaf);
        if (base)
            add_amounts(&split->placed, (struct amounts){leaf.calls, leaf.gpu_ns, leaf.cpu_ns});
        else
            *gpu_ns += stratum->level ? leaf.first_use_ns : leaf.gpu_ns;
    }
    if (by_site)
        divide_among_sites(prices, segment, &splits, leaves);
    for (const struct fips_stratum *stratum = first_of(part, own); stratum;
         stratum = next_of(part, stratum)) {
        struct split *split = (void *)fips_map_get(&splits, stratum->row);
        if (split && split->leaf.row && split->weights.calls <= 0) {
            add_leaf(&leaves[stratum->row], &split->leaf);
            split->leaf.row = NULL;
        }
    }
    fips_map_clear(&splits, free);
    return true;
}

/* The frames' own GPU time is known, and prices from other frames must not add to it. Returns what
 * is left unattributed. The HTML report does the same to a sum of bins. */
static double fit(struct fips_leaf *leaves, size_t count, double gpu_ns)
{
    double rows_ns = 0;
    for (size_t i = 0; i < count; i++)
        rows_ns += leaves[i].gpu_ns;
    for (size_t i = 0; rows_ns > gpu_ns && i < count; i++)
        leaves[i].gpu_ns *= gpu_ns / rows_ns;
    return FIPS_MAX(gpu_ns - rows_ns, 0);
}

struct fips_leaf *fips_prices_leaves(const struct fips_source *source, bool by_site, size_t *count,
                                     double *unattributed_ns)
{
    struct fips_prices *prices = fips_prices_create(source->catalog, source->whole);
    struct fips_leaf *leaves = calloc(source->catalog->last_row + 1, sizeof *leaves);
    bool succeeded = prices && leaves;
    double gpu_ns = 0;
    FIPS_EACH_SEGMENT (index, fips_source_segments(source))
        succeeded = succeeded && fips_prices_apply(prices, &source->totals->strata, index, index,
                                                   by_site, leaves, &gpu_ns);
    fips_prices_destroy(prices);
    *count = 0;
    for (uint32_t id = 1; succeeded && id <= source->catalog->last_row; id++)
        if (leaves[id].row)
            leaves[(*count)++] = leaves[id];
    double left_ns = source->whole->sums.gpu_frames ? fit(leaves, *count, gpu_ns) : 0;
    if (unattributed_ns)
        *unattributed_ns = left_ns;
    if (succeeded)
        return leaves;
    free(leaves);
    return NULL;
}
