/* Draws as the files in its working folder say. "program0.vert0", "program0.frag0",
 * "program0.frag1" and so on are each program's shader objects. Program 7 is labelled "other", and
 * the rest "subject". "setup" is run once, and "frame" for each frame: each line has a step of
 * run_step, and its numbers. With "wait", it goes on until its input ends. */
#include <EGL/egl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "program.h"
#include "witness.h"

enum {
    MOST = 8
};

static int width, height, samples, frame;
static GLuint programs[MOST], images[2 * MOST], layers, query;
static EGLSurface surface;
static struct own_context {
    EGLContext handle;
    GLuint framebuffers[MOST];
} contexts[2], *context = contexts;

static bool attach_file(GLuint program, GLenum type, const char *ending, int number, int object)
{
    char path[32], text[4096] = "";
    snprintf(path, sizeof path, "program%d.%s%d", number, ending, object);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    CHECK(fread(text, 1, sizeof text - 1, file) && fclose(file) == 0);
    program_attach(program, type, text);
    return true;
}

static void make_programs(void)
{
    for (int i = 0; i < MOST; i++) {
        GLuint program = programs[i] = glCreateProgram();
        if (!attach_file(program, GL_VERTEX_SHADER, "vert", i, 0))
            continue;
        attach_file(program, GL_GEOMETRY_SHADER, "geom", i, 0);
        for (int object = 0; attach_file(program, GL_FRAGMENT_SHADER, "frag", i, object); object++)
            continue;
        CHECK(program_link(program));
        glObjectLabel(GL_PROGRAM, program, -1, i < MOST - 1 ? "subject" : "other");
    }
}

static void bind_vertex_array(void)
{
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
}

static void use_context(int number)
{
    EGLDisplay display = eglGetCurrentDisplay();
    context = &contexts[number];
    bool is_new = !context->handle;
    if (is_new)
        context->handle =
            eglCreateContext(display, NULL, contexts[0].handle,
                             (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                        option("gles") ? 0 : 3, EGL_NONE});
    EGLSurface own = number ? EGL_NO_SURFACE : surface;
    CHECK(eglMakeCurrent(display, own, own, context->handle));
    if (is_new)
        bind_vertex_array();
}

static void bind_framebuffer(int number)
{
    if (number && !context->framebuffers[number])
        glGenFramebuffers(1, &context->framebuffers[number]);
    glBindFramebuffer(GL_FRAMEBUFFER, context->framebuffers[number]);
}

static void attach_image(GLenum attachment, GLuint *image, GLenum format)
{
    if (!*image) {
        glGenRenderbuffers(1, image);
        glBindRenderbuffer(GL_RENDERBUFFER, *image);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    }
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *image);
}

static void attach_layer(int layer)
{
    if (!layers) {
        glGenTextures(1, &layers);
        glBindTexture(GL_TEXTURE_2D_ARRAY, layers);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, width, height, MOST);
    }
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, layers, 0, layer);
}

static void draw_to(int count)
{
    GLenum buffers[MOST];
    for (int i = 0; i < count; i++)
        buffers[i] = GL_COLOR_ATTACHMENT0 + i;
    glDrawBuffers(count, buffers);
}

static void make_texture(bool is_named, int side, GLint filter)
{
    GLuint texture = 0;
    if (is_named)
        glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    size_t size = (size_t)side * side * 4;
    uint8_t *texels = malloc(size);
    CHECK(texels);
    for (size_t i = 0; i < size; i++)
        texels[i] = (uint8_t)(8 + i % 23);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    free(texels);
}

/* State that a careless comparison would be misled by, or would not put back. */
static void disturb(void)
{
    GLuint buffers[2];
    glGenBuffers(2, buffers);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffers[0]);
    glBufferData(GL_SHADER_STORAGE_BUFFER, 1024, NULL, GL_STATIC_DRAW);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffers[0], 256, 512);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffers[1]);
    glActiveTexture(GL_TEXTURE3);
    if (option("gles"))
        return;
    glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    glPixelStorei(GL_PACK_SWAP_BYTES, GL_TRUE);
    glScissorIndexed(1, 1, 2, 3, 4);
    if (option("compat")) {
        glPixelTransferf(GL_DEPTH_SCALE, 0);
        glPixelTransferf(GL_ALPHA_SCALE, 0);
        glPixelTransferi(GL_INDEX_SHIFT, -8);
    }
}

