#include "gl/measure/experiments/kit.h"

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
        /* GL's EXT_separate_shader_objects is unlike GLES's; and ARB only means GL. */
        bool is_arb = strncmp(*extensions, "ARB", 3) == 0;
        if (is_arb == driver->is_es || !fips_driver_has_extension(driver, *extensions))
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

static bool has(const struct fips_driver *driver, int gl, int es, const char *extension)
{
    return is_since(driver, gl, es) || fips_driver_has_extension(driver, extension);
}

bool fips_kit_load(struct fips_kit *kit)
{
    const struct fips_driver *driver = &kit->state->driver;
    bool is_whole = driver->version >= 30 && driver->has_programs && driver->IsEnabled;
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
#define X(name, gl_version, es_version, ...)                                                       \
    kit->name = (gl##name##_function)find_optional(driver, "gl" #name, gl_version, es_version,     \
                                                   (const char *[]){__VA_ARGS__, NULL});
    FIPS_KIT_OPTIONAL_FUNCTIONS(X)
#undef X
    kit->has_debug_output = has(driver, 43, 32, "KHR_debug");
    kit->has_layers = has(driver, 32, 32, "EXT_geometry_shader");
    kit->has_feedback_objects = has(driver, 40, 30, "ARB_transform_feedback2");
    kit->has_primitive_queries = has(driver, 30, 32, "EXT_geometry_shader");
    kit->has_tessellation = has(driver, 40, 32, "ARB_tessellation_shader");
    kit->has_storage_buffers = has(driver, 43, 31, "ARB_shader_storage_buffer_object");
    kit->has_immutable_textures = has(driver, 42, 30, "ARB_texture_storage");
    kit->reads_depth = has(driver, 10, 0, "NV_read_depth");
    kit->reads_stencil = has(driver, 10, 0, "NV_read_stencil");
    return is_whole;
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
    kit->had_debug_output = kit->has_debug_output && state->driver.IsEnabled(GL_DEBUG_OUTPUT);
    if (kit->had_debug_output)
        kit->Disable(GL_DEBUG_OUTPUT);
    kit->draw_framebuffer = (GLuint)fips_kit_integer(kit, GL_DRAW_FRAMEBUFFER_BINDING);
    kit->read_framebuffer = (GLuint)fips_kit_integer(kit, GL_READ_FRAMEBUFFER_BINDING);
}

static void put_back(const struct fips_kit *kit, GLenum target, GLenum binding, GLuint name)
{
    if ((GLuint)fips_kit_integer(kit, binding) != name)
        kit->BindFramebuffer(target, name);
}

void fips_kit_leave(struct fips_kit *kit)
{
    put_back(kit, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING, kit->draw_framebuffer);
    put_back(kit, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING, kit->read_framebuffer);
    fips_kit_unswitch(kit, 0);
    fips_kit_suspend_condition(kit, false);
    for (size_t i = 0; i < FIPS_OCCLUSION_TARGETS; i++) {
        if (kit->ended_queries[i])
            kit->BeginQuery(occlusion_targets[i], kit->ended_queries[i]);
        kit->ended_queries[i] = 0;
    }
    kit->state->counting_queries |= kit->ended_bits;
    kit->ended_bits = 0;
    take_errors(kit);
    if (kit->had_debug_output)
        kit->Enable(GL_DEBUG_OUTPUT);
}

bool fips_kit_failed(struct fips_kit *kit)
{
    return take_errors(kit) != GL_NO_ERROR;
}

static void set_switch(const struct fips_kit *kit, GLenum name, bool on)
{
    if (kit->Enablei && (name == GL_BLEND || (name == GL_SCISSOR_TEST && kit->ScissorIndexed)))
        (on ? kit->Enablei : kit->Disablei)(name, 0);
    else
        (on ? kit->Enable : kit->Disable)(name);
}

void fips_kit_switch(struct fips_kit *kit, GLenum name, bool on)
{
    if (kit->state->driver.IsEnabled(name) == on || kit->switched_count == FIPS_MAX_SWITCHED)
        return;
    kit->switched[kit->switched_count++] = (struct fips_switch){name, !on};
    set_switch(kit, name, on);
}

void fips_kit_unswitch(struct fips_kit *kit, size_t kept)
{
    while (kit->switched_count > kept) {
        const struct fips_switch *last = &kit->switched[--kit->switched_count];
        set_switch(kit, last->name, last->was_on);
    }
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

uint64_t fips_kit_take_result(const struct fips_kit *kit, GLuint query, bool is_timestamp)
{
    const struct fips_driver *driver = &kit->state->driver;
    GLuint buffer =
        driver->has_query_buffers ? (GLuint)fips_kit_integer(kit, GL_QUERY_BUFFER_BINDING) : 0;
    GLuint count = 0;
    GLuint64 ns = 0;
    /* A buffer that another context has deleted could not be bound again. */
    if (!buffer || driver->IsBuffer(buffer)) {
        if (buffer)
            driver->BindBuffer(GL_QUERY_BUFFER, 0);
        if (is_timestamp)
            driver->GetQueryObjectui64v(query, GL_QUERY_RESULT, &ns);
        else
            kit->GetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
        if (buffer)
            driver->BindBuffer(GL_QUERY_BUFFER, buffer);
    }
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
