/* Builds a frame as the files in its working folder say. "setup" is run once, and "frame" for each
 * frame: each line is a step of run_step, and its words. A line that begins "at N M" runs only in
 * frames that leave M when divided by N, and one with "if FILE" once that file exists. Objects and
 * programs are known by their labels, and a program's sources are in LABEL.vert, LABEL.frag or
 * LABEL.comp. With "wait", it goes on until its input ends. */
#include <EGL/egl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "program.h"
#include "witness.h"

enum {
    MOST = 64,
    MOST_WORDS = 8,
    SIDE = 64
};

static struct object {
    char label[32];
    GLuint texture, framebuffer, buffer, program;
    int side;
} objects[MOST];
static int frame;

static struct object *object(const char *label)
{
    struct object *it = objects;
    while (*it->label && strcmp(it->label, label) != 0)
        CHECK(++it < objects + MOST);
    if (!*it->label)
        snprintf(it->label, sizeof it->label, "%s", label);
    return it;
}

static int number(const char *word, int otherwise)
{
    return word ? (int)strtol(word, NULL, 0) : otherwise;
}

static void attach_file(GLuint program, GLenum type, const char *label, const char *ending)
{
    char path[64], text[4096] = "";
    snprintf(path, sizeof path, "%s.%s", label, ending);
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    CHECK(fread(text, 1, sizeof text - 1, file) && fclose(file) == 0);
    program_attach(program, type, text);
}

static void reload_as_binary(GLuint program)
{
    static char binary[1 << 20];
    GLsizei length = 0;
    GLenum format;
    glGetProgramBinary(program, sizeof binary, &length, &format, binary);
    CHECK(length);
    glProgramBinary(program, format, binary, length);
}

static void use_program(const char *label)
{
    struct object *it = object(label);
    if (!it->program) {
        it->program = glCreateProgram();
        attach_file(it->program, GL_VERTEX_SHADER, label, "vert");
        attach_file(it->program, GL_FRAGMENT_SHADER, label, "frag");
        attach_file(it->program, GL_COMPUTE_SHADER, label, "comp");
        CHECK(program_link(it->program));
        if (option("binary"))
            reload_as_binary(it->program);
        glObjectLabel(GL_PROGRAM, it->program, -1, label);
    }
    glUseProgram(it->program);
}

static void make_texture(struct object *it, int side, int levels, GLenum format)
{
    it->side = side;
    glGenTextures(1, &it->texture);
    glBindTexture(GL_TEXTURE_2D, it->texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, side, side);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glObjectLabel(GL_TEXTURE, it->texture, -1, it->label);
}

static void use_framebuffer(struct object *it)
{
    bool is_new = !it->framebuffer && strcmp(it->label, "window") != 0;
    if (is_new)
        glGenFramebuffers(1, &it->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, it->framebuffer);
    if (is_new)
        glObjectLabel(GL_FRAMEBUFFER, it->framebuffer, -1, it->label);
    glViewport(0, 0, it->side ? it->side : SIDE, it->side ? it->side : SIDE);
}

static void attach(const struct object *it, GLenum point, int level)
{
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, it->texture, level);
}

static void make_buffer(struct object *it, int bytes)
{
    CHECK(bytes > 0);
    void *zeros = calloc((size_t)bytes, 1);
    glGenBuffers(1, &it->buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, it->buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, it->side = bytes, zeros, GL_DYNAMIC_COPY);
    free(zeros);
}

/* With `counts`, the first word must be the number of frames so far, and is left out of the note.
 */
static void note_buffer(const struct object *it, bool counts)
{
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glBindBuffer(GL_COPY_READ_BUFFER, it->buffer);
    const uint32_t *words = glMapBufferRange(GL_COPY_READ_BUFFER, 0, it->side, GL_MAP_READ_BIT);
    uint32_t hash = 0;
    CHECK(words && (!counts || *words == (uint32_t)frame + 1));
    for (int i = counts; i < it->side / 4; i++)
        hash = hash * 16777619 + words[i];
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    note("buffer %08x\n", hash);
}

static void note_bindings(void)
{
    static const GLenum plain[] = {GL_SHADER_STORAGE_BUFFER_BINDING, GL_COPY_READ_BUFFER_BINDING,
                                   GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_COPY_WRITE_BUFFER_BINDING,
                                   GL_DEBUG_GROUP_STACK_DEPTH};
    static const GLenum indexed[] = {GL_SHADER_STORAGE_BUFFER_BINDING,
                                     GL_SHADER_STORAGE_BUFFER_START,
                                     GL_SHADER_STORAGE_BUFFER_SIZE,
                                     GL_ATOMIC_COUNTER_BUFFER_BINDING,
                                     GL_IMAGE_BINDING_NAME,
                                     GL_IMAGE_BINDING_LEVEL,
                                     GL_IMAGE_BINDING_ACCESS};
    GLint value;
    void *callback;
    for (size_t i = 0; i < LENGTH(plain); i++) {
        glGetIntegerv(plain[i], &value);
        note("%d ", value);
    }
    for (GLuint i = 0; i < 2 * LENGTH(indexed); i++) {
        glGetIntegeri_v(indexed[i / 2], i % 2, &value);
        note("%d ", value);
    }
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    note("%d %d\n", callback != NULL, glIsEnabled(GL_DEBUG_OUTPUT));
    note_state();
}

