#include "gl/measure/trace/draws.h"

#include <string.h>

#include "gl/measure/trace/bindings.h"
#include "gl/measure/trace/steps.h"
#include "gl/state/memory/resources.h"
#include "gl/state/memory/textures.h"

enum {
    FEEDBACK_BUFFERS = 4
};

static GLint indexed(const struct fips_traced *traced, GLenum name, GLuint index)
{
    GLint value = 0;
    traced->kit.GetIntegeri_v(name, index, &value);
    return value;
}

/* A shader that stores may leave parts as they were. */
static enum fips_event_kind kind_of(unsigned access)
{
    return !(access & FIPS_STORES) ? FIPS_EVENT_READS
           : access & FIPS_LOADS   ? FIPS_EVENT_UPDATES
                                   : FIPS_EVENT_DRAWS_OVER;
}

static void access_buffer_texture(struct fips_traced *traced, enum fips_event_kind kind,
                                  GLuint unit)
{
    GLint buffer = 0;
    if (!traced->state->group->has_written_buffers || !fips_kit_has(&traced->kit, 31, 32, NULL))
        return;
    int64_t begun = fips_traced_enter_unit(traced, unit);
    traced->kit.GetTexLevelParameteriv(GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING,
                                       &buffer);
    fips_traced_leave_unit(traced, begun);
    fips_step_access_buffer(traced, kind, (GLuint)buffer);
}

/* A mip chain that is drawn level by level confines each pass to the levels that it needs. */
static uint32_t sampled_levels(struct fips_traced *traced, GLuint unit,
                               const struct fips_texture_kind *kind, uint16_t written_levels)
{
    GLint first = 0, last = 15;
    if (written_levels > 1 && kind->has_levels && traced->has_whole_kit) {
        int64_t begun = fips_traced_enter_unit(traced, unit);
        traced->kit.GetTexParameteriv(kind->target, GL_TEXTURE_BASE_LEVEL, &first);
        traced->kit.GetTexParameteriv(kind->target, GL_TEXTURE_MAX_LEVEL, &last);
        fips_traced_leave_unit(traced, begun);
    }
    first = FIPS_MIN(first, 15);
    return (2U << FIPS_MIN(FIPS_MAX(first, last), 15)) - (1U << first);
}

static void sample(struct fips_traced *traced, GLuint unit, const struct fips_texture_kind *kind)
{
    if (kind->target == GL_TEXTURE_BUFFER) {
        access_buffer_texture(traced, FIPS_EVENT_READS, unit);
        return;
    }
    GLuint name = fips_traced_texture(traced, unit, kind);
    uint16_t written_levels = fips_texture_describe(traced->state, name).written_levels;
    if (!written_levels)
        return;
    uint32_t levels = sampled_levels(traced, unit, kind, written_levels);
    fips_step_access_image(traced, FIPS_EVENT_READS,
                           &FIPS_ATTACHMENT(name, __builtin_ctz(levels), -1),
                           levels | FIPS_ALL_PLANES);
}

/* An ARB fragment program does not say what it reads, so it is taken to read all that is bound. */
static void sample_fixed_function(struct fips_traced *traced)
{
    const struct fips_driver *driver = traced->kit.driver;
    bool is_arb = traced->state->shaders.arb_enabled[1];
    GLint units = !traced->kit.ActiveTexture
                      ? 1
                      : fips_kit_integer(&traced->kit, is_arb ? GL_MAX_TEXTURE_IMAGE_UNITS
                                                              : GL_MAX_TEXTURE_UNITS);
    for (GLuint unit = 0; unit < (GLuint)units; unit++) {
        for (size_t i = 0; i < FIPS_FIXED_FUNCTION_KINDS; i++) {
            const struct fips_texture_kind *kind = &fips_texture_kinds[i];
            if ((driver->version < 31 && kind->target != GL_TEXTURE_2D) ||
                !fips_resource_find(traced->state, GL_TEXTURE,
                                    fips_traced_texture(traced, unit, kind), false))
                continue;
            int64_t begun = fips_traced_enter_unit(traced, unit);
            bool is_read = is_arb || driver->IsEnabled(kind->target);
            fips_traced_leave_unit(traced, begun);
            if (is_read)
                sample(traced, unit, kind);
        }
    }
    traced->is_partial |= driver->version < 31;
}

