/* Draws rectangles whose visible pixels are known, under whatever its arguments name. The shader
 * "subject" has two draws. Each would change the picture if it ran twice. */
#include <string.h>

#include "witness.h"

enum {
    WIDTH = 128,
    HEIGHT = 96
};

static GLuint wall, subject, target, written, queries[2], list;

static const char vertex[] =
    "layout(location = 0) in vec3 place;\n"
    "uniform vec2 scale;\n"
    "void main() { gl_Position = vec4(place.xy * scale - 1.0, place.z, 1.0); }\n";

/* Left, bottom, right and top in pixels, and the depth. */
static const GLfloat rectangles[][5] = {
    {0, 0, 32, 96, 0}, {16, 16, 64, 96, 0.5F}, {96, 0, 112, 96, 0}, {80, 0, 128, 32, 0.5F}};

static GLuint make_subject(void)
{
    const char *declaration = "", *effect = "";
    if (option("storage")) {
        declaration = "layout(std430, binding = 0) buffer Sums { uint sum; };";
        effect = "atomicAdd(sum, 1u);";
    } else if (option("atomic")) {
        declaration = "layout(binding = 0) uniform atomic_uint sum;";
        effect = "atomicCounterIncrement(sum);";
    } else if (option("image")) {
        declaration = "layout(r32ui, binding = 0) uniform uimageBuffer sums;";
        effect = "imageAtomicAdd(sums, 0, 1u);";
    }
    /* Its 200 members, which fips steps over, must not hide the uniforms around them. */
    const char *block = "struct Light { vec4 a, b; };\n"
                        "layout(std140) uniform Lights { Light lights[100]; };\n";
    char fragment[1024];
    snprintf(fragment, sizeof fragment,
             "%s%s\nout vec4 colour;\nvoid main() {\n"
             "    float x = gl_FragCoord.x;\n"
             "    for (int i = 0; i < 100; i++) x = sin(x);\n"
             "    if (gl_FragCoord.x > 40.0 && gl_FragCoord.x < 48.0 || x > 2.0) discard;\n"
             "    %s %s\n}\n",
             option("block") ? block : "", declaration, effect,
             option("no_colour") ? "" : "colour = vec4(0.25);");
    return labelled_program("subject", vertex, fragment);
}

static void add_renderbuffer(GLenum attachment, GLenum format)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, option_number("samples", 0), format, WIDTH,
                                     HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void make_target(void)
{
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    if (!option("no_colour"))
        add_renderbuffer(GL_COLOR_ATTACHMENT0, option("float") ? GL_RGBA16F : GL_RGBA8);
    add_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT,
                     option("float") ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8);
}

static void make_buffers(void)
{
    GLfloat corners[LENGTH(rectangles)][4][3];
    for (size_t i = 0; i < LENGTH(rectangles); i++)
        for (size_t corner = 0; corner < 4; corner++)
            memcpy(corners[i][corner],
                   (GLfloat[]){rectangles[i][corner % 2 * 2], rectangles[i][1 + corner / 2 * 2],
                               rectangles[i][4]},
                   sizeof corners[i][corner]);
    GLuint array, buffer, texture;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);

    glGenBuffers(1, &written);
    glBindBuffer(GL_COPY_WRITE_BUFFER, written);
    glBufferData(GL_COPY_WRITE_BUFFER, 1024, NULL, GL_DYNAMIC_READ);
    glBindBufferBase(option("atomic")     ? GL_ATOMIC_COUNTER_BUFFER
                     : option("feedback") ? GL_TRANSFORM_FEEDBACK_BUFFER
                                          : GL_SHADER_STORAGE_BUFFER,
                     0, written);
    if (option("image")) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_BUFFER, texture);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, written);
        glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    }
}

static void use(GLuint program)
{
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "scale"), 2.0F / WIDTH, 2.0F / HEIGHT);
}

static void draw_wall(int rectangle)
{
    use(wall);
    glDrawArrays(GL_TRIANGLE_STRIP, 4 * rectangle, 4);
}