static void note_more_state(void)
{
    GLint values[8] = {0};
    glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &values[0]);
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_START, 0, &values[1]);
    if (!option("gles")) {
        glGetIntegerv(GL_CLAMP_READ_COLOR, &values[2]);
        values[3] = glIsEnabledi(GL_SCISSOR_TEST, 1);
        glGetIntegeri_v(GL_SCISSOR_BOX, 1, &values[4]);
    }
    for (size_t i = 0; i < LENGTH(values); i++)
        note("%d\n", values[i]);
}

static void draw(int program, const int box[4])
{
    glUseProgram(programs[program]);
    glViewport(box[0], box[1], box[2], box[3]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void run_step(const char *step, const int numbers[5])
{
#define STEP(word, call)                                                                           \
    if (strcmp(step, word) == 0) {                                                                 \
        call;                                                                                      \
        return;                                                                                    \
    }
    STEP("context", use_context(numbers[0]))
    STEP("framebuffer", bind_framebuffer(numbers[0]))
    STEP("attach", attach_image(numbers[0], &images[numbers[1]], numbers[2]))
    STEP("layer", attach_layer(numbers[0]))
    STEP("buffers", draw_to(numbers[0]))
    STEP("texture", make_texture(numbers[0], numbers[1], numbers[2]))
    STEP("disturb", disturb())
    STEP("enable", glEnable(numbers[0]))
    STEP("blend", glBlendFunc(numbers[0], numbers[1]))
    STEP("stencil", glStencilOp(GL_KEEP, GL_KEEP, numbers[0]))
    STEP("mask", glColorMask(numbers[0], numbers[0], numbers[0], numbers[0]))
    STEP("clear", glClear(numbers[0]))
    STEP("read", glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(GLuint){0}))
    STEP("begin_query", glBeginQuery(GL_ANY_SAMPLES_PASSED, query))
    STEP("end_query", glEndQuery(GL_ANY_SAMPLES_PASSED))
    STEP("draw", draw(numbers[0], numbers + 1))
    STEP("draw_in_odd_frames", if (frame % 2) draw(numbers[0], numbers + 1))
    STEP("note", (note_state(), note_more_state()))
#undef STEP
    FAIL("no such step");
}

static void run_file(const char *path)
{
    FILE *file = fopen(path, "r");
    CHECK(file);
    for (char line[128]; fgets(line, sizeof line, file);) {
        int numbers[5];
        char *end = line + strcspn(line, " \n");
        *end++ = '\0';
        for (size_t i = 0; i < LENGTH(numbers); i++)
            numbers[i] = (int)strtol(end, &end, 10);
        run_step(line, numbers);
        CHECK_GL_ERROR(GL_NO_ERROR);
    }
    fclose(file);
}

/* Stands in for radeonsi's thread of that name, for as long as the file "optimising" exists. */
static void *optimise(void *unused)
{
    pthread_setname_np(pthread_self(), "directed:shlo0");
    while (access("optimising", F_OK) == 0)
        continue;
    return unused;
}

int main(int argc, char **argv)
{
    options_init(argv + (argc > 0));
    width = option_number("width", 61);
    height = option_number("height", 47);
    samples = option_number("samples", 0);
    surface_open(width, height);
    contexts[0].handle = eglGetCurrentContext();
    surface = eglGetCurrentSurface(EGL_DRAW);
    witness_init();
    bind_vertex_array();
    glGenQueries(1, &query);
    make_programs();
    run_file("setup");
    if (access("optimising", F_OK) == 0)
        CHECK(pthread_create(&(pthread_t){0}, NULL, optimise, NULL) == 0);
    for (; frame < 2 || (option("wait") && !poll(&(struct pollfd){0, POLLIN, 0}, 1, 1)); frame++) {
        run_file("frame");
        surface_swap();
        notes_print();
    }
    if (contexts[1].handle)
        eglDestroyContext(eglGetCurrentDisplay(), contexts[1].handle);
    surface_bind(false);
    surface_destroy_context();
    return 0;
}
