#include "gl/driver/driver.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

const struct fips_window_system fips_glx = {"glXGetProcAddressARB", "glXGetCurrentContext"};
const struct fips_window_system fips_egl = {"eglGetProcAddress", "eglGetCurrentContext"};

fips_function fips_driver_symbol(fips_function neighbour, const char *name)
{
    fips_function found = fips_symbol_in(fips_object_at((void *)neighbour), name);
    return found ? found : fips_symbol_after_us(name, NULL);
}

fips_function fips_driver_function(const struct fips_driver *driver, const char *name)
{
    fips_function found = driver->get_proc_address ? driver->get_proc_address(name) : NULL;
    /* An interposer below us may look the name up globally, and so hand us our own wrapper. That
     * is harmless: wrappers forward nested calls. Before EGL 1.5, core functions are only symbols.
     */
    return found ? found : fips_symbol_after_us(name, NULL);
}

/* "OpenGL ES 3.2 Mesa" and "4.6.0 NVIDIA" give 32 and 46. */
static int parse_version(const char *text)
{
    text += strcspn(text, "0123456789");
    return text[0] && text[1] == '.' && text[2] ? (text[0] - '0') * 10 + text[2] - '0' : 0;
}

/* Each name has a space on both sides. */
static void list_extensions(const struct fips_driver *driver, struct fips_text *list)
{
    bool indexed = driver->version >= 30 && driver->GetStringi;
    GLint count = indexed ? fips_driver_integer(driver, GL_NUM_EXTENSIONS) : 1;
    fips_text_add(list, " ");
    for (GLint i = 0; i < count; i++) {
        const GLubyte *names = indexed ? driver->GetStringi(GL_EXTENSIONS, (GLuint)i)
                                       : driver->GetString(GL_EXTENSIONS);
        fips_text_add(list, names ? (const char *)names : "");
        fips_text_add(list, " ");
    }
}

bool fips_driver_has_extension(const struct fips_driver *driver, const char *name)
{
    struct fips_text list = {0}, word = {0};
    list_extensions(driver, &list);
    fips_text_format(&word, " GL_%s ", name);
    bool found = !word.failed && strstr(fips_text_string(&list), fips_text_string(&word));
    fips_text_free(&list);
    fips_text_free(&word);
    return found;
}

#define HAS(name) (strstr(extensions, " GL_" name " ") != NULL)

static bool is_compatibility(const struct fips_driver *driver, const char *extensions)
{
    if (driver->is_es)
        return false;
    if (driver->version >= 30 &&
        fips_driver_integer(driver, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT)
        return false;
    if (driver->version >= 32)
        return !(fips_driver_integer(driver, GL_CONTEXT_PROFILE_MASK) &
                 GL_CONTEXT_CORE_PROFILE_BIT);
    return driver->version < 31 || HAS("ARB_compatibility");
}

static void find_features(struct fips_driver *driver, const char *extensions)
{
    int desktop = driver->is_es ? 0 : driver->version, es = driver->is_es ? driver->version : 0;
    driver->is_compatibility = is_compatibility(driver, extensions);
    driver->has_programs = driver->version >= 20 && driver->IsProgram && driver->GetProgramiv;
    driver->has_pipelines = desktop >= 41 || es >= 31 || HAS("ARB_separate_shader_objects") ||
                            (es && HAS("EXT_separate_shader_objects"));
    driver->has_arb_programs = driver->is_compatibility && driver->GetProgramivARB &&
                               HAS("ARB_vertex_program") && HAS("ARB_fragment_program");
    driver->has_query_buffers =
        desktop >= 44 || HAS("ARB_query_buffer_object") || HAS("AMD_query_buffer_object");
    driver->has_disjoint = es && HAS("EXT_disjoint_timer_query");
    driver->has_fences = (desktop >= 32 || es >= 30 || HAS("ARB_sync")) && driver->Flush &&
                         driver->FenceSync && driver->ClientWaitSync && driver->WaitSync &&
                         driver->DeleteSync;
    driver->flushes_on_release =
        !HAS("KHR_context_flush_control") ||
        fips_driver_integer(driver, GL_CONTEXT_RELEASE_BEHAVIOR) != GL_NONE;
}

static void find_timers(struct fips_driver *driver, const char *extensions)
{
    bool both =
        driver->is_es ? driver->has_disjoint : driver->version >= 33 || HAS("ARB_timer_query");
    if (!both && (driver->is_es || driver->version < 15 || !HAS("EXT_timer_query")))
        return;
    bool complete = true;
#define X(name)                                                                                    \
    driver->name = (gl##name##_function)fips_driver_function(                                      \
        driver, driver->is_es ? "gl" #name "EXT" : "gl" #name);                                    \
    complete &= driver->name != NULL;
    FIPS_QUERY_FUNCTIONS(X)
#undef X
    if (!both)
        driver->GetQueryObjectui64v = (glGetQueryObjectui64v_function)fips_driver_function(
            driver, "glGetQueryObjectui64vEXT");
    if (!complete || !driver->GetQueryObjectui64v)
        return;
    driver->GetQueryiv(GL_TIME_ELAPSED, GL_QUERY_COUNTER_BITS, &driver->elapsed_bits);
    if (both)
        driver->GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &driver->timestamp_bits);
    driver->has_gpu_clock = driver->timestamp_bits && driver->GetInteger64v &&
                            (driver->version >= (driver->is_es ? 30 : 32) || HAS("ARB_sync"));
}

bool fips_driver_init(struct fips_driver *driver, const struct fips_window_system *system,
                      fips_function neighbour)
{
    driver->get_proc_address =
        (fips_function(*)(const char *))fips_driver_symbol(neighbour, system->get_proc_address);
    driver->system = system;
    driver->get_current_context =
        (void *(*)(void))fips_driver_symbol(neighbour, system->get_current_context);
#define X(name) driver->name = (gl##name##_function)fips_driver_function(driver, "gl" #name);
    FIPS_PLAIN_FUNCTIONS(X)
#undef X
    if (!driver->get_current_context || !driver->GetString || !driver->GetIntegerv ||
        !driver->Finish)
        return false;
    const char *version = (const char *)driver->GetString(GL_VERSION);
    driver->renderer = (const char *)driver->GetString(GL_RENDERER);
    if (!version || !driver->renderer)
        return false;
    driver->is_es = strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0;
    driver->version = parse_version(version);

    struct fips_text extensions = {0};
    list_extensions(driver, &extensions);
    find_features(driver, fips_text_string(&extensions));
    find_timers(driver, fips_text_string(&extensions));
    fips_text_free(&extensions);
    return true;
}
