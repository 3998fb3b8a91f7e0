/*
 * Tells apart the copies of an object: the draws of one frame that have the same traits (tree.h).
 *
 * Copies share their object's row, but one of them may be far more expensive than the others. The
 * cause may be a uniform, or something that fips does not follow, such as a matrix or the viewport.
 * So a copy is known by its variant, which is the object with the uniforms that last from frame to
 * frame, and by its ordinal among that variant's draws in the frame.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* For one node of the tree. */
struct fips_copies {
    uint32_t frame, count; /* of a variant: its draws so far in that frame */

    /* Of an object. */
    uint32_t first_frame, latest_frame;
    bool has_copies; /* it has been drawn twice in a frame */
    bool has_name;
};

/* Of the variant's next draw, from 0. */
static inline uint32_t fips_copies_ordinal(const struct fips_copies *variant, uint32_t frame)
{
    return variant->frame == frame ? variant->count : 0;
}

static inline uint64_t fips_copy_identity(uint64_t variant, uint32_t ordinal)
{
    return variant + ordinal * UINT64_C(0x9e3779b97f4a7c15);
}
