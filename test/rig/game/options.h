/* The game's command line. options.c describes each option. */
#ifndef RIG_GAME_OPTIONS_H
#define RIG_GAME_OPTIONS_H

struct options {
    int frames, seconds, warm_up;
    int draws, draw_us, offscreen_draws;
    int dispatches, dispatch_us;
    int cpu_us, sleep_us, state_calls;

    /* 1 if given. */
    int cpu_first, get_error, switch_shaders, no_clear, poll_query, read_clock, x11;
};

/* Prints the usage and exits on a mistake. */
struct options options_parse(int argc, char **argv);

#endif
