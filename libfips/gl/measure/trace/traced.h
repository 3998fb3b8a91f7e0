/* What a context keeps while it is traced, for the files of this folder. */
#pragma once

#include "gl/measure/ports.h"
#include "gl/measure/trace/pictures.h"
#include "gl/state/scopes/framebuffers.h"

enum {
    FIPS_MAX_STEP_EVENTS = 256,
    FIPS_TRACED_UNITS = 192
};

/* What the next draw has to look at again. */
enum {
    FIPS_STALE_PROGRAM = 1 << 0,
    FIPS_STALE_TEXTURES = 1 << 1,
    FIPS_STALE_BUFFERS = 1 << 2, /* and images */
    FIPS_STALE_VERTICES = 1 << 3,
    FIPS_STALE_TARGET = 1 << 4,
    FIPS_STALE_ALL = (1 << 5) - 1
};

struct fips_traced {
    struct fips_timer *timer;
    struct fips_gl_state *state;
    struct fips_kit kit;
    bool has_whole_kit;
    uint32_t trace; /* its number */
    bool is_partial, is_conditional;
    unsigned stale;

    /* The open step. */
    uint32_t pass;
    size_t event_count;
    struct fips_event events[FIPS_MAX_STEP_EVENTS];
    struct fips_shown {
        bool is_known, is_window, is_depth;
        struct fips_attachment image;
    } shown; /* what it has written first */

    /* Each is asked for when a trace first needs it, and then followed. */
    GLint active_unit; /* negative if unknown */
    struct fips_unit {
        uint16_t known; /* a bit for each kind */
        GLuint textures[FIPS_TEXTURE_KINDS];
    } units[FIPS_TRACED_UNITS];
    struct fips_map ports;         /* by GL program */
    struct fips_map vertex_arrays; /* by name: the buffers that it reads and the GPU writes */
    struct fips_map bound;         /* the resources whose bind the trace has */
    struct fips_origins origins;
    uint32_t shader, framebuffer_changes, switches; /* at the last draw */
    bool is_dispatch;
    uint32_t row; /* of the latest work */

    struct fips_pass_pictures pictures;
};
