/* The figures that people want from pipeline statistics. Each appears once its inputs are measured.
 */
#pragma once

#include <stdbool.h>

enum fips_derivation {
    FIPS_PER_PIXEL,  /* the input over the pixels of its framebuffer */
    FIPS_TIME_EACH,  /* GPU time over the input */
    FIPS_RATIO,      /* the first input over the second */
    FIPS_DIFFERENCE, /* the first input less the second, or 0 */
};

struct fips_derived {
    const char *name, *unit, *description;
    enum fips_derivation how;
    const char *inputs[2];
};

enum {
    FIPS_DERIVED_COUNT = 5
};

/* Ends with a NULL name. */
extern const struct fips_derived fips_derived_figures[FIPS_DERIVED_COUNT + 1];

/* How a counter's figure comes about, as reports and `fips counters` name it. */
static inline const char *fips_counter_kind_word(bool derived, bool averaged)
{
    return derived ? "derived" : averaged ? "averaged" : "summed";
}
