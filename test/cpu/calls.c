/* Programs that spend their frames in GL calls. */
#include <EGL/egl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cases.h"
#include "game.h"
#include "stage.h"
#include "truth.h"

enum {
    FRAMES = 100,
    LAMPS = 64
};

static GLuint use_lamps(void)
{
    return program_use("#version 330\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1,"
                       " gl_VertexID == 2 ? 3 : -1, 0, 1); }",
                       "#version 330\nuniform vec4 lamps[64]; out vec4 colour;"
                       "void main() { colour = lamps[int(gl_FragCoord.x) & 63]; }");
}

/* Prints the share of its running time that the loop of GL calls takes. */
void looks_up_uniforms(void)
{
    struct context window = open_window(SIDE / 4);
    GLuint program = use_lamps();
    char names[LAMPS][16];
    double calls_ms = 0, own_ms = 0;
    for (int frame = 0; frame < 4 * FRAMES; frame++) {
        own_ms -= thread_ms();
        for (int i = 0; i < (400 + frame * frame % 199) * LAMPS; i++)
            snprintf(names[i % LAMPS], sizeof *names, "lamps[%d]", i % LAMPS);
        double start_ms = thread_ms();
        own_ms += start_ms;
        for (int i = 0; i < 500 * LAMPS; i++)
            glUniform4f(glGetUniformLocation(program, names[i % LAMPS]), 0, 0, 0, 1);
        calls_ms += thread_ms() - start_ms;
        glDrawArrays(GL_TRIANGLES, 0, 3);
        present(&window);
    }
    printf("%f\n", calls_ms / (calls_ms + own_ms));
}

/* test_calls.py has the share of each function's calls that change nothing. */
void sets_state(void)
{
    struct context window = open_window(SIDE / 4);
    GLuint program = use_lamps(), textures[2];
    GLint lamps = glGetUniformLocation(program, "lamps");
    glGenTextures(2, textures);
    for (int frame = 0; frame < 3 * FRAMES; frame++) {
        for (int i = 0; i < 100; i++) {
            const GLfloat colour[4] = {(float)(i % 20 < 10)};
            glUseProgram(program);
            glActiveTexture(GL_TEXTURE0 + i % 2);
            glBindTexture(GL_TEXTURE_2D, textures[i % 2]); /* each unit keeps its own */
            glUniform4fv(lamps, 1, colour);
            (i % 4 ? glEnable : glDisable)(GL_BLEND);
            glLineWidth(1);
        }
        glUniform4f(lamps + 1, (float)frame, 0, 0, 0);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        present(&window);
    }
}

/* It is a buffer texture, because llvmpipe copies other buffers and need not wait. */
void rewrites_a_buffer(void)
{
    struct context window = open_window(SIDE);
    program_use("#version 330\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1,"
                " gl_VertexID == 2 ? 3 : -1, 0, 1); }",
                "#version 330\nuniform samplerBuffer tint; out vec4 colour;"
                "void main() { colour = texelFetch(tint, 0); }");
    GLuint buffers[3], texture;
    const GLfloat tint[4] = {0};
    glGenBuffers(LENGTH(buffers), buffers);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_BUFFER, texture);
    glViewport(0, 0, 64, 64);
    for (int frame = 0; frame < (getenv("NEW_BUFFERS") ? 4 : 1) * FRAMES; frame++) {
        if (!frame || getenv("NEW_BUFFERS")) {
            glGenBuffers(1, &buffers[2]);
            glBindBuffer(GL_TEXTURE_BUFFER, buffers[2]);
            glBufferData(GL_TEXTURE_BUFFER, sizeof tint, tint, GL_STREAM_DRAW);
            glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffers[2]);
        }
        for (int i = 0; i < 100; i++) {
            glBufferSubData(GL_TEXTURE_BUFFER, 0, sizeof tint, tint);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        present(&window);
    }
    printf("%u\n", buffers[2]);
}

