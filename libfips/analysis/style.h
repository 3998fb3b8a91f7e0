/* How a text report is to look. */
#pragma once

#include "analysis/advice.h"
#include "runtime/terminal.h"

struct fips_table_style {
    struct fips_view view;
    bool whole_run; /* a final report; it leads with the main scene, unless the source names one */
    bool details;   /* frame times, all hitches, counters and memory */
    struct fips_terminal terminal;
    const struct fips_command_words *words; /* may be NULL */
    size_t max_lines;                       /* the rest share one line; 0 shows all */
};

enum fips_ink {
    FIPS_PLAIN,
    FIPS_BOLD,
    FIPS_DIM,
    FIPS_RED = 31,
    FIPS_YELLOW = 33,
    FIPS_CYAN = 36
};

static inline void fips_paint(struct fips_text *out, const struct fips_table_style *style,
                              enum fips_ink ink)
{
    if (style->terminal.has_colour)
        fips_text_format(out, "\033[%dm", (int)ink);
}
