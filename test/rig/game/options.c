#include "game/options.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static struct options options = {
    .frames = 240, .warm_up = 10, .draws = 60, .draw_us = 80, .dispatch_us = 250};

static const struct option {
    const char *name;
    int *value;
    bool takes_number;
    const char *help;
} table[] = {
    {"--frames", &options.frames, true, "how many to draw, with the warm-up"},
    {"--seconds", &options.seconds, true, "draw for so long after the warm-up instead"},
    {"--warm-up", &options.warm_up, true, "frames to leave out of the truth"},
    {"--draws", &options.draws, true, "a frame: 1/2 terrain, 1/3 water, 1/6 sky"},
    {"--draw-us", &options.draw_us, true, "instances in a draw, usually 1 us of GPU time each"},
    {"--offscreen-draws", &options.offscreen_draws, true, "of shadow, before the window is used"},
    {"--dispatches", &options.dispatches, true, "of particles, before the draws"},
    {"--dispatch-us", &options.dispatch_us, true, "work groups in a dispatch"},
    {"--cpu-us", &options.cpu_us, true, "the game's own code in a frame, between the draws"},
    {"--cpu-first", &options.cpu_first, false, "run all of that before the frame's first call"},
    {"--sleep-us", &options.sleep_us, true, "sleep before the frame's first call"},
    {"--state-calls", &options.state_calls, true, "rounds of three state calls before each draw"},
    {"--get-error", &options.get_error, false, "call glGetError after each draw"},
    {"--switch-shaders", &options.switch_shaders, false, "use another shader for every draw"},
    {"--no-clear", &options.no_clear, false, "let a draw be the first use of the window"},
    {"--poll-query", &options.poll_query, false, "end each frame with a query, and poll it once"},
    {"--read-clock", &options.read_clock, false, "read GL_TIMESTAMP at the end of each frame"},
    {"--x11", &options.x11, false, "open a window on DISPLAY, not a GBM surface"},
};

static _Noreturn void usage(const struct options *defaults)
{
    options = *defaults;
    fputs("Usage: rig-game [OPTION...]\n", stderr);
    for (const struct option *option = table; option < table + LENGTH(table); option++) {
        fprintf(stderr, "  %-17s %s %s", option->name, option->takes_number ? "N" : " ",
                option->help);
        fprintf(stderr, *option->value ? " (%d)\n" : "\n", *option->value);
    }
    exit(2);
}

static const struct option *find(const char *name)
{
    for (size_t i = 0; i < LENGTH(table); i++) {
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    }
    return NULL;
}

static bool parse_number(const char *text, int *number)
{
    char *rest;
    long value = strtol(text, &rest, 10);
    *number = value;
    return rest != text && !*rest && value >= 0 && value <= INT_MAX;
}

struct options options_parse(int argc, char **argv)
{
    const struct options defaults = options;
    for (int i = 1; i < argc; i++) {
        const struct option *option = find(argv[i]);
        if (!option)
            usage(&defaults);
        *option->value = 1;
        if (option->takes_number && (++i == argc || !parse_number(argv[i], option->value)))
            usage(&defaults);
    }
    if (!options.seconds && options.frames <= options.warm_up) {
        fputs("rig-game: --frames must be more than --warm-up\n", stderr);
        exit(2);
    }
    return options;
}
