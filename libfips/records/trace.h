/* A trace lists what the passes of two consecutive frames read and wrote, in order. The analysis
 * makes a graph of it (analysis/graph.h). It lies in the catalog, so it holds no pointers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What a pass's name stands for. The name's `hash` holds this, and above it the count of other
 * images that the same framebuffer has drawn to earlier in the frame. */
enum fips_pass_kind {
    FIPS_PASS_FRAMEBUFFER,
    FIPS_PASS_DISPATCH, /* number: the GL program; parent: its shader */
    FIPS_PASS_MIPMAPS,  /* number: the texture */
    FIPS_PASS_COPY,     /* likewise */
    FIPS_PASS_KINDS = 16
};

/* What a resource's name stands for, in its `hash`. */
enum fips_resource_type {
    FIPS_RESOURCE_TEXTURE,
    FIPS_RESOURCE_RENDERBUFFER,
    FIPS_RESOURCE_BUFFER
};

/* What has ever been done with a resource, in any frame. Its name's `ruled_out` holds these. They
 * tell whether a frame that was not traced may have read it. */
enum fips_resource_use {
    FIPS_WAS_BOUND = 1 << 0, /* to a texture or image unit, after a trace had seen it written */
    FIPS_WAS_LEFT_BOUND = 1 << 1, /* it was on such a unit at that moment */
    FIPS_WAS_COPIED = 1 << 2,     /* or read back */
    FIPS_WAS_SHARED = 1 << 3      /* by a bindless handle, a view, or with another API */
};

/* The accesses come first. Their id is a resource, or 0 for the window; their value is a part. */
#define FIPS_EVENT_KINDS(X)                                                                        \
    X(READS, "reads")                                                                              \
    X(COPIES, "copies")         /* reads it by a blit, a copy or a readback */                     \
    X(UPDATES, "updates")       /* reads and writes it, as blending and depth tests do */          \
    X(DRAWS_OVER, "draws_over") /* writes some or all of it */                                     \
    X(REPLACES, "replaces")     /* surely writes all of it */                                      \
    X(BINDS, "binds")           /* it was bound to a unit, and perhaps not read */                 \
    X(QUERIED, "queried")       /* a query of the program's counts this step */                    \
    X(WORK, "work")             /* id: a row; values: its calls, and their workgroups */           \
    X(GROUPS, "groups")         /* id: a row; values: the workgroups of a dispatch, or zeros */    \
    X(GROUP_SIZE, "group_size") /* likewise, the invocations in each */                            \
    X(STEP, "step")             /* id: the pass of the events that follow; 0 for the program */    \
    X(FRAME, "frame")           /* a frame has ended */

enum fips_event_kind {
#define X(id, word) FIPS_EVENT_##id,
    FIPS_EVENT_KINDS(X)
#undef X
};

extern const char *const fips_event_words[]; /* NULL last */

struct fips_event {
    uint16_t kind, id;
    uint32_t values[3];
};

/* A part of a resource has a bit for each mipmap level and for each plane. Above those is its layer
 * or cube face plus 1, or 0 for all. */
enum {
    FIPS_ALL_LEVELS = 0xffff,
    FIPS_MAIN_PLANE = 1 << 16, /* colour, depth, or a buffer's bytes */
    FIPS_STENCIL_PLANE = 1 << 17,
    FIPS_ALL_PLANES = FIPS_MAIN_PLANE | FIPS_STENCIL_PLANE,
    FIPS_WHOLE_RESOURCE = FIPS_ALL_LEVELS | FIPS_ALL_PLANES,
    FIPS_LAYER_SHIFT = 18
};

static inline uint32_t fips_part(int32_t level, int32_t layer, uint32_t planes)
{
    return 1U << (level & 15) | planes | (uint32_t)(layer + 1) << FIPS_LAYER_SHIFT;
}

enum {
    FIPS_MAX_EVENTS = 4096,
    FIPS_MAX_TRACES = 32
};

struct fips_trace {
    uint64_t frame; /* its first */
    uint32_t count;
    uint32_t is_partial; /* something may have read a resource unseen */
    struct fips_event events[FIPS_MAX_EVENTS];
};

/* Valid when zeroed. They are in no order. */
struct fips_traces {
    uint64_t count;
    struct fips_trace all[FIPS_MAX_TRACES];
};

/* When they are full, the one that followed another most closely gives way. */
void fips_traces_keep(struct fips_traces *traces, const struct fips_trace *trace);
