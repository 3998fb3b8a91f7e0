/* Debug groups and passes. */
#include "cases.h"
#include "scene.h"
#include "stage.h"

static void push(const char *name)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

static GLuint create_target(GLsizei width, GLsizei height, GLsizei levels)
{
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, levels, GL_RGBA8, width, height);
    return texture;
}

static GLuint create_framebuffer(GLuint texture, const char *label)
{
    GLuint framebuffer;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, label);
    return framebuffer;
}

/* The one slow draw is in scene/water, on the framebuffer "mirror". */
static void frame(void)
{
    stage_open_loaded();
    GLuint mirror = create_framebuffer(create_target(32, 16, 1), "mirror");
    for (int i = 0; i < STAGE_FRAMES; i++) {
        glClear(GL_COLOR_BUFFER_BIT);
        push("scene");
        scene_cover(2);
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, 5, "waterfall");
        glBindFramebuffer(GL_FRAMEBUFFER, mirror);
        stage_slow();
        glDrawArrays(GL_TRIANGLES, 0, 3);
        stage_quick();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glPopDebugGroup();
        glPopDebugGroup();
        push("hud");
        push("water");
        scene_cover(4);
        glPopDebugGroup();
        glPopDebugGroup();
        stage_swap();
    }
}

static void unlabelled(void)
{
    stage_open_loaded();
    GLuint framebuffer = create_framebuffer(create_target(32, 16, 1), NULL);
    for (int i = 0; i < STAGE_FRAMES; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        scene_cover(1);
        stage_slow();
        GLint program;
        glGetIntegerv(GL_CURRENT_PROGRAM, &program);
        glObjectLabel(GL_PROGRAM, (GLuint)program, -1, "haze");
        glDrawArrays(GL_TRIANGLES, 0, 3);
        stage_quick();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        scene_cover(1);
        stage_swap();
    }
}

static void unbalanced(void)
{
    stage_open_loaded();
    glPopDebugGroup();
    CHECK_GL_ERROR(GL_STACK_UNDERFLOW);
    scene_cover(1);
    push("open");
    scene_cover(1);
    stage_swap();
    scene_cover(1);
    glPopDebugGroup();
    glPopDebugGroup();
    CHECK_GL_ERROR(GL_STACK_UNDERFLOW);
    push("later");
    scene_cover(3);
    glPopDebugGroup();
    stage_swap();
}

/* Tests tell the passes apart by the number of calls. */
static void passes(void)
{
    stage_open_loaded();
    GLuint chain = create_target(64, 32, 2), depth;
    GLuint bloom = create_framebuffer(chain, "bloom");
    GLuint unbound = create_framebuffer(create_target(8, 4, 1), NULL);
    scene_cover(1);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, bloom);
    scene_cover(1);
    for (int i = 0; i < 2; i++)
        glClearNamedFramebufferfv(unbound, GL_COLOR, 0, (GLfloat[4]){0});
    glBlitNamedFramebuffer(bloom, unbound, 0, 0, 4, 4, 0, 0, 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, unbound);
    scene_cover(1);

    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, chain, 1);
    scene_cover(4);
    glCreateRenderbuffers(1, &depth);
    glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT16, 100, 10);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    scene_cover(5);
    glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT16, 7, 7);
    scene_cover(6);

    glDeleteFramebuffers(1, &bloom);
    scene_cover(6);
    stage_swap();
}

/* The label comes when the framebuffer has been in use for a frame. */
static void late_label(void)
{
    stage_open_loaded();
    GLuint framebuffer = create_framebuffer(create_target(8, 8, 1), NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    scene_cover(1);
    stage_swap();
    EXTENSION(glLabelObjectEXT)(GL_FRAMEBUFFER, framebuffer, 0, "late");
    scene_cover(2);
    stage_swap();
}

CASES_MAIN(CASE(frame), CASE(unlabelled), CASE(unbalanced), CASE(passes), CASE(late_label))
