/* Where a frame's CPU time goes: GL functions, regions, and samples of the program's own stacks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FIPS_MAX_FRAME_CPU_CELLS = 8192, /* from the process; samples come on top */
    FIPS_MAX_FUNCTIONS = 16384,
    FIPS_MAX_STACKS = 1 << 17,
    FIPS_MAX_STACK_DEPTH = 128
};

enum fips_cpu_kind {
    FIPS_CPU_GL_CALL, /* `id` is a GL function's name; only a few frames list these */
    FIPS_CPU_REGION,  /* `id` is a group's name, and `ns` its wall time */
    FIPS_CPU_SAMPLE,  /* `id` is a stack that was running, and `ns` the sampling period */
    FIPS_CPU_WAIT     /* `id` is a stack that was asleep */
};

/* One GL function's or one region's share of a frame, or one sample. */
struct fips_cpu_cell {
    uint32_t kind, id;
    uint32_t thread; /* a sample's; or a region's tid, until it is summed, and 0 for several */
    uint32_t object; /* the buffer or texture that most of a GL function's waits were for, or 0 */
    uint64_t count, ns;
    /* The calls that slept, and for how long. That is no part of `ns`, except in a region. */
    uint64_t waits, wait_ns;
    uint64_t compared, repeats; /* calls that set known state, and those that left it as it was */
    union {
        uint64_t at_ns;          /* when a sample was taken */
        uint64_t object_lead_ns; /* by which the waits for `object` outweigh those for others */
    };
};

/* A majority vote, weighted by the waits. */
static inline void fips_cpu_cell_vote(struct fips_cpu_cell *cell, uint32_t object, uint64_t ns)
{
    if (object == cell->object) {
        cell->object_lead_ns += ns;
    } else if (cell->object_lead_ns >= ns) {
        cell->object_lead_ns -= ns;
    } else {
        cell->object_lead_ns = ns - cell->object_lead_ns;
        cell->object = object;
    }
}

/* 0 unless one has a clear lead. */
static inline uint32_t fips_cpu_cell_object(const struct fips_cpu_cell *cell)
{
    return cell->object_lead_ns >= cell->wait_ns / 4 ? cell->object : 0;
}

static inline void fips_cpu_cell_add(struct fips_cpu_cell *sum, const struct fips_cpu_cell *more)
{
    if (more->kind == FIPS_CPU_GL_CALL)
        fips_cpu_cell_vote(sum, more->object, more->object_lead_ns);
    sum->count += more->count;
    sum->ns += more->ns;
    sum->waits += more->waits;
    sum->wait_ns += more->wait_ns;
    sum->compared += more->compared;
    sum->repeats += more->repeats;
}

/* Whether the launcher samples the program's functions. */
enum fips_sampling {
    FIPS_SAMPLING_OFF,
    FIPS_SAMPLING_ON,
    FIPS_SAMPLING_REFUSED, /* by the kernel's policy */
    FIPS_SAMPLING_FAILED
};

/* Whose code a function is. */
enum fips_code_owner {
    FIPS_CODE_PROGRAM,
    FIPS_CODE_RUNTIME, /* libraries that work for whoever calls them, such as libc */
    FIPS_CODE_DRIVER,
    FIPS_CODE_FIPS
};

/* Each ends with NULL. */
extern const char *const fips_sampling_words[];
extern const char *const fips_code_owner_words[];

struct fips_function {
    uint32_t name, module, place; /* strings; the place is "file:line" */
    uint8_t owner;                /* enum fips_code_owner */
    bool is_unnamed;              /* it stands for all of a module's code that has no symbol */
};

/* A function with all its callers. */
struct fips_stack {
    uint32_t caller, function;
    uint8_t owner; /* for whom it runs: all that a driver calls is the driver's work */
    uint8_t depth; /* 1 without a caller */
};
