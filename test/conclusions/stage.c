#include "stage.h"

#include <stdlib.h>
#include <string.h>

#include "cases.h"
#include "surface.h"
#include "truth.h"

enum {
    LARGEST_UPLOAD = 4096
};

enum {
    DIVISOR,
    LAYERS
};

/* The simulated GPU runs no shader, and charges for instances and work groups. So there a draw has
 * one instance for so many sines, which keeps the proportions of the cases. */
enum {
    SINES_PER_INSTANCE = 10
};

/* The cost of each labelled shader. A name means something only in its context. */
static struct {
    const void *context;
    GLuint program;
    int sines;
} shaders[16];
static size_t shader_count;
static const void *current_context;

static bool is_simulated(void)
{
    return case_argument && strcmp(case_argument, "simulated") == 0;
}

static int scale(int which)
{
    if (is_simulated())
        return 1;
    char *rest = NULL;
    long divisor = case_argument ? strtol(case_argument, &rest, 10) : 1;
    long layers = rest && *rest == ',' ? strtol(rest + 1, NULL, 10) : 1;
    CHECK(divisor > 0 && layers > 0);
    return which == DIVISOR ? divisor : layers;
}

static int scaled(int side)
{
    return side > scale(DIVISOR) ? side / scale(DIVISOR) : 1;
}

static void label_shader(GLuint program, const char *label, int sines)
{
    glObjectLabel(GL_PROGRAM, program, -1, label);
    CHECK(shader_count < LENGTH(shaders));
    shaders[shader_count].context = current_context;
    shaders[shader_count].program = program;
    shaders[shader_count++].sines = sines;
}

/* How many times to repeat the shading of so many pixels. */
static int layers(GLuint program, int pixels)
{
    if (!is_simulated())
        return scale(LAYERS);
    for (size_t i = shader_count; i-- > 0;) {
        if (shaders[i].context == current_context && shaders[i].program == program)
            return 1 + shaders[i].sines * pixels / SINES_PER_INSTANCE;
    }
    FAIL("a shader needs a label to have a simulated cost");
}

struct context open_window(int side)
{
    struct context window = surface_open(scaled(side));
    use_window(&window);
    /* Without blending, llvmpipe skips a draw that a later one covers. */
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    return window;
}

void use_window(const struct context *window)
{
    CHECK(context_bind(window));
    current_context = window->handle;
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
        label_shader(program, label, sines);
    return program;
}

GLuint create_compute_shader(int sines, const char *label)
{
    char source[512];
    snprintf(source, sizeof(source),
             "#version 330\n"
             "#extension GL_ARB_compute_shader : require\n"
             "#extension GL_ARB_shader_storage_buffer_object : require\n"
             "layout(local_size_x = 8, local_size_y = 8) in;\n"
             "uniform sampler2D image;\n"
             "buffer Results { float results[64]; };\n"
             "void main() {\n"
             "    vec2 at = vec2(gl_GlobalInvocationID.xy);\n"
             "    float a = at.x + textureLod(image, vec2(0), 0).r;\n"
             "    for (int i = 0; i < %d; i++)\n"
             "        a = sin(a) + at.y;\n"
             "    results[gl_LocalInvocationIndex] = a;\n"
             "}\n",
             sines);
    GLuint program = glCreateProgram(), results;
    program_attach(program, GL_COMPUTE_SHADER, source);
    CHECK(program_link(program));
    label_shader(program, label, sines);
    glGenBuffers(1, &results);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, results);
    glBufferData(GL_SHADER_STORAGE_BUFFER, 64 * sizeof(float[4]), NULL, GL_DYNAMIC_COPY);
    return program;
}

void dispatch(GLuint program, int side)
{
    glUseProgram(program);
    glDispatchCompute(scaled(side / 8), scaled(side / 8), layers(program, 8 * 8));
}

void fill(GLuint program, int side, int times)
{
    glUseProgram(program);
    glViewport(0, 0, scaled(side), scaled(side));
    for (int i = 0; i < times; i++)
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, layers(program, side * side));
}

void speed(void)
{
    open_window(SIDE);
    GLuint program = create_shader(60, "usual");
    fill(program, SIDE, 1);
    glFinish();
    double ms = 0;
    int fills = 1;
    for (; ms < 100; fills *= 2) {
        double start_ms = now_ms();
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2 * fills * layers(program, SIDE * SIDE));
        glFinish();
        ms = now_ms() - start_ms;
    }
    printf("%g\n", ms / fills);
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
    surface_swap(window);
    end_frame();
}
