/* A program that is not linked to GL, and loads it or a plugin later. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/mman.h>

#include <EGL/egl.h>

#include "cases.h"
#include "scene.h"

/* Found only through this program's RUNPATH. */
#define PLUGIN "libplugin.so"

static void call(void *plugin, const char *name)
{
    if (!plugin)
        FAIL(dlerror());
    ((void (*)(void))loader_symbol(plugin, name))();
}

static void run_loaded_scene(void)
{
    loader_use_egl();
    scene_run();
}

static void plugin_by_runpath(void)
{
    call(dlopen(PLUGIN, RTLD_LAZY | RTLD_LOCAL), "plugin_run");
}

static void plugin_by_origin(void)
{
    call(dlopen("$ORIGIN/libraries/" PLUGIN, RTLD_NOW | RTLD_LOCAL), "plugin_run");
}

static void plugin_looks_up_own_scope(void)
{
    call(loader_open(PLUGIN), "plugin_look_up_own_scope");
}

static void plugin_with_deepbind(void)
{
    call(dlopen(PLUGIN, RTLD_NOW | RTLD_DEEPBIND), "plugin_run");
    run_loaded_scene();
}

/* Mesa itself crashes on creating a context in a second namespace. */
static void plugin_in_own_namespace(void)
{
    call(dlmopen(LM_ID_NEWLM, PLUGIN, RTLD_NOW), "plugin_call_without_context");
    run_loaded_scene();
}

static void check_absent(void *handle, const char *name)
{
    if (dlsym(handle, name))
        FAIL(name);
    const char *message = dlerror();
    CHECK(message && strstr(message, name));
}

static void check_no_gl_in(void *handle)
{
    static const char *const names[] = {"glClear",        "glDrawArrays",      "glXSwapBuffers",
                                        "eglSwapBuffers", "glXGetProcAddress", "eglGetProcAddress"};
    for (size_t i = 0; i < LENGTH(names); i++)
        check_absent(handle, names[i]);
}

static void probe_before_loading(void)
{
    check_no_gl_in(RTLD_DEFAULT);
    check_no_gl_in(RTLD_NEXT);
    check_no_gl_in(loader_open(NULL));
    run_loaded_scene();
}

static void probe_unrelated_handles(void)
{
    run_loaded_scene();
    check_no_gl_in(loader_open("libm.so.6"));
    check_absent(loader_open("libEGL.so.1"), "glXSwapBuffers");
    check_absent(loader_open("libOpenGL.so.0"), "eglSwapBuffers");
    check_absent(loader_open("libGLESv2.so.2"), "glBegin");
    /* The libraries are loaded, but not into the global scope. */
    check_no_gl_in(RTLD_DEFAULT);
}

#pragma weak glClear
#pragma weak eglGetProcAddress
#pragma weak eglMakeCurrent

/* Bare, these references are NULL. An interposer cannot hide its own, so they must fail softly. */
static void weak_references(void)
{
    if (glClear)
        glClear(GL_COLOR_BUFFER_BIT);
    if (eglGetProcAddress)
        CHECK(!eglGetProcAddress("glClear"));
    if (eglMakeCurrent)
        CHECK(!eglMakeCurrent(EGL_NO_DISPLAY, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    run_loaded_scene();
}

/* Keeps a library from coming back to the same place, where a stale pointer would still work. */
static void block_if_unmapped(const Dl_info *function)
{
    size_t length = (char *)function->dli_saddr - (char *)function->dli_fbase + 1;
    void *block = mmap(function->dli_fbase, length, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    CHECK(block != MAP_FAILED || errno == EEXIST);
}

static void unload_and_reload(void)
{
    for (int round = 0; round < 2; round++) {
        void *egl = loader_open("libEGL.so.1");
        void *gl = loader_open("libOpenGL.so.0");
        loader_use_handles(egl, gl);
        struct scene scene = scene_open(API_COMPAT);
        scene_play(&scene);
        context_unbind(&scene.context);
        context_destroy(&scene.context);
        CHECK(CALL(eglTerminate)(scene.context.display) && CALL(eglReleaseThread)());

        Dl_info in_egl, in_gl;
        CHECK(dladdr(CALL(eglWaitNative), &in_egl) && dladdr(CALL(glViewport), &in_gl));
        CHECK(dlclose(gl) == 0 && dlclose(egl) == 0);
        block_if_unmapped(&in_egl);
        block_if_unmapped(&in_gl);
    }
}

static struct {
    struct scene scene;
    struct context other;
    __typeof__(eglMakeCurrent) *make_current;
    sem_t started;
    bool armed;
} load;

__attribute__((visibility("default"))) void host_plugin_loading(void)
{
    if (!load.armed)
        return;
    sem_post(&load.started);
    /* Lets the other thread get as far as the loader's lock, holding whatever locks it holds. */
    usleep(50 * 1000);
    context_unbind(&load.scene.context);
    CHECK(context_bind(&load.scene.context));
    scene_play(&load.scene);
}

static void *bind_during_load(void *unused)
{
    EGLSurface surface = (EGLSurface)load.other.surface;
    sem_wait(&load.started);
    CHECK(load.make_current(load.other.display, surface, surface, load.other.handle));
    context_unbind(&load.other);
    return unused;
}

static void two_threads_during_dlopen(void)
{
    loader_use_egl();
    load.scene = scene_open(API_COMPAT);
    load.other = context_create((struct context_options){.api = API_COMPAT});
    load.make_current = CALL(eglMakeCurrent);
    load.armed = true;
    sem_init(&load.started, 0, 0);

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, bind_during_load, NULL) == 0);
    loader_open(PLUGIN);
    pthread_join(thread, NULL);
}

CASES_MAIN(CASE(plugin_by_runpath), CASE(plugin_by_origin), CASE(plugin_looks_up_own_scope),
           CASE(plugin_with_deepbind), CASE(plugin_in_own_namespace), CASE(probe_before_loading),
           CASE(probe_unrelated_handles), CASE(weak_references), CASE(unload_and_reload),
           CASE(two_threads_during_dlopen))
