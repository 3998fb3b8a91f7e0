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
    uint32_t thread; /* of a sample */
    uint32_t object; /* the buffer or texture that most of a GL function's waits were for, or 0 */
    uint64_t count, ns;
    uint64_t waits, wait_ns;    /* the calls that slept, and for how long; no part of `ns` */
    uint64_t compared, repeats; /* calls that set known state, and those that left it as it was */
    uint64_t at_ns;             /* when a sample was taken */
};

static inline void fips_cpu_cell_add(struct fips_cpu_cell *sum, const struct fips_cpu_cell *more)
{
    sum->object = more->wait_ns > sum->wait_ns ? more->object : sum->object;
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
    FIPS_CODE_RUNTIME, /* the C and C++ libraries, which work for whoever calls them */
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
