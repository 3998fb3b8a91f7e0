/* Several contexts and threads. Built for EGL and for GLX. */
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "cases.h"
#include "scene.h"

static void in_thread(void *(*function)(void *scene), struct scene *scene)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, scene) == 0);
    pthread_join(thread, NULL);
}

static void *bind_and_play(void *argument)
{
    const struct scene *scene = argument;
    CHECK(context_bind(&scene->context));
    scene_play(scene);
    context_unbind(&scene->context);
    return NULL;
}

/* Each context is left with queries in flight, and in the middle of a frame. */
static void alternate(const struct scene scenes[2])
{
    for (int frame = 0; frame < SCENE_FRAMES; frame++) {
        for (int i = 0; i < 2; i++) {
            CHECK(context_bind(&scenes[i].context));
            scene_draw(&scenes[i]);
        }
        for (int i = 0; i < 2; i++) {
            CHECK(context_bind(&scenes[i].context));
            context_swap(&scenes[i].context);
        }
    }
    for (int i = 0; i < 2; i++) {
        CHECK(context_bind(&scenes[i].context));
        glFinish();
        CHECK_GL_ERROR(GL_NO_ERROR);
    }
}

static void unrelated_contexts(void)
{
    struct scene scenes[2] = {scene_open(API_COMPAT), scene_open(API_CORE)};
    CHECK(scenes[0].red == scenes[1].red);
    alternate(scenes);
}

static void shared_contexts(void)
{
    struct scene scenes[2] = {scene_open(API_CORE)};
    scenes[1] = scene_open_shared(&scenes[0]);
    alternate(scenes);
}

/* Newer versions of llvmpipe ignore the request for a glthread. */
static void shared_contexts_telling_of_glthread(void)
{
    shared_contexts();
    glob_t threads;
    CHECK(glob("/proc/self/task/*/comm", 0, NULL, &threads) == 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char name[32];
        FILE *file = fopen(threads.gl_pathv[i], "r");
        if (!file)
            continue;
        if (fgets(name, sizeof name, file) && strstr(name, ":gl0"))
            puts("glthread");
        fclose(file);
    }
    globfree(&threads);
}

static void share_group_outlives_first_context(void)
{
    struct scene first = scene_open(API_COMPAT);
    scene_play(&first);
    struct scene second = scene_open_shared(&first);
    context_destroy(&first.context);
    scene_play(&second);
}

static void concurrent_threads(void)
{
    struct scene scenes[3];
    pthread_t threads[LENGTH(scenes)];
    for (size_t i = 0; i < LENGTH(scenes); i++) {
        scenes[i] = scene_open(API_COMPAT);
        context_unbind(&scenes[i].context);
    }
    for (size_t i = 0; i < LENGTH(scenes); i++)
        CHECK(pthread_create(&threads[i], NULL, bind_and_play, &scenes[i]) == 0);
    for (size_t i = 0; i < LENGTH(scenes); i++)
        pthread_join(threads[i], NULL);
}

static void move_between_threads(void)
{
    struct scene scene = scene_open(API_COMPAT);
    context_unbind(&scene.context);
    in_thread(bind_and_play, &scene);
    bind_and_play(&scene);
}

static void *play_and_stay_bound(void *argument)
{
    const struct scene *scene = argument;
    CHECK(context_bind(&scene->context));
    scene_play(scene);
    return NULL;
}

static void thread_ends_while_bound(void)
{
    struct scene scene = scene_open(API_COMPAT);
    context_unbind(&scene.context);
    in_thread(play_and_stay_bound, &scene);
    scene_run();
}

static void (*disturb)(const struct context *context);

/* The program in use belongs to the context, and must survive the disturbance. */
static void draw_disturbed(const struct scene *scene)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(scene->red);
    scene_cover(1);
    disturb(&scene->context);
    scene_cover(SCENE_RED_DRAWS - 1);
    glUseProgram(scene->green);
    scene_cover(SCENE_GREEN_DRAWS);
}

static void play_disturbed(void (*disturbance)(const struct context *context))
{
    struct scene scene = scene_open(API_COMPAT);
    disturb = disturbance;
    scene_play_with(&scene, draw_disturbed);
}

static void bind_again(const struct context *context)
{
    CHECK(context_bind(context));
}

static void rebind_same_context(void)
{
    play_disturbed(bind_again);
}

static void draw_unbound(const struct context *context)
{
    context_unbind(context);
    scene_cover(1);
    CHECK(context_bind(context));
}

static void call_without_context(void)
{
    play_disturbed(draw_unbound);
}

static void bind_surface_alone(const struct context *context)
{
    struct context surface_alone = *context;
    surface_alone.handle = NULL;
    CHECK(!context_bind(&surface_alone));
}

static void failed_unbind(void)
{
    play_disturbed(bind_surface_alone);
}

static struct context destroyed;

static void bind_destroyed(const struct context *context)
{
    (void)context;
    CHECK(!context_bind(&destroyed));
}

static void failed_bind_of_destroyed_context(void)
{
    struct scene scene = scene_open(API_COMPAT);
    destroyed = context_create((struct context_options){.api = API_COMPAT});
    context_destroy(&destroyed);
    disturb = bind_destroyed;
    scene_play_with(&scene, draw_disturbed);
}

static void *fail_to_bind(void *scene)
{
    CHECK(!context_bind(&((struct scene *)scene)->context));
    scene_cover(1);
    return NULL;
}

static void bind_from_second_thread(const struct context *context)
{
    in_thread(fail_to_bind, &(struct scene){.context = *context});
}

/* For EGL only: Mesa's GLX lets two threads share a context. */
static void failed_bind_of_busy_context(void)
{
    play_disturbed(bind_from_second_thread);
}

/* It lives on until it is unbound. */
static void destroy_current_context(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    context_destroy(&scene.context);
    scene_draw(&scene);
    glFinish();
    CHECK_GL_ERROR(GL_NO_ERROR);
    context_unbind(&scene.context);
}

/* A handle is an address, which the next context often gets again. */
static void recreate_contexts(void)
{
    for (int i = 0; i < 3; i++) {
        struct scene scene = scene_open(API_COMPAT);
        scene_play(&scene);
        context_unbind(&scene.context);
        context_destroy(&scene.context);
    }
}

CASES_MAIN(CASE(unrelated_contexts), CASE(shared_contexts),
           CASE(shared_contexts_telling_of_glthread), CASE(share_group_outlives_first_context),
           CASE(concurrent_threads), CASE(move_between_threads), CASE(thread_ends_while_bound),
           CASE(rebind_same_context), CASE(call_without_context), CASE(failed_unbind),
           CASE(failed_bind_of_destroyed_context), CASE(failed_bind_of_busy_context),
           CASE(destroy_current_context), CASE(recreate_contexts))
