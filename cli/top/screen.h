/* Lays out and draws what fips top shows. */
#pragma once

#include "symbols/symbols.h"
#include "top/recent.h"
#include "top/rows.h"

struct screen {
    struct snapshot *snapshot; /* NULL until there is a frame */
    struct symbols *symbols;
    const char *condition;
    enum fips_by by;
    int sort;
    int scroll;
    bool is_paused, shows_whole, has_other_processes;
};

void screen_draw(struct screen *screen);
