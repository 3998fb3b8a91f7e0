#include "analysis/cpu_totals.h"

#include <string.h>

enum {
    SPARE_SUMS = FIPS_MAX_CPU_SUMS / 8 /* kept for GL functions, regions and stack 0 */
};

_Static_assert((int)FIPS_MAX_NAMES <= (int)FIPS_MAX_STACKS, "both index `of_id`");

static struct fips_cpu_sum *find(struct fips_cpu_totals *totals, unsigned segment,
                                 const struct fips_cpu_cell *cell, uint32_t id)
{
    for (uint32_t at = totals->of_id[id]; at; at = totals->all[at].next) {
        struct fips_cpu_sum *sum = &totals->all[at];
        if (sum->segment == segment && sum->cell.kind == cell->kind &&
            sum->cell.thread == cell->thread)
            return sum;
    }
    return NULL;
}

static void add(struct fips_cpu_totals *totals, unsigned segment, const struct fips_cpu_cell *cell,
                uint32_t id)
{
    struct fips_cpu_sum *sum = find(totals, segment, cell, id);
    if (!sum && totals->last + 1 < FIPS_MAX_CPU_SUMS) {
        sum = &totals->all[++totals->last];
        *sum = (struct fips_cpu_sum){{cell->kind, id, cell->thread}, segment, totals->of_id[id]};
        totals->of_id[id] = totals->last;
    }
    if (sum)
        fips_cpu_cell_add(&sum->cell, cell);
}

void fips_cpu_totals_add(struct fips_cpu_totals *totals, unsigned segment,
                         const struct fips_catalog *catalog, const struct fips_cpu_cell *cell)
{
    uint32_t id = cell->id;
    struct fips_cpu_cell region;
    if (cell->kind == FIPS_CPU_REGION) {
        region = *cell;
        region.thread = fips_catalog_find_thread(catalog, cell->thread);
        cell = &region;
    }
    if (cell->kind == FIPS_CPU_SAMPLE && totals->last >= FIPS_MAX_CPU_SUMS - SPARE_SUMS)
        while (id && !find(totals, segment, cell, id))
            id = catalog->stacks[id].caller;
    add(totals, segment, cell, id);
}

/* Adds all sums again, in place, which frees those that the two segments had in common. */
void fips_cpu_totals_merge(struct fips_cpu_totals *totals, unsigned into, unsigned from)
{
    uint32_t last = totals->last;
    fips_cpu_totals_clear(totals);
    for (uint32_t at = 1; at <= last; at++) {
        struct fips_cpu_sum sum = totals->all[at];
        add(totals, sum.segment == from ? into : sum.segment, &sum.cell, sum.cell.id);
    }
}

void fips_cpu_totals_clear(struct fips_cpu_totals *totals)
{
    for (; totals->last; totals->last--)
        totals->of_id[totals->all[totals->last].cell.id] = 0;
}

void fips_cpu_totals_copy(struct fips_cpu_totals *copy, const struct fips_cpu_totals *totals)
{
    copy->last = totals->last;
    memcpy(copy->all, totals->all, (totals->last + 1) * sizeof *copy->all);
    for (uint32_t at = 1; at <= totals->last; at++)
        copy->of_id[copy->all[at].cell.id] = at;
}
