#include <string.h>

#include "pictures.h"
#include "program.h"

/* Names that the program never generated, where the API lets it. */
enum {
    CHOSEN_NAMES = 4
};

static int version;
static bool is_es, is_legacy;
static GLuint framebuffers[2], pack_buffer, queries[3];

static void print_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const GLchar *message, const void *data)
{
    (void)source, (void)type, (void)id, (void)severity, (void)data;
    printf("message %.*s\n", length, message);
}

static void prepare_feedback(void)
{
    GLuint program = program_create(is_es ? API_GLES3 : API_CORE, "vec4(1.0)"), buffer;
    glTransformFeedbackVaryings(program, 1, &(const char *){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    CHECK(program_link(program));
    glUseProgram(program);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 64, NULL, GL_STREAM_READ);
}

void state_init(void)
{
    const char *text = (const char *)glGetString(GL_VERSION);
    is_es = strstr(text, "OpenGL ES");
    is_legacy = !is_es && !option("core");
    version = text[strcspn(text, "123456789")] - '0';
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(print_message, NULL);
    glGenFramebuffers(2, framebuffers);
    if (version >= 3) {
        glGenQueries(3, queries);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[0]);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        prepare_feedback();
    }
    if (version >= 3 || !is_es) {
        glGenBuffers(1, &pack_buffer);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer);
        glBufferData(GL_PIXEL_PACK_BUFFER, 4, "safe", GL_STREAM_READ);
    }
    CHECK_GL_ERROR(GL_NO_ERROR);
}

void state_disturb(void)
{
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glScissor(1, 1, 1, 1);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    if (pack_buffer) {
        glReadBuffer(GL_NONE);
        glPixelStorei(GL_PACK_ROW_LENGTH, 999);
        glPixelStorei(GL_PACK_SKIP_ROWS, 3);
        glPixelStorei(GL_PACK_SKIP_PIXELS, 5);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    if (pack_buffer)
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    if (is_legacy) {
        glPixelStorei(GL_PACK_INVERT_MESA, GL_TRUE);
        glPixelTransferf(GL_RED_SCALE, 0.25F);
        glPixelTransferf(GL_BLUE_BIAS, 0.5F);
        glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
    }
    if (version >= 3) {
        glEnable(GL_RASTERIZER_DISCARD);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[1]);
        glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, queries[2]);
        glBeginTransformFeedback(GL_POINTS);
    }
    if (version >= 3 && !is_es) {
        glEnable(GL_FRAMEBUFFER_SRGB);
        if (!option("unconditional"))
            glBeginConditionalRender(queries[0], GL_QUERY_WAIT);
    }
    CHECK_GL_ERROR(GL_NO_ERROR);
    glLineWidth(-1); /* leaves an error pending */
}

static void print_values(const GLenum *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        GLfloat values[4] = {0};
        glGetFloatv(names[i], values);
        printf("%#x %g %g %g %g\n", names[i], values[0], values[1], values[2], values[3]);
    }
}

#define PRINT(...) print_values((GLenum[]){__VA_ARGS__}, LENGTH(((GLenum[]){__VA_ARGS__})))

static void print_names(void)
{
    void (*const generators[])(GLsizei, GLuint *) = {glGenBuffers, glGenTextures,
                                                     glGenRenderbuffers, glGenFramebuffers};
    for (size_t i = 0; i < LENGTH(generators); i++) {
        GLuint name;
        generators[i](1, &name);
        printf("name %u\n", name);
    }
    for (GLuint name = 1; name < 64; name++)
        if (glIsBuffer(name) || glIsRenderbuffer(name) || glIsFramebuffer(name) ||
            glIsTexture(name))
            printf("in use %u\n", name);
    for (GLuint name = 1; name <= CHOSEN_NAMES && !option("core"); name++) {
        GLint width;
        (is_es ? glBindRenderbuffer : glBindRenderbufferEXT)(GL_RENDERBUFFER, name);
        glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &width);
        CHECK(width == 0);
    }
}

void state_print(void)
{
    CHECK_GL_ERROR(GL_INVALID_VALUE);
    PRINT(GL_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING, GL_PACK_ALIGNMENT, GL_SCISSOR_TEST,
          GL_SCISSOR_BOX, GL_VIEWPORT, GL_COLOR_WRITEMASK, GL_CURRENT_PROGRAM, GL_DEBUG_OUTPUT);
    if (pack_buffer) {
        PRINT(GL_READ_FRAMEBUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING, GL_READ_BUFFER,
              GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS);
        printf("%.4s\n", (char *)glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, 4, GL_MAP_READ_BIT));
        glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    }
    if (is_legacy)
        PRINT(GL_PACK_INVERT_MESA, GL_RED_SCALE, GL_BLUE_BIAS, GL_MAP_COLOR);
    if (version >= 3)
        PRINT(GL_RASTERIZER_DISCARD, is_es ? GL_TRANSFORM_FEEDBACK_ACTIVE : GL_FRAMEBUFFER_SRGB);
    print_names();
}

void state_calm(void)
{
    if (version >= 3 && !is_es) {
        if (!option("unconditional"))
            glEndConditionalRender();
        glDisable(GL_FRAMEBUFFER_SRGB);
    }
    if (version >= 3) {
        glEndTransformFeedback();
        glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glDisable(GL_RASTERIZER_DISCARD);
        for (int i = 1; i < 3; i++) {
            GLuint result;
            glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &result);
            printf("result %u\n", result);
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (pack_buffer)
        PRINT(GL_READ_BUFFER);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    CHECK_GL_ERROR(GL_NO_ERROR);
}
