#include "gl/measure/kit.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_ERROR_FLAGS = 8 /* a lost context would give errors for ever */
};

static const GLenum occlusion_targets[FIPS_OCCLUSION_TARGETS] = {
    GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE};

static bool is_since(const struct fips_driver *driver, int gl, int es)
{
    int since = driver->is_es ? es : gl;
    return since && driver->version >= since;
}

static fips_function find_optional(const struct fips_driver *driver, const char *name, int gl,
                                   int es, const char *const *extensions)
{
    if (is_since(driver, gl, es))
        return fips_driver_function(driver, name);
    for (; *extensions; extensions++) {
        /* GL's EXT_separate_shader_objects differs from that of GLES; and ARB only means GL. */
        bool is_arb = strncmp(*extensions, "ARB", 3) == 0;
        if ((driver->is_es ? is_arb : strcmp(*extensions, "EXT_separate_shader_objects") == 0) ||
            !fips_driver_has_extension(driver, *extensions))
            continue;
        char full[64];
        /* The other ARB extensions here are subsets of a core version, and have no suffix. */
        bool has_suffix = !is_arb || strcmp(*extensions, "ARB_draw_buffers_blend") == 0;
        snprintf(full, sizeof full, "%s%.*s", name, has_suffix ? (int)strcspn(*extensions, "_") : 0,
                 *extensions);
        return fips_driver_function(driver, full);
    }
    return NULL;
}

bool fips_kit_has(const struct fips_kit *kit, int gl, int es, const char *extension)
{
    return is_since(kit->driver, gl, es) ||
           (extension && fips_driver_has_extension(kit->driver, extension));
}

