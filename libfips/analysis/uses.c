#include "analysis/uses.h"

#include <string.h>

static enum fips_use use_of(enum fips_op op)
{
    unsigned traits = fips_op_traits[op];
    return op == FIPS_OP_COMPILE      ? FIPS_USE_COMPILE
           : traits & FIPS_UPLOADS    ? FIPS_USE_UPLOAD
           : traits & FIPS_READS_BACK ? FIPS_USE_READBACK
                                      : FIPS_USE_DRIVER;
}

void fips_frame_uses(const struct fips_catalog *catalog, const struct fips_frame *frame,
                     double use_ns[FIPS_USE_COUNT])
{
    memset(use_ns, 0, FIPS_USE_COUNT * sizeof *use_ns);
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_row *row = &catalog->rows[frame->cells[i].row];
        if (!row->base)
            use_ns[use_of(row->op)] += (double)frame->cells[i].cpu_ns;
    }
    use_ns[FIPS_USE_FIRST_DRAW] = (double)frame->first_draws.ns;
    double named_ns = fips_loading_ns(use_ns) + use_ns[FIPS_USE_READBACK];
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
