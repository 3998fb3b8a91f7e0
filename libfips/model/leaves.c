#include "model/leaves.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"

enum {
    ENOUGH_TIMED_FRAMES = 5
};

/* What the site rows of one base row add up to. */
struct site_sums {
    struct fips_leaf base;
    struct fips_rate measured, weighted;
    double cpu_ns, weighted_cpu_ns;
};

static uint64_t op_key(const struct fips_row *row)
{
    return (uint64_t)row->shader << 8 | row->op;
}

/* The time per call of each op and shader, over all its groups and passes. */
static bool sum_rates(const struct fips_source *source, struct fips_map *rates)
{
    for (size_t i = 0; i < source->totals->used_count; i++) {
        uint32_t id = source->totals->used[i];
        const struct fips_row *row = &source->catalog->rows[id];
        struct fips_estimated result = fips_estimate_result(&source->totals->rows[id]);
        if (row->site || result.rate.calls <= 0)
            continue;
        struct fips_rate *rate = fips_map_object(rates, op_key(row), sizeof *rate);
        if (!rate)
            return false;
        rate->calls += result.calls;
        rate->ns += result.gpu_ns;
    }
    return true;
}

static struct fips_leaf leaf_of(const struct fips_source *source, uint32_t id,
                                const struct fips_map *rates)
{
    const struct fips_row *row = &source->catalog->rows[id];
    const struct fips_estimate *estimate = &source->totals->rows[id];
    struct fips_estimated result = fips_estimate_result(estimate);
    const struct fips_rate *sibling = (void *)fips_map_get(rates, op_key(row));
    if (result.unpriced_calls > 0 && sibling && sibling->calls > 0) {
        result.gpu_ns += result.unpriced_calls * sibling->ns / sibling->calls;
        result.unpriced_calls = 0;
    }
    struct fips_leaf leaf = {
        .row = row,
        .calls = result.calls,
        .timed_frames = estimate->timed_frames,
        .has_gpu =
            fips_op_traits[row->op] & FIPS_ON_GPU && result.unpriced_calls <= result.calls / 2,
        .has_cpu = result.uncosted_calls <= result.calls / 2,
    };
    leaf.gpu_ns = leaf.has_gpu ? result.gpu_ns : 0;
    leaf.first_use_ns = leaf.has_gpu ? result.first_use_ns : 0;
    leaf.cpu_ns = leaf.has_cpu ? result.cpu_ns : 0;
    bool sampled = (double)estimate->timed_calls < 0.9 * result.calls;
    leaf.rough = sampled && (estimate->timed_frames < ENOUGH_TIMED_FRAMES ||
                             result.guessed_calls > result.calls / 10);
    return leaf;
}

static bool sum_sites(const struct fips_source *source, const struct fips_map *rates,
                      struct fips_map *sums)
{
    for (size_t i = 0; i < source->totals->used_count; i++) {
        uint32_t id = source->totals->used[i], base = source->catalog->rows[id].base;
        const struct fips_estimate *estimate = &source->totals->rows[id];
        if (!base || !estimate->timed_calls)
            continue;
        struct site_sums *sum = fips_map_object(sums, base, sizeof *sum);
        if (!sum)
            return false;
        struct fips_rate weighted = fips_estimate_result(estimate).rate;
        sum->base = leaf_of(source, base, rates);
        sum->measured.calls += (double)estimate->timed_calls;
        sum->measured.ns += (double)estimate->gpu_ns;
        sum->weighted.calls += weighted.calls;
        sum->weighted.ns += weighted.ns;
        sum->cpu_ns += (double)estimate->cpu_ns;
        sum->weighted_cpu_ns += estimate->cpu_rate.ns;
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

static struct fips_leaf site_leaf_of(const struct fips_source *source, uint32_t id,
                                     const struct site_sums *sum)
{
    const struct fips_estimate *estimate = &source->totals->rows[id];
    struct fips_estimated result = fips_estimate_result(estimate);
    struct fips_leaf leaf = sum->base;
    leaf.row = &source->catalog->rows[id];
    leaf.timed_frames = estimate->timed_frames;
    leaf.first_use_ns = result.first_use_ns;
    leaf.gpu_ns = share_out(leaf.gpu_ns, (double)estimate->gpu_ns, sum->measured.ns, result.rate.ns,
                            sum->weighted.ns);
    leaf.calls = share_out(leaf.calls, (double)estimate->timed_calls, sum->measured.calls,
                           result.rate.calls, sum->weighted.calls);
    leaf.has_cpu &= estimate->clocked_calls > 0;
    leaf.cpu_ns = share_out(leaf.cpu_ns, (double)estimate->cpu_ns, sum->cpu_ns,
                            estimate->cpu_rate.ns, sum->weighted_cpu_ns);
    return leaf;
}

struct fips_leaf *fips_leaves_build(const struct fips_source *source, bool by_site, size_t *count)
{
    struct fips_map rates = {0}, sums = {0};
    struct fips_leaf *leaves = NULL;
    *count = 0;
    if (sum_rates(source, &rates) && (!by_site || sum_sites(source, &rates, &sums)))
        leaves = malloc((source->totals->used_count + 1) * sizeof *leaves);
    for (size_t i = 0; leaves && i < source->totals->used_count; i++) {
        uint32_t id = source->totals->used[i], base = source->catalog->rows[id].base;
        const struct site_sums *sum = (void *)fips_map_get(&sums, base ? base : id);
        if (!base && !sum)
            leaves[(*count)++] = leaf_of(source, id, &rates);
        else if (base && sum && source->totals->rows[id].timed_calls)
            leaves[(*count)++] = site_leaf_of(source, id, sum);
    }
    fips_map_clear(&rates, free);
    fips_map_clear(&sums, free);
    return leaves;
}