bool fips_kit_load(struct fips_kit *kit, const struct fips_driver *driver)
{
    kit->driver = driver;
#define X(name, gl_version, es_version, ...)                                                       \
    kit->name = (gl##name##_function)find_optional(driver, "gl" #name, gl_version, es_version,     \
                                                   (const char *[]){__VA_ARGS__, NULL});
    FIPS_KIT_OPTIONAL_FUNCTIONS(X)
#undef X
    kit->has_read_framebuffer = fips_kit_has(kit, 30, 30, "ARB_framebuffer_object") ||
                                fips_kit_has(kit, 0, 0, "EXT_framebuffer_blit") ||
                                fips_kit_has(kit, 0, 0, "ANGLE_framebuffer_blit") ||
                                fips_kit_has(kit, 0, 0, "NV_framebuffer_blit");
    kit->has_debug_output = fips_kit_has(kit, 43, 32, "KHR_debug");
    bool is_whole = driver->version >= 30 && driver->has_programs && driver->IsEnabled &&
                    kit->GetError && kit->ReadPixels && kit->CheckFramebufferStatus;
    if (!is_whole)
        return false;
#define X(name)                                                                                    \
    kit->name = (gl##name##_function)fips_driver_function(driver, "gl" #name);                     \
    is_whole &= kit->name != NULL;
    FIPS_KIT_FUNCTIONS(X)
#define SETTER(type, suffix) X(Uniform##suffix)
    FIPS_VECTOR_SETTERS(SETTER)
    FIPS_MATRIX_SETTERS(SETTER)
#undef SETTER
#undef X
    kit->has_layers = fips_kit_has(kit, 32, 32, "EXT_geometry_shader");
    kit->has_feedback_objects = fips_kit_has(kit, 40, 30, "ARB_transform_feedback2");
    kit->has_primitive_queries = fips_kit_has(kit, 30, 32, "EXT_geometry_shader");
    kit->has_tessellation = fips_kit_has(kit, 40, 32, "ARB_tessellation_shader");
    kit->has_storage_buffers = fips_kit_has(kit, 43, 31, "ARB_shader_storage_buffer_object");
    kit->has_compute = fips_kit_has(kit, 43, 31, "ARB_compute_shader");
    kit->has_atomic_counters = fips_kit_has(kit, 42, 31, "ARB_shader_atomic_counters");
    kit->has_immutable_textures = fips_kit_has(kit, 42, 30, "ARB_texture_storage");
    kit->reads_depth = fips_kit_has(kit, 10, 0, "NV_read_depth");
    kit->reads_stencil = fips_kit_has(kit, 10, 0, "NV_read_stencil");
    return is_whole;
}

/* Only the first draw buffer's or viewport's is changed. It is read by its index too, since Mesa's
 * glthread answers glIsEnabled from a copy that misses glEnablei. */
static bool is_indexed_switch(const struct fips_kit *kit, GLenum name)
{
    return kit->Enablei && kit->IsEnabledi &&
           (name == GL_BLEND || (name == GL_SCISSOR_TEST && kit->ScissorIndexed));
}

static double read_state(const struct fips_kit *kit, enum fips_setter setter, GLenum name)
{
    GLfloat real = 0;
    if (setter == FIPS_SET_SWITCH)
        return is_indexed_switch(kit, name) ? kit->IsEnabledi(name, 0)
                                            : kit->driver->IsEnabled(name);
    if (setter != FIPS_SET_PIXEL_TRANSFER)
        return (GLuint)fips_kit_integer(kit, name);
    kit->GetFloatv(name, &real);
    return real;
}

/* The bindings of the copy targets have those targets' own numbers. */
static GLenum buffer_target(GLenum binding)
{
    return binding == GL_QUERY_BUFFER_BINDING            ? GL_QUERY_BUFFER
           : binding == GL_PIXEL_PACK_BUFFER_BINDING     ? GL_PIXEL_PACK_BUFFER
           : binding == GL_SHADER_STORAGE_BUFFER_BINDING ? GL_SHADER_STORAGE_BUFFER
           : binding == GL_ATOMIC_COUNTER_BUFFER_BINDING ? GL_ATOMIC_COUNTER_BUFFER
                                                         : binding;
}

static void write_state(const struct fips_kit *kit, struct fips_state_change change)
{
    GLenum name = change.name;
    GLuint value = change.setter == FIPS_SET_PIXEL_TRANSFER ? 0 : (GLuint)change.value;
    switch (change.setter) {
    case FIPS_SET_SWITCH:
        if (is_indexed_switch(kit, name))
            (value ? kit->Enablei : kit->Disablei)(name, 0);
        else
            (value ? kit->Enable : kit->Disable)(name);
        break;
    case FIPS_SET_PIXEL_STORE:
        kit->PixelStorei(name, (GLint)value);
        break;
    case FIPS_SET_PIXEL_TRANSFER:
        kit->PixelTransferf(name, (GLfloat)change.value);
        break;
    case FIPS_SET_CLAMP:
        kit->ClampColor(name, value);
        break;
    case FIPS_SET_READ_BUFFER:
        kit->ReadBuffer(value);
        break;
    case FIPS_SET_FRAMEBUFFER:
        kit->BindFramebuffer(name == GL_READ_FRAMEBUFFER_BINDING ? GL_READ_FRAMEBUFFER
                             : kit->has_read_framebuffer         ? GL_DRAW_FRAMEBUFFER
                                                                 : GL_FRAMEBUFFER,
                             value);
        break;
    case FIPS_SET_RENDERBUFFER:
        kit->BindRenderbuffer(GL_RENDERBUFFER, value);
        break;
    case FIPS_SET_BUFFER:
        kit->driver->BindBuffer(buffer_target(name), value);
        break;
    }
}

bool fips_kit_save(struct fips_kit *kit, enum fips_setter setter, GLenum name)
{
    double old = read_state(kit, setter, name);
    bool is_deleted =
        old && ((setter == FIPS_SET_BUFFER && !kit->driver->IsBuffer((GLuint)old)) ||
                (setter == FIPS_SET_RENDERBUFFER && !kit->IsRenderbuffer((GLuint)old)));
    if (is_deleted || kit->change_count == FIPS_MAX_CHANGES)
        return false;
    kit->changes[kit->change_count++] = (struct fips_state_change){setter, name, old};
    return true;
}

bool fips_kit_set(struct fips_kit *kit, enum fips_setter setter, GLenum name, double value)
{
    if (read_state(kit, setter, name) == value)
        return true;
    if (!fips_kit_save(kit, setter, name))
        return false;
    write_state(kit, (struct fips_state_change){setter, name, value});
    return true;
}

void fips_kit_undo(struct fips_kit *kit, size_t kept)
{
    while (kit->change_count > kept) {
        struct fips_state_change old = kit->changes[--kit->change_count];
        if (read_state(kit, old.setter, old.name) != old.value)
            write_state(kit, old);
    }
}

void fips_kit_begin(struct fips_kit *kit)
{
    if (kit->has_debug_output)
        fips_kit_switch(kit, GL_DEBUG_OUTPUT, false);
    kit->quiet_count = kit->change_count;
    if (kit->BindFramebuffer && fips_kit_save(kit, FIPS_SET_FRAMEBUFFER, GL_FRAMEBUFFER_BINDING))
        kit->draw_framebuffer = (GLuint)kit->changes[kit->change_count - 1].value;
    if (kit->has_read_framebuffer)
        fips_kit_save(kit, FIPS_SET_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING);
}

/* Returns the first error, and clears all. */
static GLenum take_errors(const struct fips_kit *kit)
{
    GLenum first = kit->GetError();
    for (int i = 0; first && i < MOST_ERROR_FLAGS && kit->GetError(); i++)
        continue;
    return first;
}

void fips_kit_enter(struct fips_kit *kit)
{
    struct fips_gl_state *state = kit->state;
    GLenum pending = take_errors(kit);
    state->held_error = state->held_error ? state->held_error : pending;
    fips_kit_begin(kit);
}

void fips_kit_leave(struct fips_kit *kit)
{
    fips_kit_undo(kit, kit->quiet_count);
    fips_kit_suspend_condition(kit, false);
    for (size_t i = 0; i < FIPS_OCCLUSION_TARGETS; i++) {
        if (kit->ended_queries[i])
            kit->BeginQuery(occlusion_targets[i], kit->ended_queries[i]);
        kit->ended_queries[i] = 0;
    }
    kit->state->counting_queries |= kit->ended_bits;
    kit->ended_bits = 0;
    take_errors(kit);
    fips_kit_undo(kit, 0);
}

bool fips_kit_failed(struct fips_kit *kit)
{
    return take_errors(kit) != GL_NO_ERROR;
}

void fips_kit_suspend_queries(struct fips_kit *kit)
{
    struct fips_gl_state *state = kit->state;
    for (size_t i = 0; kit->queries_are_fresh && i < FIPS_OCCLUSION_TARGETS; i++) {
        unsigned bit = fips_occlusion_bit(occlusion_targets[i]) & state->counting_queries;
        GLint query = 0;
        if (bit)
            kit->GetQueryiv(occlusion_targets[i], GL_CURRENT_QUERY, &query);
        if (!query || !kit->IsQuery((GLuint)query))
            continue;
        kit->EndQuery(occlusion_targets[i]);
        kit->ended_queries[i] = (GLuint)query;
        kit->ended_bits |= bit;
        state->counting_queries &= ~bit;
    }
}

uint64_t fips_kit_take_result(struct fips_kit *kit, GLuint query, bool is_timestamp)
{
    size_t changes = kit->change_count;
    GLuint count = 0;
    GLuint64 ns = 0;
    if (!kit->driver->has_query_buffers ||
        fips_kit_set(kit, FIPS_SET_BUFFER, GL_QUERY_BUFFER_BINDING, 0)) {
        if (is_timestamp)
            kit->driver->GetQueryObjectui64v(query, GL_QUERY_RESULT, &ns);
        else
            kit->GetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    }
    fips_kit_undo(kit, changes);
    kit->DeleteQueries(1, &query);
    return ns + count;
}

void fips_kit_suspend_condition(struct fips_kit *kit, bool suspended)
{
    if (!kit->condition.query || kit->condition_is_suspended == suspended)
        return;
    kit->condition_is_suspended = suspended;
    if (!suspended) {
        kit->BeginConditionalRender(kit->condition.query, kit->condition.mode);
        return;
    }
    kit->EndConditionalRender();
    /* Then the program's call to begin it had failed. */
    if (fips_kit_failed(kit)) {
        kit->condition.query = 0;
        kit->condition_is_suspended = false;
    }
}