static void access_image(struct fips_traced *traced, const struct fips_port *port)
{
    int64_t begun = fips_timer_begin_work(traced->timer);
    struct fips_attachment image = {(GLuint)indexed(traced, GL_IMAGE_BINDING_NAME, port->unit),
                                    indexed(traced, GL_IMAGE_BINDING_LEVEL, port->unit),
                                    indexed(traced, GL_IMAGE_BINDING_LAYERED, port->unit)
                                        ? -1
                                        : indexed(traced, GL_IMAGE_BINDING_LAYER, port->unit)};
    GLint allowed = indexed(traced, GL_IMAGE_BINDING_ACCESS, port->unit);
    fips_timer_end_work(traced->timer, begun);
    GLenum target = fips_texture_describe(traced->state, image.object).target;
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE || target == GL_TEXTURE_1D)
        image.layer = -1;
    if (target != GL_TEXTURE_BUFFER)
        fips_step_access_image(traced,
                               kind_of(allowed == GL_READ_ONLY    ? FIPS_LOADS
                                       : allowed == GL_WRITE_ONLY ? FIPS_STORES
                                                                  : port->access),
                               &image, FIPS_MAIN_PLANE);
}

static void access_block(struct fips_traced *traced, const struct fips_port *port)
{
    if (!(port->access & FIPS_STORES) && !traced->state->group->has_written_buffers)
        return;
    int64_t begun = fips_timer_begin_work(traced->timer);
    GLint name = indexed(traced, fips_port_targets[port->kind].binding, port->unit);
    fips_timer_end_work(traced->timer, begun);
    fips_step_access_buffer(traced, kind_of(port->access), (GLuint)name);
}

static void follow_ports(struct fips_traced *traced, unsigned stale)
{
    bool may_sample =
        traced->state->group->has_written_textures || traced->state->group->has_written_buffers;
    for (size_t i = 0; i < traced->origins.count; i++) {
        const struct fips_ports *ports = fips_traced_ports(traced, traced->origins.programs[i]);
        for (size_t at = 0; ports && at < ports->count; at++) {
            const struct fips_port *port = &ports->all[at];
            if (port->kind == FIPS_PORT_SAMPLER && stale & FIPS_STALE_TEXTURES && may_sample)
                sample(traced, port->unit, port->texture);
            else if (port->kind == FIPS_PORT_IMAGE && stale & FIPS_STALE_BUFFERS)
                access_image(traced, port);
            else if (port->kind > FIPS_PORT_IMAGE && stale & FIPS_STALE_BUFFERS)
                access_block(traced, port);
        }
    }
    bool shades_fragments = traced->origins.by_stage[FIPS_STAGE_FRAGMENT];
    if (stale & FIPS_STALE_TEXTURES && may_sample && !traced->is_dispatch && !shades_fragments) {
        if (traced->kit.driver->is_compatibility)
            sample_fixed_function(traced);
        else
            traced->is_partial = true;
    }
}

static void follow_vertices(struct fips_traced *traced)
{
    if (traced->state->group->has_written_buffers)
        for (const GLuint *name = fips_traced_vertex_buffers(traced); *name; name++)
            fips_step_access_buffer(traced, FIPS_EVENT_READS, *name);
    if (!traced->state->shaders.feedback_active || !traced->has_whole_kit)
        return;
    int64_t begun = fips_timer_begin_work(traced->timer);
    for (GLuint i = 0; i < FEEDBACK_BUFFERS; i++)
        fips_step_access_buffer(traced, FIPS_EVENT_DRAWS_OVER,
                                (GLuint)indexed(traced, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, i));
    fips_timer_end_work(traced->timer, begun);
}

/* Where the shadow of the switches may be stale, every test is taken to be on. */
static void follow_target(struct fips_traced *traced, bool is_stale)
{
    const struct fips_role_state *roles = &traced->state->shaders.roles;
    GLuint name = traced->state->scope.draw_framebuffer;
    uint32_t switches = roles->blends | roles->tests_depth << 1 | roles->tests_stencil << 2 |
                        roles->masks_colour << 3 | roles->masks_depth << 4;
    if (!is_stale && switches == traced->switches)
        return;
    traced->switches = switches;
    if (!roles->masks_colour || roles->may_be_stale)
        fips_step_access_framebuffer(traced,
                                     roles->blends ? FIPS_EVENT_UPDATES : FIPS_EVENT_DRAWS_OVER,
                                     name, GL_COLOR_BUFFER_BIT, FIPS_ALL_DRAW_BUFFERS);
    if (roles->tests_depth || roles->may_be_stale)
        fips_step_access_framebuffer(
            traced,
            roles->masks_depth && !roles->may_be_stale ? FIPS_EVENT_READS : FIPS_EVENT_UPDATES,
            name, GL_DEPTH_BUFFER_BIT, 0);
    if (roles->tests_stencil || roles->may_be_stale)
        fips_step_access_framebuffer(traced, FIPS_EVENT_UPDATES, name, GL_STENCIL_BUFFER_BIT, 0);
}

