/* Asks the driver through which units and binding points a program reads and writes. These make
 * only valid calls, and need a loaded kit. */
#pragma once

#include "gl/driver/sampler_types.h"
#include "gl/measure/origins.h"
#include "gl/state/shaders/accesses.h"

enum {
    FIPS_MAX_GLSL_NAME_BYTES = 1040 /* with an array's index */
};

enum fips_port_kind {
    FIPS_PORT_SAMPLER,
    FIPS_PORT_IMAGE,
    /* The rest take buffers. */
    FIPS_PORT_STORAGE_BLOCK,
    FIPS_PORT_ATOMIC_COUNTERS,
    FIPS_PORT_UNIFORM_BLOCK,
    FIPS_PORT_KINDS
};

struct fips_port {
    enum fips_port_kind kind;
    GLuint unit;                             /* or the binding point */
    GLint location;                          /* of a sampler or an image */
    unsigned access;                         /* enum fips_access, as far as the source shows */
    const struct fips_texture_kind *texture; /* a sampler's */
};

/* Valid when zeroed. */
struct fips_ports {
    struct fips_port *all;
    size_t count;
    bool has_unknown;
    GLint group_size[3]; /* of a compute shader that fixes it; else zeros */
};

/* Adds those of the program. */
void fips_ports_find(struct fips_ports *ports, const struct fips_kit *kit, GLuint program);

/* Of the image or storage block with that name. */
unsigned fips_port_access(const struct fips_kit *kit, GLuint name, const char *variable);

/* Sets the group size. The program must have been dispatched with a size of its own. */
void fips_ports_find_group_size(struct fips_ports *ports, const struct fips_kit *kit,
                                GLuint program);
void fips_ports_free(struct fips_ports *ports);

/* By enum fips_port_kind: the names for glBindBufferRange and its getters. */
extern const struct fips_buffer_target {
    GLenum target, binding, start, size;
} fips_port_targets[FIPS_PORT_KINDS];

/* A uniform's name, without an array's "[0]", and its size. Returns its type. */
GLenum fips_uniform_describe(const struct fips_kit *kit, GLuint program, GLint index,
                             char name[FIPS_MAX_GLSL_NAME_BYTES], GLint *size);

/* Of one element of the uniform with that name. */
GLint fips_uniform_location(const struct fips_kit *kit, GLuint program, const char *name,
                            GLint element);
