#include "analysis/leaves.h"

#include <stdlib.h>

#include "base/map.h"

/* A site that was timed only in a first use has no weight, but may be all that its row has. */
static const double last_resort_weight = 1e-9;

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

/* A row has a figure if the estimate covers at least half of its calls. */
static void find_what_is_known(struct fips_leaf *leaf, const struct fips_estimate *estimate,
                               uint32_t row)
{
    const struct fips_stratum *all = estimate->strata->all;
    double calls = 0, unknown_gpu_calls = 0, unknown_cpu_calls = 0;
    for (uint32_t at = estimate->strata->of_row[row]; at; at = all[at].next_of_row) {
        calls += all[at].sums.calls;
        unknown_gpu_calls += estimate->of_strata[at].unknown_gpu_calls;
        unknown_cpu_calls += estimate->of_strata[at].unknown_cpu_calls;
    }
    leaf->has_gpu = fips_op_traits[leaf->row->op] & FIPS_ON_GPU && unknown_gpu_calls <= calls / 2;
    leaf->has_cpu = unknown_cpu_calls <= calls / 2;
}

/* The share of the twin's estimate that falls to this stratum. A site has only what was measured at
 * it. */
static struct fips_leaf leaf_of(const struct fips_estimate *estimate,
                                const struct fips_stratum *stratum, unsigned segment)
{
    const struct fips_row *row = &estimate->catalog->rows[stratum->row];
    uint32_t base = row->base ? row->base : stratum->row;
    uint32_t twin = find_twin(estimate->strata, segment, stratum->level, base);
    const struct fips_stratum_sums *own = &stratum->sums, *all = &estimate->strata->all[twin].sums;
    const struct fips_stratum_estimate *whole = &estimate->of_strata[twin];
    struct fips_leaf leaf = {.row = row,
                             .calls = row->base ? own->timed_calls : own->calls,
                             .timed_calls = own->timed_calls,
                             .timed_frames = (uint64_t)own->timed_frames};
    find_what_is_known(&leaf, estimate, base);
    leaf.first_use_ns = whole->first_use_ns * ratio(own->first_gpu.ns, all->first_gpu.ns);
    if (leaf.has_gpu) {
        double untimed = row->base ? 0 : untimed_share(own, all),
               timed = ratio(own->gpu_ns - own->first_gpu.ns, all->gpu_ns - all->first_gpu.ns);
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

/* A site's share of what was measured at none. That is as uncertain as a count of the frames in
 * which the site was seen. */
static struct fips_leaf share_of_rest(const struct split *split, const struct fips_row *site,
                                      const struct fips_stratum_sums *sums)
{
    const struct fips_leaf *base = &split->leaf;
    struct amounts weights = weights_of(sums);
    double share = ratio(weights.gpu_ns, split->weights.gpu_ns),
           gpu_ns = FIPS_MAX(base->gpu_ns - split->placed.gpu_ns, 0) * share;
    return (struct fips_leaf){.row = site,
                              .calls = FIPS_MAX(base->calls - split->placed.calls, 0) *
                                       ratio(weights.calls, split->weights.calls),
                              .gpu_ns = gpu_ns,
                              .cpu_ns = FIPS_MAX(base->cpu_ns - split->placed.cpu_ns, 0) *
                                        ratio(weights.cpu_ns, split->weights.cpu_ns),
                              .variance =
                                  base->variance * share +
                                  gpu_ns * gpu_ns * (1 - share) / FIPS_MAX(sums->timed_frames, 1),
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
static void divide_among_sites(const struct fips_estimate *estimate, unsigned segment,
                               const struct fips_map *splits, struct fips_leaf *leaves)
{
    for (int pass = 0; pass < 2; pass++) {
        for (const struct fips_stratum *stratum = first_of(estimate->strata, segment); stratum;
             stratum = next_of(estimate->strata, stratum)) {
            const struct fips_row *row = &estimate->catalog->rows[stratum->row];
            struct split *split = row->base ? (void *)fips_map_get(splits, row->base) : NULL;
            if (!split || stratum->sums.timed_calls <= 0)
                continue;
            if (!pass) {
                add_amounts(&split->weights, weights_of(&stratum->sums));
                continue;
            }
            struct fips_leaf rest = share_of_rest(split, row, &stratum->sums);
            if (rest.calls > 0)
                add_leaf(&leaves[stratum->row], &rest);
        }
    }
}

bool fips_leaves_add(const struct fips_estimate *estimate, const struct fips_strata *part,
                     unsigned own, unsigned segment, bool by_site, struct fips_leaf *leaves,
                     double *gpu_ns)
{
    struct fips_map splits = {0};
    for (int level = 1; level < FIPS_LEVELS; level++)
        *gpu_ns += part->levels[own][level].gpu_ns;
    for (const struct fips_stratum *stratum = first_of(part, own); stratum;
         stratum = next_of(part, stratum)) {
        uint32_t base = estimate->catalog->rows[stratum->row].base;
        if (stratum->sums.frames <= 0 || (base && (!by_site || stratum->sums.timed_calls <= 0)))
            continue;
        struct fips_leaf leaf = leaf_of(estimate, stratum, segment);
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
        divide_among_sites(estimate, segment, &splits, leaves);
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

/* The frames' own GPU time is known, and rates from other frames must not add to it. Returns what
 * is left unattributed. The HTML report does the same to a sum of bins. */
static double fit(struct fips_leaf *leaves, size_t count, double gpu_ns)
{
    double rows_ns = 0;
    for (size_t i = 0; i < count; i++)
        rows_ns += leaves[i].gpu_ns;
    for (size_t i = 0; rows_ns > gpu_ns && i < count; i++)
        leaves[i].gpu_ns *= gpu_ns / rows_ns;
    return gpu_ns - rows_ns >= 1 ? gpu_ns - rows_ns : 0; /* less is only rounding */
}

struct fips_leaf *fips_leaves_build(const struct fips_source *source, bool by_site, size_t *count,
                                    double *unattributed_ns)
{
    const struct fips_totals *whole = source->whole ? source->whole : source->totals;
    struct fips_leaf *leaves = calloc(source->catalog->last_row + 1, sizeof *leaves);
    struct fips_estimate estimate;
    bool succeeded = fips_estimate_init(&estimate, &whole->strata, source->catalog) && leaves;
    double gpu_ns = 0;
    FIPS_EACH_SEGMENT (index, fips_source_segments(source))
        succeeded = succeeded && fips_leaves_add(&estimate, &source->totals->strata, index, index,
                                                 by_site, leaves, &gpu_ns);
    fips_estimate_free(&estimate);
    *count = 0;
    for (uint32_t id = 1; succeeded && id <= source->catalog->last_row; id++)
        if (leaves[id].row)
            leaves[(*count)++] = leaves[id];
    double left_ns = whole->sums.gpu_frames ? fit(leaves, *count, gpu_ns) : 0;
    if (unattributed_ns)
        *unattributed_ns = left_ns;
    if (succeeded)
        return leaves;
    free(leaves);
    return NULL;
}
