#include "gl/measure/trace/bindings.h"

#include <stdlib.h>

#include "gl/state/draws/bindings.h"
#include "gl/state/memory/resources.h"
#include "gl/state/memory/textures.h"

enum {
    ATTRIBUTES = 16 /* GL 3.0 and GLES 3.0 have at least these */
};

static void free_ports(void *ports)
{
    fips_ports_free(ports);
    free(ports);
}

void fips_traced_forget_vertices(struct fips_traced *traced)
{
    fips_map_clear(&traced->vertex_arrays, free);
    traced->stale |= FIPS_STALE_VERTICES;
}

void fips_traced_forget_textures(struct fips_traced *traced)
{
    traced->active_unit = -1;
    for (size_t unit = 0; unit < FIPS_TRACED_UNITS; unit++)
        traced->units[unit].known = 0;
    traced->stale |= FIPS_STALE_TEXTURES;
}

void fips_traced_forget(struct fips_traced *traced)
{
    fips_traced_forget_textures(traced);
    fips_map_clear(&traced->ports, free_ports);
    fips_map_clear(&traced->bound, NULL);
    fips_traced_forget_vertices(traced);
    traced->stale = FIPS_STALE_ALL;
}

static GLuint active_unit(struct fips_traced *traced)
{
    if (traced->active_unit < 0)
        traced->active_unit = traced->kit.ActiveTexture && fips_state_may_ask(traced->state)
                                  ? fips_kit_integer(&traced->kit, GL_ACTIVE_TEXTURE) - GL_TEXTURE0
                                  : 0;
    return (GLuint)traced->active_unit;
}

/* Once in a trace is enough, and in any step. */
static void note_binds(struct fips_traced *traced, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        uint32_t id = fips_resource_find(traced->state, GL_TEXTURE, names[i], false);
        if (id && !fips_map_get(&traced->bound, id) && fips_map_put(&traced->bound, id, 1))
            fips_recorder_add_events(traced->state->recorder, traced->trace,
                                     &(struct fips_event){FIPS_EVENT_BINDS, (uint16_t)id}, 1,
                                     false);
    }
}

void fips_trace_textures_bound(struct fips_traced *traced, int64_t first, GLenum target,
                               GLsizei count, const GLuint *names)
{
    if (!fips_state_may_time(traced->state)) {
        fips_traced_forget_textures(traced);
        return;
    }
    note_binds(traced, count, names);
    first = first == FIPS_BOUND ? (int64_t)active_unit(traced) : first;
    for (GLsizei i = 0; i < count && first + i < FIPS_TRACED_UNITS; i++) {
        struct fips_unit *unit = &traced->units[first + i];
        GLuint name = names ? names[i] : 0;
        const struct fips_texture_kind *kind = fips_kind_of_target(
            target || !name ? target : fips_texture_describe(traced->state, name).target);
        if (kind) {
            unit->textures[kind - fips_texture_kinds] = name;
            unit->known |= 1U << (kind - fips_texture_kinds);
        } else {
            unit->known = 0;
        }
    }
    traced->stale |= FIPS_STALE_TEXTURES;
}

void fips_trace_images_bound(struct fips_traced *traced, GLsizei count, const GLuint *names)
{
    note_binds(traced, count, names);
    traced->stale |= FIPS_STALE_BUFFERS;
}

void fips_trace_integer_set(struct fips_traced *traced, int64_t program, GLint location,
                            GLint value)
{
    GLuint name = program == FIPS_BOUND ? traced->state->shaders.program.name : (GLuint)program;
    /* Under a pipeline, it is the active program's. */
    if (!name)
        fips_map_clear(&traced->ports, free_ports);
    struct fips_ports *ports = (void *)fips_map_get(&traced->ports, name);
    traced->stale |= name ? 0 : FIPS_STALE_ALL;
    for (size_t i = 0; ports && location >= 0 && i < ports->count; i++) {
        if (ports->all[i].location != location || ports->all[i].unit == (GLuint)value)
            continue;
        /* The driver may have refused the value, so it is asked again. */
        free_ports((void *)fips_map_remove(&traced->ports, name));
        traced->stale = FIPS_STALE_ALL;
        return;
    }
}

int64_t fips_traced_enter_unit(struct fips_traced *traced, GLuint unit)
{
    int64_t begun = fips_timer_begin_work(traced->timer);
    if (unit != active_unit(traced))
        traced->kit.ActiveTexture(GL_TEXTURE0 + unit);
    return begun;
}

