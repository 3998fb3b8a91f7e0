/* The epoch is a word that the recorder changes at every frame, and is never 0. A wrapper compares
 * it with its thread's copy, which takes no lock. Its low bits describe the open frame. */
#pragma once

enum {
    FIPS_EPOCH_TIMED = 1 << 0,
    FIPS_EPOCH_BY_CLOCK = 1 << 1, /* the program has shown no frame boundary yet */
    FIPS_EPOCH_RECORDED = 1 << 2, /* within --start and --end, and not paused */
    FIPS_EPOCH_AUDITED = 1 << 3,
    FIPS_EPOCH_STEP = 1 << 4,
    FIPS_EPOCH_NONZERO = 1 << 30,
};