static void note_log(void)
{
    char text[1024];
    while (glGetDebugMessageLog(1, sizeof text, NULL, NULL, NULL, NULL, NULL, text))
        note("logged %s\n", text);
}

static void export(const struct object *it)
{
    CHECK(eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                         (EGLClientBuffer)(uintptr_t)it->texture, NULL));
}

static void blit(const struct object *from)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void run_step(char **words)
{
    struct object *it = object(words[1] ? words[1] : "none");
    int first = number(words[2], 0);
#define STEP(word, calls)                                                                          \
    if (strcmp(*words, word) == 0) {                                                               \
        calls;                                                                                     \
        return;                                                                                    \
    }
    STEP("texture", make_texture(it, number(words[2], SIDE), number(words[3], 1),
                                 (GLenum)number(words[4], GL_RGBA8)))
    STEP("use", use_framebuffer(it))
    STEP("attach", attach(it, GL_COLOR_ATTACHMENT0, first))
    STEP("depth", attach(it, GL_DEPTH_ATTACHMENT, 0))
    STEP("bind", glActiveTexture(GL_TEXTURE0 + (GLenum)first);
         glBindTexture(GL_TEXTURE_2D, it->texture))
    STEP("bind_unit", glBindTextureUnit((GLuint)first, it->texture))
    STEP("unit", use_program(it->label); glUniform1i(0, first))
    STEP("level", glTextureParameteri(it->texture, GL_TEXTURE_BASE_LEVEL, first);
         glTextureParameteri(it->texture, GL_TEXTURE_MAX_LEVEL, first))
    STEP("draw", use_program(it->label);
         glDrawArraysInstanced(GL_TRIANGLES, 0, 3, number(words[2], 1)))
    STEP("dispatch", use_program(it->label);
         glDispatchCompute((GLuint)first, (GLuint)number(words[3], 1), 1))
    STEP("clear", glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT))
    STEP("viewport", glViewport(first, first, number(words[3], 0), number(words[3], 0)))
    STEP("scissor", glScissor(0, 0, first, first))
    STEP("enable", glEnable((GLenum)first))
    STEP("disable", glDisable((GLenum)first))
    STEP("blit", blit(it))
    STEP("copy", glCopyTextureSubImage2D(it->texture, 0, 0, 0, 0, 0, SIDE, SIDE))
    STEP("mipmaps", glGenerateTextureMipmap(it->texture))
    STEP("read", note_pixels(SIDE, SIDE))
    STEP("export", export(it))
    STEP("buffer", make_buffer(it, first))
    STEP("upload", glNamedBufferSubData(it->buffer, 0, 4, &frame))
    STEP("map", CHECK(glMapNamedBuffer(it->buffer, GL_READ_WRITE)); glUnmapNamedBuffer(it->buffer))
    STEP("storage", glBindBufferBase(GL_SHADER_STORAGE_BUFFER, (GLuint)first, it->buffer))
    STEP("range", glBindBufferRange(GL_SHADER_STORAGE_BUFFER, (GLuint)first, it->buffer,
                                    number(words[3], 0), number(words[4], 0)))
    STEP("counter", glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, (GLuint)first, it->buffer))
    STEP("image",
         glBindImageTexture((GLuint)first, it->texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8))
    STEP("vertices", glBindBuffer(GL_ARRAY_BUFFER, it->buffer); glEnableVertexAttribArray(0);
         glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL))
    STEP("finish", glFinish())
    STEP("barrier", glMemoryBarrier(GL_ALL_BARRIER_BITS))
    STEP("contents", note_buffer(it, first))
    STEP("bindings", note_bindings())
    STEP("callback", witness_init())
    STEP("say", glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_PERFORMANCE, 1,
                                     GL_DEBUG_SEVERITY_HIGH, -1, it->label))
    STEP("log", note_log())
#undef STEP
    FAIL("no such step");
}

static void run_file(const char *path)
{
    FILE *file = fopen(path, "r");
    CHECK(file);
    for (char line[128]; fgets(line, sizeof line, file);) {
        char *words[MOST_WORDS + 3] = {strtok(line, " \n")};
        for (size_t i = 1; i < MOST_WORDS; i++)
            words[i] = strtok(NULL, " \n");
        if (*words && strcmp(*words, "if") == 0) {
            if (access(words[1], F_OK) == 0)
                run_step(words + 2);
        } else if (*words && strcmp(*words, "at") != 0)
            run_step(words);
        else if (*words && frame % number(words[1], 1) == number(words[2], 0))
            run_step(words + 3);
        CHECK_GL_ERROR(GL_NO_ERROR);
    }
    fclose(file);
}

int main(int argc, char **argv)
{
    options_init(argv + (argc > 0));
    surface_open(SIDE, SIDE);
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    run_file("setup");
    for (; frame < option_number("frames", 2) ||
           (option("wait") && !poll(&(struct pollfd){0, POLLIN, 0}, 1, 1));
         frame++) {
        run_file("frame");
        surface_swap();
        notes_print();
    }
    surface_bind(false);
    surface_destroy_context();
    return 0;
}