/* The second framebuffer that is generated is most likely fips's, if that has one. */
static void choose_names(void)
{
    for (GLuint name = target + 1; name <= target + 200; name++) {
        GLint type;
        glBindFramebuffer(GL_READ_FRAMEBUFFER, name);
        glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
        CHECK(type == GL_NONE && !glIsRenderbuffer(name + 2) && !glIsTexture(name));
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
    for (GLuint name = target + 1; name <= target + 200; name++)
        glDeleteFramebuffers(1, &name);
}

static void draw_plainly(int rectangle)
{
    if (option("list") || option("compiling")) {
        glNewList(list, option("list") ? GL_COMPILE : GL_COMPILE_AND_EXECUTE);
        glDrawArrays(GL_TRIANGLE_STRIP, 4 * rectangle, 4);
        glEndList();
    } else {
        glDrawArrays(GL_TRIANGLE_STRIP, 4 * rectangle, 4);
    }
    if (option("list"))
        glCallList(list);
}

/* The arguments apply to the first draw too, unless there is "second". */
static void draw_subject(int rectangle)
{
    bool applies = rectangle == 3 || !option("second");
    GLenum query = applies ? (GLenum)option_number("query", 0) : 0;
    bool is_conditional = applies && option_number("condition", -1) >= 0;
    use(subject);
    if (query)
        glBeginQuery(query, queries[1]);
    if (query && option("late")) {
        draw_wall(2);
        use(subject);
    }
    if (is_conditional)
        glBeginConditionalRender(queries[0], GL_QUERY_WAIT);
    if (option("stage_program")) {
        ((void (*)(GLenum, GLuint))context_proc_address("glUseShaderProgramEXT"))(
            GL_GEOMETRY_SHADER, 0);
        glGetError(); /* Mesa lacks the call */
    }
    if (option("feedback"))
        glBeginTransformFeedback(GL_TRIANGLES);
    glLineWidth(-1); /* leaves an error pending */
    draw_plainly(rectangle);
    CHECK_GL_ERROR(GL_INVALID_VALUE);
    note_state();
    if (option("feedback"))
        glEndTransformFeedback();
    if (is_conditional)
        glEndConditionalRender();
    if (query) {
        GLuint result;
        glEndQuery(query);
        glGetQueryObjectuiv(queries[1], GL_QUERY_RESULT, &result);
        note("result %u\n", result);
    }
    if (option("names"))
        choose_names();
}

static void draw(void)
{
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, 4, &(GLuint){0});
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 80, WIDTH, 16);
    glClearBufferiv(GL_STENCIL, 0, &(GLint){1});
    glScissor(0, 0, 120, HEIGHT);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[0]);
    if (option_number("condition", 1))
        draw_wall(0);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    if (!option_number("condition", 1))
        draw_wall(0);
    glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    draw_subject(1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    draw_wall(2);
    draw_subject(3);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (option("no_colour"))
        glClear(GL_COLOR_BUFFER_BIT);
    else if (target)
        glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    note_pixels(WIDTH, HEIGHT);
    note("written %u\n", *(GLuint *)glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, 4, GL_MAP_READ_BIT));
    glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    CHECK_GL_ERROR(GL_NO_ERROR);
}

int main(int argc, char **argv)
{
    options_init(argv + (argc > 0));
    surface_open(WIDTH, HEIGHT);
    witness_init();
    wall = labelled_program("wall", vertex,
                            "out vec4 colour; void main() { colour = vec4(0.5, 0.0, 0.0, 0.0); }");
    subject = make_subject();
    make_buffers();
    if (!option("planes"))
        make_target();
    if (option("list") || option("compiling"))
        list = glGenLists(1);
    glGenQueries(2, queries);
    glClearColor(0, 0, 0.25F, 1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glBlendEquationSeparate(GL_FUNC_ADD, GL_MAX);
    for (int frame = 0; frame < option_number("frames", 3) || !has_picture("subject"); frame++) {
        draw();
        surface_swap();
        notes_print();
    }
    surface_bind(false);
    surface_destroy_context();
    return 0;
}
