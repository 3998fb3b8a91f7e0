/* Objects of known sizes, some of which are uploaded in every frame. */
#include "cases.h"
#include "scene.h"
#include "stage.h"

enum {
    FRAMES = 7
};

static char data[1 << 16];

static GLuint make_texture(GLsizei size, const char *label)
{
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glObjectLabel(GL_TEXTURE, name, -1, label);
    return name;
}

static GLuint make_buffer(GLenum target, GLsizeiptr size, const char *label)
{
    GLuint name;
    glGenBuffers(1, &name);
    glObjectLabel(GL_BUFFER, (glBindBuffer(target, name), name), -1, label);
    glBufferData(target, size, NULL, GL_STREAM_DRAW);
    return name;
}

static void upload_texels(GLsizei size)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, data);
}

/* Ends as a game does that goes back to its menu. */
static void level(void)
{
    stage_open();
    GLuint large[2] = {make_texture(512, case_argument ? case_argument : "atlas"),
                       make_texture(256, "")},
           framebuffer, depth;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, large[1], 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_DEPTH_COMPONENT16, 128, 128);
    for (GLsizei size = 1; size <= 60; size++)
        make_texture(size % 2 ? 100 : size, "");
    glDeleteTextures(1, &(GLuint){make_texture(1024, "gone")});

    GLuint video = make_texture(64, "video"), seldom = make_texture(90, "seldom"),
           named = make_buffer(GL_ARRAY_BUFFER, 64, "named"),
           ring = make_buffer(GL_COPY_WRITE_BUFFER, 50000, "ring");
    make_buffer(GL_UNIFORM_BUFFER, 256, "camera");
    make_buffer(GL_COPY_READ_BUFFER, 40, "read only");
    for (int frame = 0; frame < FRAMES; frame++) {
        glBindTexture(GL_TEXTURE_2D, seldom);
        if (frame % 2)
            upload_texels(90);
        glBindTexture(GL_TEXTURE_2D, video);
        glActiveTexture(GL_TEXTURE1);
        glBindTexture(GL_TEXTURE_2D, seldom);
        glActiveTexture(GL_TEXTURE0);
        upload_texels(64);
        glBufferSubData(GL_UNIFORM_BUFFER, 0, 100, data);
        glMapBuffer(GL_UNIFORM_BUFFER, GL_WRITE_ONLY);
        glUnmapBuffer(GL_UNIFORM_BUFFER);
        glMapBuffer(GL_COPY_READ_BUFFER, GL_READ_ONLY);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
        glNamedBufferData(named, 8 * frame + 8, data, GL_STREAM_DRAW);
        glMapNamedBufferRange(ring, 0, 50000, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
        glFlushMappedNamedBufferRange(ring, 0, 10);
        glUnmapNamedBuffer(ring);
        stage_swap();
    }
    glDeleteTextures(2, large);
    stage_swap();
    stage_swap();
}

CASES_MAIN(CASE(level))
