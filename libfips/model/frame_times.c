#include "model/frame_times.h"

#include <string.h>

#include "base/util.h"

static enum fips_cause cause_of(enum fips_op op)
{
    if (op == FIPS_OP_COMPILE)
        return FIPS_CAUSE_COMPILE;
    if (op == FIPS_OP_BUFFER_DATA || op == FIPS_OP_TEX_IMAGE || op == FIPS_OP_GENERATE_MIPMAP)
        return FIPS_CAUSE_UPLOAD;
    if (op == FIPS_OP_SYNC || op == FIPS_OP_MAP_BUFFER)
        return FIPS_CAUSE_WAIT;
    if (op == FIPS_OP_SWAP)
        return FIPS_CAUSE_SWAP;
    return fips_op_traits[op] & FIPS_READS_BACK ? FIPS_CAUSE_READBACK : FIPS_CAUSE_CPU;
}

struct fips_long_frame fips_frame_causes(const struct fips_catalog *catalog,
                                         const struct fips_frame *frame)
{
    struct fips_long_frame causes = {.number = frame->number,
                                     .duration_ns = frame->duration_ns,
                                     .doubt_ns = frame->doubt_ns,
                                     .drain_ns = frame->drain_ns,
                                     .links = frame->links,
                                     .first_draws = frame->first_draws};
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_row *row = &catalog->rows[frame->cells[i].row];
        if (!row->site)
            causes.cause_ns[cause_of(row->op)] += frame->cells[i].cpu_ns;
    }
    causes.cause_ns[FIPS_CAUSE_FIRST_DRAW] = frame->first_draws.ns;
    uint64_t explained_ns = frame->drain_ns;
    for (int cause = FIPS_CAUSE_CPU + 1; cause < FIPS_CAUSE_COUNT; cause++)
        explained_ns += causes.cause_ns[cause];
    causes.cause_ns[FIPS_CAUSE_CPU] = fips_minus_or_zero(frame->duration_ns, explained_ns);
    return causes;
}

void fips_frame_times_add(struct fips_frame_times *frames, const struct fips_catalog *catalog,
                          const struct fips_frame *frame)
{
    fips_histogram_add(&frames->times, frame->duration_ns);
    struct fips_long_frame causes = fips_frame_causes(catalog, frame);
    frames->drain_ns += causes.drain_ns;
    for (int cause = 0; cause < FIPS_CAUSE_COUNT; cause++)
        frames->cause_ns[cause] += causes.cause_ns[cause];

    int at = FIPS_WORST_FRAMES;
    for (; at > 0 && frames->worst[at - 1].duration_ns < frame->duration_ns; at--)
        if (at < FIPS_WORST_FRAMES)
            frames->worst[at] = frames->worst[at - 1];
    if (at < FIPS_WORST_FRAMES)
        frames->worst[at] = causes;
}

void fips_frame_times_clear(struct fips_frame_times *frames)
{
    if (frames->times.count)
        memset(frames, 0, sizeof *frames);
}
