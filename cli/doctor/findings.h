/* Compares what each timing method measured with the reference times, and prints the result. */
#pragma once

#include "doctor/subject.h"

struct findings {
    const char *renderer, *version;
    int frames;
    struct measurement truth;
    /* What each part adds to those before it. Hardware runs parts side by side, so that can be far
     * less than its time alone. Not taken on a software renderer. */
    struct measurement in_frame;
    struct measurement methods[FIPS_METHOD_COUNT]; /* by the method asked for */
};

void findings_print_text(const struct findings *findings);
void findings_print_json(const struct findings *findings);
