/* Entry points that few drivers have. libglvnd gives stubs that do nothing for those that it lacks.
 */
#include <GL/glx.h>

#include "cases.h"
#include "scene.h"

static void mesh_tasks(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    void (*draw)(GLuint, GLuint, GLuint) = context_proc_address("glDrawMeshTasksEXT");
    void (*draw_indirect)(GLintptr) = context_proc_address("glDrawMeshTasksIndirectEXT");
    draw(0, 0, 0);
    draw_indirect(0);
    glFinish();
}

static void use_shader_program(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    void (*use)(GLenum, GLuint) = context_proc_address("glUseShaderProgramEXT");
    use(GL_FRAGMENT_SHADER, scene.red);
    scene_cover(1);
    glFinish();
}

static void copy_sub_buffer(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    PFNGLXCOPYSUBBUFFERMESAPROC present = context_proc_address("glXCopySubBufferMESA");
    for (int frame = 0; frame < SCENE_FRAMES; frame++) {
        scene_draw(&scene);
        present(scene.context.display, scene.context.surface, 0, 0, 1, 1);
    }
    glFinish();
}

static void unknown_draws(void)
{
    context_proc_address("glDrawBuffers");
    scene_run();
    context_proc_address("glDrawSplatsEXT");
    context_proc_address("glDispatchRaysEXT");
}

static void string_markers(void)
{
    struct scene scene = scene_open(API_COMPAT);
    void (*event)(GLsizei, const char *) = context_proc_address("glInsertEventMarkerEXT");
    void (*string)(GLsizei, const void *) = context_proc_address("glStringMarkerGREMEDY");
    PFNGLDEBUGMESSAGEINSERTPROC message = context_proc_address("glDebugMessageInsert");
    for (int frame = 0; frame < 150; frame++) {
        char numbered[32];
        snprintf(numbered, sizeof(numbered), "frame %d", frame);
        event(0, numbered);
        if (frame == 10 || frame == 140)
            string(4, "door and more");
        if (frame == 20 || frame == 30)
            message(GL_DEBUG_SOURCE_APPLICATION,
                    frame == 20 ? GL_DEBUG_TYPE_OTHER : GL_DEBUG_TYPE_MARKER, 0,
                    GL_DEBUG_SEVERITY_NOTIFICATION, -1, "\"boss\"\n");
        scene_draw(&scene);
        context_swap(&scene.context);
    }
}

/* 200 markers in every frame, and from frame 1 a new one in each. Letters tell them apart. */
static void rare_markers_among_many(void)
{
    struct scene scene = scene_open(API_COMPAT);
    void (*event)(GLsizei, const char *) = context_proc_address("glInsertEventMarkerEXT");
    for (int frame = 0; frame <= 40; frame++) {
        for (int i = 0; i < 200; i++)
            event(0, (char[]){'-', (char)('a' + i % 20), (char)('a' + i / 20), 0});
        if (frame)
            event(0, (char[]){'+', (char)('a' + frame % 20), (char)('a' + frame / 20), 0});
        scene_draw(&scene);
        context_swap(&scene.context);
    }
}

CASES_MAIN(CASE(string_markers), CASE(rare_markers_among_many), CASE(mesh_tasks),
           CASE(use_shader_program), CASE(copy_sub_buffer), CASE(unknown_draws))