static void find_origins(struct fips_traced *traced)
{
    const struct fips_shader_state *shaders = &traced->state->shaders;
    GLuint program = shaders->program.name;
    traced->is_partial |= shaders->has_stage_programs;
    if (program || !shaders->pipeline) {
        traced->origins = (struct fips_origins){program, .programs = {program}, .count = !!program};
        traced->origins.by_stage[FIPS_STAGE_FRAGMENT] = program;
        return;
    }
    int64_t begun = fips_timer_begin_work(traced->timer);
    fips_origins_find(&traced->kit, &traced->origins, traced->is_dispatch);
    fips_timer_end_work(traced->timer, begun);
}

void fips_trace_shader(struct fips_traced *traced, uint32_t shader, bool is_dispatch)
{
    const struct fips_gl_state *state = traced->state;
    unsigned stale = traced->stale;
    traced->stale = 0;
    if (shader != traced->shader || is_dispatch != traced->is_dispatch ||
        state->shaders.program.name != traced->origins.current)
        stale |= FIPS_STALE_PROGRAM | FIPS_STALE_TEXTURES | FIPS_STALE_BUFFERS;
    if (state->scope.framebuffer_changes != traced->framebuffer_changes)
        stale |= FIPS_STALE_TARGET | FIPS_STALE_TEXTURES;
    traced->shader = shader;
    traced->is_dispatch = is_dispatch;
    traced->framebuffer_changes = state->scope.framebuffer_changes;
    if (stale & FIPS_STALE_PROGRAM)
        find_origins(traced);
    follow_ports(traced, stale);
    if (state->counting_queries)
        fips_step_event(traced, FIPS_EVENT_QUERIED, 0);
    if (is_dispatch)
        return;
    if (stale & (FIPS_STALE_VERTICES | FIPS_STALE_BUFFERS))
        follow_vertices(traced);
    follow_target(traced, stale & FIPS_STALE_TARGET);
}

void fips_trace_dispatch(struct fips_traced *traced, const GLuint counts[3], const GLuint sizes[3])
{
    struct fips_event size = {
        FIPS_EVENT_GROUP_SIZE, (uint16_t)traced->row, {sizes[0], sizes[1], sizes[2]}};
    if (!traced->is_dispatch || !traced->origins.count || !fips_state_may_time(traced->state))
        return;
    struct fips_ports *ports = *sizes ? NULL : fips_traced_ports(traced, *traced->origins.programs);
    if (ports) {
        fips_ports_find_group_size(ports, &traced->kit, *traced->origins.programs);
        memcpy(size.values, ports->group_size, sizeof size.values);
    }
    if (!*counts)
        fips_trace_indirect(traced, GL_DISPATCH_INDIRECT_BUFFER);
    fips_step_add(traced, (struct fips_event){FIPS_EVENT_GROUPS,
                                              (uint16_t)traced->row,
                                              {counts[0], counts[1], counts[2]}});
    fips_step_add(traced, size);
    uint32_t *groups = &fips_step_event(traced, FIPS_EVENT_WORK, traced->row)->values[1];
    *groups = (uint32_t)FIPS_MIN(*groups + (double)counts[0] * counts[1] * counts[2], UINT32_MAX);
}

void fips_trace_indirect(struct fips_traced *traced, GLenum target)
{
    fips_step_access_buffer(traced, FIPS_EVENT_READS, fips_bound_object(traced->state, target));
}

void fips_trace_vertices_set(struct fips_traced *traced, GLuint buffer)
{
    if (!traced->state->group->has_written_buffers)
        return;
    /* An array that neither had nor has such a buffer need not be asked about again. */
    const struct fips_map *arrays = &traced->vertex_arrays;
    bool matters = !buffer || fips_resource_find(traced->state, GL_BUFFER, buffer, false);
    for (size_t i = 0; i < arrays->capacity && !matters; i++)
        matters = arrays->entries[i].value && *(const GLuint *)arrays->entries[i].value;
    if (matters)
        fips_traced_forget_vertices(traced);
}
