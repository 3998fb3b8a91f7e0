#include "stage.h"

#include <X11/Xlib.h>
#include <stdlib.h>

#include "cases.h"
#include "truth.h"

enum {
    LARGEST_UPLOAD = 4096
};

static int scaled(int side)
{
    long divisor = case_argument ? strtol(case_argument, NULL, 10) : 1;
    CHECK(divisor > 0);
    return side > divisor ? side / divisor : 1;
}

static void resize(uintptr_t window, int side)
{
    XResizeWindow(window_x11_display(), window, scaled(side), scaled(side));
    XSync(window_x11_display(), False);
}

struct context open_window(int side)
{
#ifdef WITH_EGL
    struct window native = window_open_x11(0);
    resize(native.handle, side);
    struct context window = context_create((struct context_options){.window = &native});
#else
    struct context window = context_create((struct context_options){0});
    resize(window.surface, side);
#endif
    use_window(&window);
    /* Without blending, llvmpipe skips a draw that a later one covers. */
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    return window;
}

void use_window(const struct context *window)
{
    CHECK(context_bind(window));
}

void close_context(const struct context *window)
{
    context_unbind(window);
    context_destroy(window);
}

GLuint create_shader(int sines, const char *label)
{
    char fragment[320];
    snprintf(fragment, sizeof(fragment),
             "#version 330\n"
             "uniform sampler2D image;\n"
             "out vec4 color;\n"
             "void main() {\n"
             "    float a = gl_FragCoord.x + texture(image, vec2(0)).r;\n"
             "    for (int i = 0; i < %d; i++)\n"
             "        a = sin(a) + gl_FragCoord.y;\n"
             "    color = vec4(a);\n"
             "}\n",
             sines);
    GLuint program = glCreateProgram();
    program_attach(program, GL_VERTEX_SHADER,
                   "#version 330\n"
                   "void main() {\n"
                   "    vec2 corner = vec2(gl_VertexID == 1, gl_VertexID == 2);\n"
                   "    gl_Position = vec4(4 * corner - 1, 0, 1);\n"
                   "}\n");
    program_attach(program, GL_FRAGMENT_SHADER, fragment);
    CHECK(program_link(program));
    if (label)
        glObjectLabel(GL_PROGRAM, program, -1, label);
    return program;
}

void fill(GLuint program, int side, int times)
{
    glUseProgram(program);
    glViewport(0, 0, scaled(side), scaled(side));
    for (int i = 0; i < times; i++)
        glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* Not scaled: converting costs the same on a renderer that shades slowly. */
void upload(int side)
{
    static char pixels[LARGEST_UPLOAD * LARGEST_UPLOAD * 3];
    CHECK(side <= LARGEST_UPLOAD);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

struct target create_target(int side)
{
    struct target target;
    glGenTextures(1, &target.texture);
    glBindTexture(GL_TEXTURE_2D, target.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, scaled(side), scaled(side), 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    return target;
}

void delete_target(struct target target)
{
    glDeleteFramebuffers(1, &target.framebuffer);
    glDeleteTextures(1, &target.texture);
}

void blit_to_window(struct target target, int side)
{
    int end = scaled(side);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, end, end, 0, 0, end, end, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void present(const struct context *window)
{
    context_swap(window);
    end_frame();
}
