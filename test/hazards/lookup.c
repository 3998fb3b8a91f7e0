/* Symbol lookups in a program that is linked to GL, to libfirst.so and to libsecond.so. */
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "cases.h"
#include "scene.h"

const char *library_name(void);
const char *name_after_first(void);
const char *name_after_second(void);

__attribute__((visibility("default"))) const int exported_by_program = 1;

static void next_is_relative_to_the_caller(void)
{
    __typeof__(library_name) *next = loader_symbol(RTLD_NEXT, "library_name");
    CHECK(strcmp(next(), "first") == 0);
    CHECK(strcmp(name_after_first(), "second") == 0);
    CHECK(strcmp(name_after_second(), "none") == 0);
    CHECK(!dlsym(RTLD_NEXT, "exported_by_program"));
    scene_run();
}

static void draw_through(void *handle, const struct scene *scene)
{
    __typeof__(glClear) *clear = loader_symbol(handle, "glClear");
    __typeof__(glUseProgram) *use_program = loader_symbol(handle, "glUseProgram");
    __typeof__(glDrawArrays) *draw_arrays = loader_symbol(handle, "glDrawArrays");
    clear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < SCENE_RED_DRAWS + SCENE_GREEN_DRAWS; i++) {
        use_program(i < SCENE_RED_DRAWS ? scene->red : scene->green);
        draw_arrays(GL_TRIANGLES, 0, 3);
    }
}

static void play_with(void (*draw)(const struct scene *scene))
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play_with(&scene, draw);
}

static void draw_through_next(const struct scene *scene)
{
    draw_through(RTLD_NEXT, scene);
}

static void gl_from_next(void)
{
    play_with(draw_through_next);
}

static void draw_through_default(const struct scene *scene)
{
    draw_through(RTLD_DEFAULT, scene);
}

static void gl_from_default(void)
{
    play_with(draw_through_default);
}

static void draw_through_own_handle(const struct scene *scene)
{
    void *self = loader_open(NULL);
    CHECK(dlsym(self, "exported_by_program") == &exported_by_program);
    draw_through(self, scene);
}

static void gl_from_own_handle(void)
{
    play_with(draw_through_own_handle);
}

static void draw_through_each_library(const struct scene *scene)
{
    static const char *const libraries[] = {"libGLESv2.so.2", "libOpenGL.so.0", "libGL.so.1"};
    static unsigned frame;
    draw_through(loader_open(libraries[frame++ % LENGTH(libraries)]), scene);
}

static void gl_from_several_libraries(void)
{
    play_with(draw_through_each_library);
}

static void draw_leaving_no_dlerror(const struct scene *scene)
{
    dlerror();
    scene_draw(scene);
    CHECK(!dlerror());
    CHECK(dlsym(loader_open("libOpenGL.so.0"), "glDrawElements") && !dlerror());
    CHECK(context_proc_address("glDrawArraysInstancedARB") && !dlerror());
}

static void success_leaves_no_dlerror(void)
{
    play_with(draw_leaving_no_dlerror);
}

static void pending_dlerror_survives(void)
{
    struct scene scene = scene_open(API_COMPAT);
    /* The first use of each function is when a lazy interposer would look it up. */
    CHECK(!dlsym(RTLD_DEFAULT, "no_such_symbol"));
    glUseProgram(scene.red);
    glCopyPixels(0, 0, 0, 0, GL_COLOR);
    const char *message = dlerror();
    CHECK(message && strstr(message, "no_such_symbol"));
    scene_play(&scene);
}

/* Calls with nothing to do, since a driver at work may change errno itself. */
static void errno_survives(void)
{
    struct scene scene = scene_open(API_COMPAT);
    void *gl = loader_open("libOpenGL.so.0");
    scene_play(&scene);
    for (int frame = 0; frame < SCENE_FRAMES; frame++) {
        errno = EDOM;
        CHECK(dlsym(gl, "glClear") && errno == EDOM);
        glClear(0);
        CHECK(errno == EDOM);
        for (int i = 0; i < SCENE_RED_DRAWS + SCENE_GREEN_DRAWS; i++) {
            glUseProgram(i < SCENE_RED_DRAWS ? scene.red : scene.green);
            glDrawArrays(GL_TRIANGLES, 0, 0);
            CHECK(errno == EDOM);
        }
        context_swap(&scene.context);
        CHECK(errno == EDOM);
    }
    glFinish();
}

/* Which of these are NULL is up to the system; the test compares the output with a bare run's. */
static void proc_address_of_anything(void)
{
    static const char *const names[] = {
        "glNoSuchFunction", "eglNoSuchFunction", "glXSwapBuffers", "glXMakeCurrent",
        "glDrawArraysEXT",  "eglSwapBuffers",    "dlsym",          "",
    };
    void *(*egl)(const char *) = loader_symbol(RTLD_DEFAULT, "eglGetProcAddress");
    void *(*glx)(const char *) = loader_symbol(loader_open("libGLX.so.0"), "glXGetProcAddress");
    for (size_t i = 0; i < LENGTH(names); i++)
        printf("%s: EGL %d, GLX %d\n", names[i], egl(names[i]) != NULL, glx(names[i]) != NULL);
    scene_run();
}

CASES_MAIN(CASE(next_is_relative_to_the_caller), CASE(gl_from_next), CASE(gl_from_default),
           CASE(gl_from_own_handle), CASE(gl_from_several_libraries),
           CASE(success_leaves_no_dlerror), CASE(pending_dlerror_survives), CASE(errno_survives),
           CASE(proc_address_of_anything))
