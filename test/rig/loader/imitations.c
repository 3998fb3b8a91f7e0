/* These replace entries of Mesa's dispatch table. That is below every way of finding a GL function,
 * so neither the program nor fips can tell them from the driver. */
#include "loader/imitations.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>

#include "base/ledger.h"
#include "base/settings.h"
#include "base/util.h"

typedef void (*gl_function)(void);
typedef void (*query_getter)(GLuint query, GLenum what, void *result);

/* The driver's own entries. They are the same in all contexts, as glthread is in all or none. */
static gl_function get_query_iv, get_query_uiv, get_query_i64v, get_query_ui64v;
static gl_function get_integer_64, finish;

/* panfrost and asahi wait for a query's work even when asked only whether it is done. */
static void poll_and_block(gl_function real, GLuint query, GLenum what, void *result)
{
    if (what == GL_QUERY_RESULT_AVAILABLE || what == GL_QUERY_RESULT_NO_WAIT) {
        GLuint is_available = 0;
        ((query_getter)get_query_uiv)(query, GL_QUERY_RESULT_AVAILABLE, &is_available);
        ledger.blocked_polls += !is_available;
        ((query_getter)real)(query, GL_QUERY_RESULT, result);
    }
    ((query_getter)real)(query, what, result);
}

static void blocking_get_query_iv(GLuint query, GLenum what, void *result)
{
    poll_and_block(get_query_iv, query, what, result);
}

static void blocking_get_query_uiv(GLuint query, GLenum what, void *result)
{
    poll_and_block(get_query_uiv, query, what, result);
}

static void blocking_get_query_i64v(GLuint query, GLenum what, void *result)
{
    poll_and_block(get_query_i64v, query, what, result);
}

static void blocking_get_query_ui64v(GLuint query, GLenum what, void *result)
{
    poll_and_block(get_query_ui64v, query, what, result);
}

/* d3d12, SVGA3D and zink without calibrated timestamps read the clock by waiting for a query. */
static void draining_get_integer_64(GLenum what, GLint64 *result)
{
    if (what == GL_TIMESTAMP) {
        ledger.drained_clocks++;
        finish();
    }
    ((PFNGLGETINTEGER64VPROC)get_integer_64)(what, result);
}

/* In the current context's table. libglapi is among the driver's dependencies. */
static gl_function *find_entry(void *driver, const char *name)
{
    gl_function *(*get_table)(void) = dlsym(driver, "_glapi_get_dispatch");
    int (*get_offset)(const char *) = dlsym(driver, "_glapi_get_proc_offset");
    if (!get_table || !get_offset || get_offset(name) < 0)
        DIE("cannot find %s in Mesa's dispatch table", name);
    return get_table() + get_offset(name);
}

static void replace(void *driver, const char *name, gl_function imitation, gl_function *real)
{
    gl_function *entry = find_entry(driver, name);
    if (*entry != imitation) {
        *real = *entry;
        *entry = imitation;
    }
}

void imitations_install(void *driver)
{
    if (settings()->poll_blocks) {
        replace(driver, "glGetQueryObjectiv", (gl_function)blocking_get_query_iv, &get_query_iv);
        replace(driver, "glGetQueryObjectuiv", (gl_function)blocking_get_query_uiv, &get_query_uiv);
        replace(driver, "glGetQueryObjecti64v", (gl_function)blocking_get_query_i64v,
                &get_query_i64v);
        replace(driver, "glGetQueryObjectui64v", (gl_function)blocking_get_query_ui64v,
                &get_query_ui64v);
    }
    if (settings()->clock_drains) {
        finish = *find_entry(driver, "glFinish");
        replace(driver, "glGetInteger64v", (gl_function)draining_get_integer_64, &get_integer_64);
    }
}
