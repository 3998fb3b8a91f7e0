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

CASES_MAIN(CASE(mesh_tasks), CASE(use_shader_program), CASE(copy_sub_buffer), CASE(unknown_draws))