static void draw_sprites(void (*bind)(GLenum, GLuint), GLenum where)
{
    struct context window = open_window(SIDE / 4);
    program_use("#version 330\nvoid main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID / 2,"
                " 0, 30); }",
                "#version 330\nuniform sampler2D image; out vec4 colour;"
                "void main() { colour = texture(image, vec2(0)); }");
    GLuint textures[2];
    glGenTextures(2, textures);
    for (int i = 0; i < 2; i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    }
    for (int frame = 0; frame < 2 * FRAMES; frame++) {
        for (int i = 0; i < 2000; i++) {
            bind(where, textures[i % 2]);
            glEnable(GL_BLEND);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        present(&window);
    }
}

void draws_sprites(void)
{
    draw_sprites(glBindTexture, GL_TEXTURE_2D);
}

void draws_sprites_by_unit(void)
{
    draw_sprites(glBindTextureUnit, 0);
}

/* A software renderer shades vertices inside the call, so these calls suddenly get cheap. */
void lowers_its_detail(void)
{
    struct context window = open_window(SIDE / 4);
    program_use("#version 330\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }",
                "#version 330\nout vec4 colour; void main() { colour = vec4(1); }");
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < 2000; i++)
            glDrawArrays(GL_TRIANGLES, 0, frame < FRAMES / 2 ? 600 : 3);
        present(&window);
    }
}

/* GL ignores the elements past the end of the uniform, and here they cannot be read. */
void overstates_an_array(void)
{
    struct context window = open_window(SIDE / 4);
    GLint last = glGetUniformLocation(use_lamps(), "lamps[62]");
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(pages + page, page, PROT_NONE) == 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        glUniform4fv(last, LAMPS, (const GLfloat *)(pages + page) - 8);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        present(&window);
    }
}

void draws_immediately(void)
{
    struct context window = open_window(SIDE / 4);
    for (int frame = 0; frame < FRAMES; frame++) {
        glBegin(GL_POINTS);
        for (int i = 0; i < 30000; i++)
            glVertex2f(2, 2);
        glEnd();
        present(&window);
    }
}

/* Functions with no hooks share their wrappers, so each way of passing values is tried: in floating
 * registers, mixed with integers, on the stack, in 64 bits, and as a narrow result. */
void passes_arguments(void)
{
    struct context window = open_window(SIDE / 4);
    GLuint program = use_lamps();
    PFNGLVERTEXATTRIB4DARBPROC looked_up =
        (PFNGLVERTEXATTRIB4DARBPROC)eglGetProcAddress("glVertexAttrib4dARB");
    for (int frame = 0; frame < FRAMES; frame++) {
        GLdouble read[16];
        GLint64 integer;
        glClearColor(0.25F, 0.5F, 0.75F, (float)frame / 128);
        glGetDoublev(GL_COLOR_CLEAR_VALUE, read);
        CHECK(read[0] == 0.25 && read[2] == 0.75 && read[3] == frame / 128.0);
        glMapGrid2d(frame + 1, 0.5, 1.5, 7, 2.5, 3.5);
        glGetDoublev(GL_MAP2_GRID_DOMAIN, read);
        glGetInteger64v(GL_MAX_TEXTURE_SIZE, &integer);
        CHECK(read[0] == 0.5 && read[1] == 1.5 && read[2] == 2.5 && read[3] == 3.5 && integer > 0);
        const GLfloat points[2][2] = {{1, 2}, {3, (float)frame}};
        glMap2f(GL_MAP2_INDEX, 0, 1, 2, 2, 0, 1, 1, 2, *points);
        glGetMapdv(GL_MAP2_INDEX, GL_COEFF, read);
        CHECK(read[1] == 2 && read[3] == frame);
        looked_up(1, 1, 2, 3, frame);
        glGetVertexAttribdv(1, GL_CURRENT_VERTEX_ATTRIB, read);
        CHECK(read[0] == 1 && read[3] == frame);
        glColor3b(-127, 0, 127);
        glGetDoublev(GL_CURRENT_COLOR, read);
        CHECK(read[0] < -0.9 && read[2] > 0.9);
        CHECK(glIsProgram(program) == GL_TRUE && glIsProgram(program + 100) == GL_FALSE);
        CHECK(glGetUniformLocation(program, "absent") == -1);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        present(&window);
    }
    CHECK(glGetError() == GL_NO_ERROR);
}
