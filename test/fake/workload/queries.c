/* Programs that use the query machinery themselves. */
#include "workload.h"

#include <pthread.h>
#include <string.h>

enum {
    FRAMES = 20,
    EVENT_FRAME = 8
};

/* One disjoint event in mid-frame. The program reads the flag `read_after` frames later, or at once
 * if that is 0, and must see it exactly once. */
void scenario_disjoint(void)
{
    uint64_t read_frame = EVENT_FRAME + option("read_after", 0);
    GLuint programs[] = {create_program(), create_program()};

    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        draw_with(programs[0], MS(1));
        draw_with(programs[1], MS(4));
        if (frame == EVENT_FRAME)
            fake_disjoint();
        if (frame >= read_frame)
            EXPECT(get_integer(GL_GPU_DISJOINT_EXT) == (frame == read_frame));
        draw(MS(4));
        swap();
    }
}

/* From some frame on, times a part of each frame. The part starts and ends amid draws of one
 * program, where a profiler has a span open. */
void scenario_own_timer(void)
{
    bool gles = strcmp(text_option("api", ""), "gles") == 0;
    GLuint programs[] = {create_program(), create_program()}, queries[FRAMES];
    (gles ? glGenQueriesEXT : glGenQueries)(FRAMES, queries);

    for (int frame = 0; frame < FRAMES; frame++) {
        draw_with(programs[0], MS(1) + frame);
        GLint active = -1;
        (gles ? glGetQueryivEXT : glGetQueryiv)(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &active);
        EXPECT(active == 0);
        if (frame >= EVENT_FRAME)
            (gles ? glBeginQueryEXT : glBeginQuery)(GL_TIME_ELAPSED, queries[frame]);
        draw(MS(2) + frame);
        draw_with(programs[1], MS(3));
        if (frame >= EVENT_FRAME)
            (gles ? glEndQueryEXT : glEndQuery)(GL_TIME_ELAPSED);
        draw(MS(4) + frame);
        swap();
    }

    glFinish();
    for (int frame = EVENT_FRAME; frame < FRAMES; frame++) {
        GLuint64 ns = 0;
        (gles ? glGetQueryObjectui64vEXT : glGetQueryObjectui64v)(queries[frame], GL_QUERY_RESULT,
                                                                  &ns);
        EXPECT(ns == MS(5) + frame);
    }
}

/* Uses query names that it never generated, while a profiler's results are in flight under them. */
void scenario_picked_name(void)
{
    enum {
        NAMES = 64
    };
    GLuint programs[] = {create_program(), create_program()};

    for (int frame = 0; frame < FRAMES; frame++) {
        draw_with(programs[0], MS(1));
        draw_with(programs[1], MS(2));
        for (GLuint name = 1; frame == EVENT_FRAME && name <= NAMES; name++) {
            EXPECT(!glIsQuery(name));
            glBeginQuery(GL_SAMPLES_PASSED, name);
            draw(MS(2));
            glEndQuery(GL_SAMPLES_PASSED);
        }
        swap();
    }
    for (GLuint name = 1; name <= NAMES; name++)
        EXPECT(glIsQuery(name));
}

void scenario_query_buffer(void)
{
    GLuint buffer = create_buffer();
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    scenario_plain();
    EXPECT(get_integer(GL_QUERY_BUFFER_BINDING) == (GLint)buffer);
}

/* Turns to two views amid the draws of one program, where a profiler has a span open. */
void scenario_multiview(void)
{
    __typeof__(&glFramebufferTextureMultiviewOVR) attach_views =
        (__typeof__(attach_views))eglGetProcAddress("glFramebufferTextureMultiviewOVR");
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glUseProgram(create_program());
    for (int frame = 0; frame < FRAMES; frame++) {
        draw(MS(1));
        if (frame == EVENT_FRAME)
            attach_views(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 1, 0, 0, 2);
        draw(MS(2) + frame);
        swap();
    }
}

/* A disjoint event while the GPU is idle, which spoils nothing. The program must still see it. */
void scenario_idle_disjoint(void)
{
    GLuint program = create_program();
    fake_disjoint();
    for (int frame = 0; frame < FRAMES; frame++) {
        draw_with(program, MS(1) + frame);
        swap();
    }
    EXPECT(get_integer(GL_GPU_DISJOINT_EXT) && !get_integer(GL_GPU_DISJOINT_EXT));
}

static void *swap_once(void *context)
{
    make_current(context);
    swap();
    make_current(NULL);
    return NULL;
}

/* An occlusion query holds two draws of one program. Another thread ends the frame after `after` of
 * them. */
void scenario_frame_ends_in_query(void)
{
    uint64_t after = option("after", 0);
    EGLContext presenter = create_context("compat", 0, NULL);
    GLuint program = create_program(), query;
    glGenQueries(1, &query);
    for (int frame = 0; frame < FRAMES; frame++) {
        glBeginQuery(GL_SAMPLES_PASSED, query);
        for (uint64_t draws = 0; draws <= 2; draws++) {
            pthread_t thread;
            if (draws == after)
                EXPECT(pthread_create(&thread, NULL, swap_once, presenter) == 0 &&
                       pthread_join(thread, NULL) == 0);
            if (draws < 2)
                draw_with(program, MS(1 + frame + draws));
        }
        glEndQuery(GL_SAMPLES_PASSED);
    }
}
