#include "witness.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "program.h"

static char notes[1 << 15], last_notes[sizeof notes];

void note(const char *format, ...)
{
    size_t length = strlen(notes);
    va_list arguments;
    va_start(arguments, format);
    CHECK((size_t)vsnprintf(notes + length, sizeof notes - length, format, arguments) <
          sizeof notes - length);
    va_end(arguments);
}

void notes_print(void)
{
    if (strcmp(notes, last_notes) != 0)
        fputs(notes, stdout);
    memcpy(last_notes, notes, sizeof notes);
    *notes = '\0';
}

static void note_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                         const GLchar *message, const void *data)
{
    (void)source, (void)type, (void)id, (void)severity, (void)data;
    note("message %.*s\n", length, message);
}

void witness_init(void)
{
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(note_message, NULL);
    glDebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, NULL,
                          GL_FALSE);
}

void note_state(void)
{
    static const GLenum names[] = {GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_RENDERBUFFER_BINDING,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_UNPACK_SKIP_ROWS,
                                   GL_READ_BUFFER,
                                   GL_DRAW_BUFFER0,
                                   GL_CURRENT_PROGRAM,
                                   GL_ACTIVE_TEXTURE,
                                   GL_TEXTURE_BINDING_2D,
                                   GL_SAMPLER_BINDING,
                                   GL_SCISSOR_TEST,
                                   GL_SCISSOR_BOX,
                                   GL_RASTERIZER_DISCARD,
                                   GL_DEBUG_OUTPUT,
                                   GL_BLEND,
                                   GL_BLEND_SRC_RGB,
                                   GL_BLEND_DST_ALPHA,
                                   GL_BLEND_EQUATION_RGB,
                                   GL_BLEND_EQUATION_ALPHA,
                                   GL_COLOR_WRITEMASK};
    for (size_t i = 0; i < LENGTH(names); i++) {
        GLint values[4] = {0};
        glGetIntegerv(names[i], values);
        note("%#x %d %d %d %d\n", names[i], values[0], values[1], values[2], values[3]);
    }
}

void note_pixels(int width, int height)
{
    size_t size = (size_t)width * (size_t)height * 4;
    uint8_t *pixels = calloc(size, 1);
    uint32_t hash = 0;
    CHECK(pixels);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < size; i++)
        hash = hash * 16777619 + pixels[i];
    note("pixels %08x\n", hash);
    free(pixels);
}

bool has_picture(const char *label)
{
    static time_t start;
    start = start ? start : time(NULL);
    CHECK(time(NULL) - start < 60);
    const char *path = getenv("FIPS_OUTPUT");
    FILE *file = path ? fopen(path, "r") : NULL;
    if (!file)
        return !path;
    bool is_found = false;
    char labelled[64], about[64] = "no name", *line = NULL;
    snprintf(labelled, sizeof labelled, "\"label\":\"%s\"", label);
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        if (strstr(line, labelled) && strstr(line, "\"kind\":\"program\""))
            snprintf(about, sizeof about, "\"name\":%ld,",
                     strtol(strstr(line, "\"id\":") + strlen("\"id\":"), NULL, 10));
        is_found |= strstr(line, "\"type\":\"picture\"") && strstr(line, about);
    }
    free(line);
    fclose(file);
    return is_found;
}

GLuint labelled_program(const char *label, const char *vertex, const char *fragment)
{
    const char *version =
        option("gles") ? "#version 310 es\nprecision highp float;\n" : "#version 430\n";
    char source[2048];
    GLuint program = glCreateProgram();
    snprintf(source, sizeof source, "%s%s", version, vertex);
    program_attach(program, GL_VERTEX_SHADER, source);
    snprintf(source, sizeof source, "%s%s", version, fragment);
    program_attach(program, GL_FRAGMENT_SHADER, source);
    if (option("feedback"))
        glTransformFeedbackVaryings(program, 1, &(const char *){"gl_Position"},
                                    GL_INTERLEAVED_ATTRIBS);
    CHECK(program_link(program));
    glObjectLabel(GL_PROGRAM, program, -1, label);
    return program;
}
