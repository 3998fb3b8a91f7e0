#include "gl/measure/ports.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gl/state/shaders/default_block.h"
#include "gl/state/shaders/programs.h"

/* clang-format off */
#define TARGET(name) {GL_##name, GL_##name##_BINDING, GL_##name##_START, GL_##name##_SIZE}
/* clang-format on */

const struct fips_buffer_target fips_port_targets[] = {
    [FIPS_PORT_STORAGE_BLOCK] = TARGET(SHADER_STORAGE_BUFFER),
    [FIPS_PORT_ATOMIC_COUNTERS] = TARGET(ATOMIC_COUNTER_BUFFER),
    [FIPS_PORT_UNIFORM_BLOCK] = TARGET(UNIFORM_BUFFER)};

GLenum fips_uniform_describe(const struct fips_kit *kit, GLuint program, GLint index,
                             char name[FIPS_MAX_GLSL_NAME_BYTES], GLint *size)
{
    GLenum type = 0;
    GLsizei length = 0;
    *name = '\0';
    *size = 0;
    kit->GetActiveUniform(program, (GLuint)index, FIPS_MAX_GLSL_NAME_BYTES, &length, size, &type,
                          name);
    if (length > 3 && strcmp(name + length - 3, "[0]") == 0)
        name[length - 3] = '\0';
    return type;
}

GLint fips_uniform_location(const struct fips_kit *kit, GLuint program, const char *name,
                            GLint element)
{
    char full[FIPS_MAX_GLSL_NAME_BYTES + 16];
    snprintf(full, sizeof full, "%s[%d]", name, element);
    return kit->GetUniformLocation(program, element ? full : name);
}

static void add(struct fips_ports *ports, struct fips_port port)
{
    /* Doubles at each power of two. */
    struct fips_port *all = ports->count & (ports->count - 1)
                                ? ports->all
                                : realloc(ports->all, (2 * ports->count + 1) * sizeof *all);
    ports->has_unknown |= !all;
    if (all) {
        ports->all = all;
        all[ports->count++] = port;
    }
}

unsigned fips_port_access(const struct fips_kit *kit, GLuint name, const char *variable)
{
    const struct fips_program *program = fips_program_lock(kit->state, name);
    unsigned access = fips_access_of(program ? program->identity.accesses : NULL, variable);
    pthread_mutex_unlock(&kit->state->group->lock);
    return access;
}

static void add_uniform(struct fips_ports *ports, const struct fips_kit *kit, GLuint program,
                        GLint index)
{
    char name[FIPS_MAX_GLSL_NAME_BYTES];
    GLint size;
    GLenum type = fips_uniform_describe(kit, program, index, name, &size);
    ports->has_unknown |= type == GL_UNSIGNED_INT_ATOMIC_COUNTER && !kit->GetProgramInterfaceiv;
    struct fips_port port = {FIPS_PORT_SAMPLER, .access = FIPS_LOADS,
                             .texture = fips_kind_of_sampler(type)};
    if (fips_is_image_type(type))
        port = (struct fips_port){FIPS_PORT_IMAGE, .access = fips_port_access(kit, program, name)};
    else if (!port.texture)
        return;
    GLuint units = (GLuint)fips_kit_integer(kit, port.texture ? GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS
                                                              : GL_MAX_IMAGE_UNITS);
    for (GLint i = 0; i < size; i++) {
        GLint value[2] = {-1}; /* a bindless handle takes two */
        if ((port.location = fips_uniform_location(kit, program, name, i)) >= 0)
            kit->GetUniformiv(program, port.location, value);
        if ((port.unit = (GLuint)*value) < units && !value[1])
            add(ports, port);
        else
            ports->has_unknown |= !port.texture;
    }
}

static void add_blocks(struct fips_ports *ports, const struct fips_kit *kit, GLuint program,
                       enum fips_port_kind kind, GLenum interface)
{
    GLint count = 0;
    kit->GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[FIPS_MAX_GLSL_NAME_BYTES] = "";
        GLint binding = 0;
        kit->GetProgramResourceiv(program, interface, i, 1, &(GLenum){GL_BUFFER_BINDING}, 1, NULL,
                                  &binding);
        if (kind == FIPS_PORT_STORAGE_BLOCK)
            kit->GetProgramResourceName(program, interface, i, sizeof name, NULL, name);
        add(ports, (struct fips_port){kind, (GLuint)binding, -1,
                                      kind == FIPS_PORT_UNIFORM_BLOCK
                                          ? FIPS_LOADS
                                          : fips_port_access(kit, program, name)});
    }
}

void fips_ports_find(struct fips_ports *ports, const struct fips_kit *kit, GLuint program)
{
    /* After a failed relink the old code runs on, and GL no longer describes it. */
    const struct fips_default_block *list =
        kit->GetActiveUniform && kit->driver->IsProgram(program) &&
                fips_kit_program_integer(kit, program, GL_LINK_STATUS)
            ? fips_default_block_of(kit->state, program)
            : NULL;
    ports->has_unknown |= !list;
    for (GLint i = 0; list && i < list->count; i++)
        add_uniform(ports, kit, program, (GLint)list->indices[i]);
    ports->has_unknown |= kit->has_storage_buffers && !kit->GetProgramInterfaceiv;
    if (!list || !kit->GetProgramInterfaceiv)
        return;
    add_blocks(ports, kit, program, FIPS_PORT_UNIFORM_BLOCK, GL_UNIFORM_BLOCK);
    if (kit->has_storage_buffers)
        add_blocks(ports, kit, program, FIPS_PORT_STORAGE_BLOCK, GL_SHADER_STORAGE_BLOCK);
    if (kit->has_atomic_counters)
        add_blocks(ports, kit, program, FIPS_PORT_ATOMIC_COUNTERS, GL_ATOMIC_COUNTER_BUFFER);
}

/* The dispatch may have failed for want of a compute shader, and then so would the question. */
void fips_ports_find_group_size(struct fips_ports *ports, const struct fips_kit *kit,
                                GLuint program)
{
    const char *sources = fips_origin_sources(kit, program);
    if (!*ports->group_size && !ports->has_unknown && kit->has_compute &&
        (!*sources || strstr(sources, "compute:")))
        kit->driver->GetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, ports->group_size);
}

void fips_ports_free(struct fips_ports *ports)
{
    free(ports->all);
    *ports = (struct fips_ports){0};
}
