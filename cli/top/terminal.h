/* The full screen, through ncurses. Whatever falls outside it is cut off. */
#pragma once

#include "base/text.h"

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_BANNER,
    STYLE_CHART,
    STYLE_WARNING
};

/* Error messages are held back until terminal_close. False after a complaint. */
bool terminal_open(void);
void terminal_close(void);

/* The latest message held back, or "". */
const char *terminal_complaint(void);

/* The next key, as ncurses has it: ERR if none comes in time, and 'q' at Ctrl-C or if the terminal
 * is gone. */
int terminal_key(int timeout_ms);

/* Control characters in the arguments are made harmless. Returns the column after it. */
FIPS_PRINTF(4) int terminal_print(int row, int column, enum style style, const char *format, ...);

/* A cell filled to `share` of its height. */
void terminal_column(int row, int column, double share);

/* `share` of `width` cells, from the left. */
void terminal_bar(int row, int column, int width, double share);
