/* A set of contexts and programs, and random valid things to do with them. One thread at a time may
 * act on a world. */
#pragma once

#include "workload.h"

enum {
    WORLD_CONTEXTS = 6,
    GROUP_PROGRAMS = 4
};

struct group {
    const char *api;
    GLuint programs[GROUP_PROGRAMS]; /* 0 where there is none. */
    bool linked[GROUP_PROGRAMS];
};

struct context {
    EGLContext handle; /* NULL where there is none. */
    struct group *group;
    bool bound;
    GLuint program, query_buffer, active_timer;
};

struct world {
    /* Set by the caller. */
    EGLContext share;  /* Set if worlds race: all join this compatibility context's group. */
    GLuint first_list; /* This list name and the next are the world's. */
    unsigned swaps_left;
    unsigned short random[3];
    bool own_timers, listed_queries;

    struct context contexts[WORLD_CONTEXTS];
    struct group groups[WORLD_CONTEXTS];
};

unsigned world_random(struct world *world, unsigned below);
void world_step(struct world *world);

/* Lets go of this thread's context. */
void world_leave(struct world *world);

/* Finishes and destroys all contexts. Every thread must have left. */
void world_end(struct world *world);
