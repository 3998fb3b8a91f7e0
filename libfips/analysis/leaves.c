#include "analysis/leaves.h"

#include <stdlib.h>

#include "analysis/estimate.h"
#include "analysis/prices.h"
#include "base/map.h"

static struct fips_leaf leaf_of(const struct fips_row *row, const struct fips_estimate *estimate)
{
    struct fips_leaf leaf = {
        .row = row,
        .calls = estimate->calls,
        .timed_calls = estimate->timed_calls,
        .timed_frames = (uint64_t)estimate->timed_frames,
        .gpu_rate = estimate->gpu_rate,
        .cpu_rate = estimate->cpu_rate,
        .has_gpu = fips_op_traits[row->op] & FIPS_ON_GPU &&
                   estimate->unpriced_calls <= estimate->calls / 2,
        .has_cpu = estimate->uncosted_calls <= estimate->calls / 2,
    };
    if (leaf.has_gpu) {
        leaf.gpu_ns = estimate->gpu_ns;
        leaf.first_use_ns = estimate->first_use_ns;
        leaf.variance = estimate->variance;
        leaf.unseen_ns = estimate->unseen_ns;
    }
    leaf.cpu_ns = leaf.has_cpu ? estimate->cpu_ns : 0;
    return leaf;
}

/* For each base row, what its sites add up to. */
static bool sum_sites(const struct fips_catalog *catalog, const struct fips_estimate *rows,
                      struct fips_map *sums)
{
    for (uint32_t id = 1; id <= catalog->last_row; id++) {
        const struct fips_estimate *site = &rows[id];
        if (!catalog->rows[id].base || site->timed_calls <= 0)
            continue;
        struct fips_estimate *sum = fips_map_object(sums, catalog->rows[id].base, sizeof *sum);
        if (!sum)
            return false;
        sum->timed_calls += site->timed_calls;
        sum->measured_gpu_ns += site->measured_gpu_ns;
        sum->measured_cpu_ns += site->measured_cpu_ns;
        sum->gpu_rate.calls += site->gpu_rate.calls;
        sum->gpu_rate.ns += site->gpu_rate.ns;
        sum->cpu_rate.ns += site->cpu_rate.ns;
    }
    return true;
}

/* A site keeps what was measured at it, and shares the rest of its base row by weight. */
static double share_out(double whole, double measured, double all_measured, double weighted,
                        double all_weighted)
{
    if (all_weighted > 0 && whole >= all_measured)
        return measured + (whole - all_measured) * weighted / all_weighted;
    return all_measured > 0 ? whole * measured / all_measured : 0;
}

static struct fips_leaf site_leaf_of(const struct fips_row *row, const struct fips_estimate *site,
                                     const struct fips_estimate *base,
                                     const struct fips_estimate *sum)
{
    struct fips_leaf leaf = leaf_of(row, base);
    leaf.gpu_ns = share_out(leaf.gpu_ns, site->measured_gpu_ns, sum->measured_gpu_ns,
                            site->gpu_rate.ns, sum->gpu_rate.ns);
    leaf.calls = share_out(leaf.calls, site->timed_calls, sum->timed_calls, site->gpu_rate.calls,
                           sum->gpu_rate.calls);
    leaf.has_cpu &= site->clocked_calls > 0;
    leaf.cpu_ns = share_out(leaf.cpu_ns, site->measured_cpu_ns, sum->measured_cpu_ns,
                            site->cpu_rate.ns, sum->cpu_rate.ns);
    leaf.timed_calls = site->timed_calls;
    leaf.timed_frames = (uint64_t)site->timed_frames;
    leaf.gpu_rate = site->gpu_rate;
    leaf.cpu_rate = site->cpu_rate;

    /* How the untimed calls divide among the sites is as uncertain as a count of that many frames.
     */
    double share = base->gpu_ns > 0 ? leaf.gpu_ns / base->gpu_ns : 0;
    double guessed_ns = FIPS_MAX(leaf.gpu_ns - site->measured_gpu_ns, 0);
    leaf.first_use_ns *= share;
    leaf.variance = leaf.variance * share + guessed_ns * guessed_ns * FIPS_MAX(1 - share, 0) /
                                                FIPS_MAX(site->timed_frames, 1);
    return leaf;
}

struct fips_leaf *fips_leaves_build(const struct fips_source *source, bool by_site, size_t *count,
                                    double *unattributed_ns)
{
    if (source->whole)
        return fips_prices_leaves(source, by_site, count, unattributed_ns);
    const struct fips_catalog *catalog = source->catalog;
    struct fips_estimates estimates;
    struct fips_map sums = {0};
    struct fips_leaf *leaves = NULL;
    *count = 0;
    if (fips_estimate(&estimates, &source->totals->strata, catalog, fips_source_segments(source)) &&
        (!by_site || sum_sites(catalog, estimates.rows, &sums)))
        leaves =
            malloc((FIPS_MIN(source->totals->strata.last, catalog->last_row) + 1) * sizeof *leaves);
    for (uint32_t id = 1; leaves && id <= catalog->last_row; id++) {
        const struct fips_row *row = &catalog->rows[id];
        const struct fips_estimate *own = &estimates.rows[id],
                                   *sum = (void *)fips_map_get(&sums, row->base ? row->base : id);
        if (own->is_used && !row->base && !sum)
            leaves[(*count)++] = leaf_of(row, own);
        else if (row->base && sum && own->timed_calls > 0)
            leaves[(*count)++] = site_leaf_of(row, own, &estimates.rows[row->base], sum);
    }
    /* What little was measured of a row that gets no figure is still part of its frames. */
    for (size_t i = 0; i < *count; i++)
        if (!leaves[i].has_gpu && !leaves[i].row->base && source->totals->sums.gpu_frames)
            estimates.unattributed_ns += estimates.rows[leaves[i].row - catalog->rows].gpu_ns;
    if (unattributed_ns)
        *unattributed_ns = estimates.unattributed_ns;
    fips_map_clear(&sums, free);
    free(estimates.rows);
    return leaves;
}
