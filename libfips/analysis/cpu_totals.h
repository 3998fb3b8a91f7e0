/* Sums the CPU cells of frames (records/cpu.h), for each segment. Valid when zeroed. */
#pragma once

#include "records/catalog.h"
#include "records/frame.h"

enum {
    /* Only the command has samples, and a 32-bit program needs its address space. */
    FIPS_MAX_CPU_SUMS = sizeof(void *) > 4 ? 1 << 19 : 1 << 15
};

struct fips_cpu_sum {
    struct fips_cpu_cell cell;
    uint32_t segment;
    uint32_t next; /* with the same id, or 0 */
};

struct fips_cpu_totals {
    uint32_t last;
    uint32_t of_id[FIPS_MAX_STACKS]; /* the latest sum for a name or a stack, or 0 */
    struct fips_cpu_sum all[FIPS_MAX_CPU_SUMS];
};

/* Where sums grow scarce, a sample goes to the nearest caller that has one in the segment, and
 * failing that to stack 0. */
void fips_cpu_totals_add(struct fips_cpu_totals *totals, unsigned segment,
                         const struct fips_catalog *catalog, const struct fips_cpu_cell *cell);
void fips_cpu_totals_merge(struct fips_cpu_totals *totals, unsigned into, unsigned from);
void fips_cpu_totals_clear(struct fips_cpu_totals *totals);

/* `copy` must be zeroed. */
void fips_cpu_totals_copy(struct fips_cpu_totals *copy, const struct fips_cpu_totals *totals);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `sum`. */
#define FIPS_EACH_CPU_SUM(sum, totals, segments, of_kind)                                          \
    for (const struct fips_cpu_sum *sum = (totals)->all + 1;                                       \
         sum <= (totals)->all + (totals)->last; sum++)                                             \
        if (sum->cell.kind == (of_kind) && (uint64_t)(segments) >> sum->segment & 1)
/* NOLINTEND(bugprone-macro-parentheses) */