void fips_traced_leave_unit(struct fips_traced *traced, int64_t begun)
{
    if (traced->kit.ActiveTexture)
        traced->kit.ActiveTexture(GL_TEXTURE0 + active_unit(traced));
    fips_timer_end_work(traced->timer, begun);
}

GLuint fips_traced_texture(struct fips_traced *traced, GLuint unit,
                           const struct fips_texture_kind *kind)
{
    size_t index = (size_t)(kind - fips_texture_kinds);
    traced->is_partial |= unit >= FIPS_TRACED_UNITS;
    if (unit >= FIPS_TRACED_UNITS)
        return 0;
    struct fips_unit *known = &traced->units[unit];
    if (!(known->known >> index & 1)) {
        int64_t begun = fips_traced_enter_unit(traced, unit);
        known->textures[index] = (GLuint)fips_kit_integer(&traced->kit, kind->binding);
        known->known |= 1U << index;
        fips_traced_leave_unit(traced, begun);
    }
    return known->textures[index];
}

bool fips_traced_may_be_bound(struct fips_traced *traced, GLuint texture)
{
    const struct fips_kit *kit = &traced->kit;
    const struct fips_texture_kind *kind =
        fips_kind_of_target(fips_texture_describe(traced->state, texture).target);
    if (!kind || !kit->GetActiveUniform)
        return true;
    int64_t begun = fips_timer_begin_work(traced->timer);
    GLint units = fips_kit_integer(kit, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS),
          images = fips_kit_has(kit, 42, 31, NULL) ? fips_kit_integer(kit, GL_MAX_IMAGE_UNITS) : 0;
    bool is_bound = false;
    for (GLuint unit = 0; unit < (GLuint)images && !is_bound; unit++) {
        GLint name = 0;
        kit->GetIntegeri_v(GL_IMAGE_BINDING_NAME, unit, &name);
        is_bound = (GLuint)name == texture;
    }
    fips_timer_end_work(traced->timer, begun);
    for (GLuint unit = 0; unit < (GLuint)FIPS_MIN(units, FIPS_TRACED_UNITS) && !is_bound; unit++)
        is_bound = fips_traced_texture(traced, unit, kind) == texture;
    return is_bound;
}

struct fips_ports *fips_traced_ports(struct fips_traced *traced, GLuint program)
{
    struct fips_ports *ports = (void *)fips_map_get(&traced->ports, program);
    if (!ports && (ports = fips_map_object(&traced->ports, program, sizeof *ports))) {
        int64_t begun = fips_timer_begin_work(traced->timer);
        fips_ports_find(ports, &traced->kit, program);
        fips_timer_end_work(traced->timer, begun);
    }
    traced->is_partial |= !ports || ports->has_unknown;
    return ports;
}

static GLuint *ask_vertex_buffers(struct fips_traced *traced, GLuint array)
{
    const struct fips_kit *kit = &traced->kit;
    GLuint *found =
        fips_map_object(&traced->vertex_arrays, array, (ATTRIBUTES + 2) * sizeof *found);
    size_t count = 0;
    /* The last turn is for the indices. */
    for (GLuint i = 0; found && i <= ATTRIBUTES; i++) {
        GLint is_enabled = 0, name = 0;
        if (i == ATTRIBUTES)
            name = fips_kit_integer(kit, GL_ELEMENT_ARRAY_BUFFER_BINDING);
        else
            kit->GetVertexAttribiv(i, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &is_enabled);
        if (is_enabled)
            kit->GetVertexAttribiv(i, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &name);
        if (fips_resource_find(traced->state, GL_BUFFER, (GLuint)name, false))
            found[count++] = (GLuint)name;
    }
    return found;
}

const GLuint *fips_traced_vertex_buffers(struct fips_traced *traced)
{
    static const GLuint none = 0;
    if (!traced->has_whole_kit)
        return &none;
    int64_t begun = fips_timer_begin_work(traced->timer);
    GLuint array = (GLuint)fips_kit_integer(&traced->kit, GL_VERTEX_ARRAY_BINDING);
    const GLuint *found = (void *)fips_map_get(&traced->vertex_arrays, array);
    /* A core context has no array 0 to ask about. */
    if (!found && (array || traced->kit.driver->is_es || traced->kit.driver->is_compatibility))
        found = ask_vertex_buffers(traced, array);
    fips_timer_end_work(traced->timer, begun);
    return found ? found : &none;
}
