/* Each frame makes a few calls, and says what they add to the counters. The others stay put. */
#include "cases.h"
#include "program.h"
#include "stage.h"

static const GLuint zeros[4096];
static GLuint scratch[4096];

static void start(void)
{
    stage_open();
    /* Only the calls matter, so nothing is fetched or painted. */
    glDisableVertexAttribArray(0);
    glEnable(GL_RASTERIZER_DISCARD);
    stage_expect("start", "buffer_upload_bytes=24 shaders_compiled=4 vertex_shaders_compiled=2 "
                          "fragment_shaders_compiled=2 programs_linked=2");
}

static GLuint bind_new_buffer(GLenum target)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, sizeof zeros, NULL, GL_STATIC_DRAW);
    glClearBufferData(target, GL_R8, GL_RED, GL_UNSIGNED_BYTE, NULL);
    return buffer;
}

/* Draws with 0 to 13 vertices, which is 91 in all. The sums follow section 10.1 of GL 4.6. */
static void modes(void)
{
    static const struct {
        GLenum mode;
        const char *name, *total, *topology, *sum;
    } table[] = {
        {GL_POINTS, "points", "points", NULL, "91"},
        {GL_LINES, "lines", "lines", "independent", "2*(1+2+3+4+5+6)"},
        {GL_LINE_STRIP, "line_strip", "lines", "strip", "12*13//2"},
        {GL_LINE_LOOP, "line_loop", "lines", "loop", "91-1"},
        {GL_TRIANGLES, "triangles", "triangles", "independent", "3*(1+2+3)+2*4"},
        {GL_TRIANGLE_STRIP, "triangle_strip", "triangles", "strip", "11*12//2"},
        {GL_TRIANGLE_FAN, "triangle_fan", "triangles", "fan", "11*12//2"},
        {GL_QUADS, "quads", "triangles", "independent", "2*(4*(1+2)+2*3)"},
        {GL_QUAD_STRIP, "quad_strip", "triangles", "strip", "2*2*(1+2+3+4+5)"},
        {GL_POLYGON, "polygon", "triangles", "fan", "11*12//2"},
        {GL_LINES_ADJACENCY, "lines_adjacency", "lines", "independent", "4*(1+2)+2*3"},
        {GL_LINE_STRIP_ADJACENCY, "line_strip_adjacency", "lines", "strip", "10*11//2"},
        {GL_TRIANGLES_ADJACENCY, "triangles_adjacency", "triangles", "independent", "6*1+2*2"},
        {GL_TRIANGLE_STRIP_ADJACENCY, "triangle_strip_adjacency", "triangles", "strip",
         "2*(1+2+3+4)"},
    };
    start();
    for (size_t i = 0; i < LENGTH(table); i++) {
        for (int count = 0; count <= 13; count++)
            glDrawArrays(table[i].mode, 0, count);
        char figures[256], topology[64] = "";
        if (table[i].topology)
            snprintf(topology, sizeof topology, "%s_%s=%s", table[i].total, table[i].topology,
                     table[i].sum);
        snprintf(figures, sizeof figures,
                 "draw_calls=14 draws_arrays=14 vertices=91 draws_%s=14 %s=%s %s", table[i].name,
                 table[i].total, table[i].sum, topology);
        stage_expect(table[i].name, figures);
    }
}

static void kinds(void)
{
    static const GLint firsts[3];
    static const GLsizei counts[] = {1, 20, 300};
    static const void *const offsets[3];
    start();
    bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER);
    bind_new_buffer(GL_DRAW_INDIRECT_BUFFER);

    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_BYTE, NULL);
    glDrawRangeElements(GL_POINTS, 0, 0, 20, GL_UNSIGNED_SHORT, NULL);
    glDrawElementsBaseVertex(GL_POINTS, 300, GL_UNSIGNED_INT, NULL, 0);
    glDrawRangeElementsBaseVertex(GL_POINTS, 0, 0, 4000, GL_UNSIGNED_INT, NULL, 0);
    stage_expect("elements", "draw_calls=4 draws_elements=4 draws_points=4 indices=4321 "
                             "points=4321");

    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 5, 7);
    glDrawArraysInstancedBaseInstance(GL_TRIANGLE_STRIP, 0, 4, 100, 1);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 5, 0);
    stage_expect("instanced arrays",
                 "draw_calls=3 draws_arrays=3 draws_instanced=3 draws_triangle_strip=3 "
                 "vertices=5*7+4*100 triangles=3*7+2*100 triangles_strip=3*7+2*100");

    glDrawElementsInstanced(GL_POINTS, 2, GL_UNSIGNED_INT, NULL, 3);
    glDrawElementsInstancedBaseVertexBaseInstance(GL_POINTS, 5, GL_UNSIGNED_INT, NULL, 7, 0, 1);
    stage_expect("instanced elements", "draw_calls=2 draws_elements=2 draws_instanced=2 "
                                       "draws_points=2 indices=2*3+5*7 points=2*3+5*7");

    glMultiDrawArrays(GL_LINE_STRIP, firsts, counts, 3);
    glMultiDrawElements(GL_LINE_STRIP, counts, GL_UNSIGNED_INT, offsets, 3);
    glMultiDrawElementsBaseVertex(GL_LINE_STRIP, counts, GL_UNSIGNED_INT, offsets, 2, firsts);
    stage_expect("multi", "draw_calls=3 draws_arrays=1 draws_elements=2 draws_line_strip=3 "
                          "vertices=321 indices=321+21 lines=2*318+19 lines_strip=2*318+19");

    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL);
    glMultiDrawArraysIndirect(GL_LINES, NULL, 5, 0);
    stage_expect("indirect", "draw_calls=3 draws_indirect=3 draws_uncounted=3 draws_triangles=2 "
                             "draws_lines=1");

    glEnable(GL_PRIMITIVE_RESTART);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDisable(GL_PRIMITIVE_RESTART);
    glDrawElements(GL_POINTS, 10, GL_UNSIGNED_INT, NULL);
    glDrawArrays(GL_POINTS, 0, 7);
    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_POINTS, 100, GL_UNSIGNED_INT, NULL);
    stage_expect("restart", "draw_calls=3 draws_elements=2 draws_arrays=1 draws_points=3 "
                            "draws_uncounted=1 indices=110 vertices=7 points=107");

    glBegin(GL_LINES);
    glVertex2f(0, 0);
    glVertex2f(1, 1);
    glEnd();
    glRecti(0, 0, 1, 1);
    stage_expect("immediate", "draw_calls=2 draws_immediate=2 draws_uncounted=2 draws_lines=1 "
                              "draws_polygon=1");

    glNewList(1, GL_COMPILE);
    glDrawArrays(GL_POINTS, 0, 7);
    glRecti(0, 0, 1, 1);
    glEndList();
    stage_expect("recording a list", "");
    glCallList(1);
    stage_expect("calling a list", "draw_calls=1 draws_list=1 draws_uncounted=1");
}

static void transfers(void)
{
    start();
    GLuint buffer = bind_new_buffer(GL_ARRAY_BUFFER), textures[3];
    glBufferSubData(GL_ARRAY_BUFFER, 8, 100, zeros);
    glNamedBufferSubData(buffer, 8, 20, zeros);
    glNamedBufferData(buffer, 3, zeros, GL_STATIC_DRAW);
    glBufferStorage(GL_ARRAY_BUFFER, 4000, zeros, 0);
    stage_expect("buffers", "buffer_upload_bytes=4123");

    glGenTextures(LENGTH(textures), textures);
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 32, 32, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, zeros);
    stage_expect("no pixels", "");

    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 5, 3, GL_RGB, GL_UNSIGNED_BYTE, zeros);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 7, 2, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, zeros);
    glTextureSubImage2D(textures[0], 0, 0, 0, 4, 4, GL_RG, GL_FLOAT, zeros);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_R16F, 11, 0, GL_RED, GL_HALF_FLOAT, zeros);
    glBindTexture(GL_TEXTURE_3D, textures[1]);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 2, 3, 5, 0, GL_BGRA, GL_UNSIGNED_BYTE, zeros);
    stage_expect("pixels", "texture_upload_bytes=5*3*3+7*2*2+4*4*8+11*2+2*3*5*4");

    bind_new_buffer(GL_PIXEL_UNPACK_BUFFER);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 6, 6, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    stage_expect("unpack buffer", "texture_upload_bytes=6*6*4");

    glBindTexture(GL_TEXTURE_2D, textures[2]);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 16, 16, 0, 128, zeros);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 4, 4, 4, GL_COMPRESSED_RED_RGTC1, 8, zeros);
    stage_expect("compressed", "texture_upload_bytes=128+8");

    glReadPixels(0, 0, 3, 5, GL_RGBA, GL_FLOAT, scratch);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, 77, scratch);
    stage_expect("pixels and buffers back", "readback_bytes=3*5*16+77");

    glGetTexImage(GL_TEXTURE_3D, 0, GL_RED, GL_UNSIGNED_SHORT, scratch);
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, scratch);
    glGetTextureImage(textures[0], 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof scratch, scratch);
    glGetTextureSubImage(textures[0], 0, 0, 0, 0, 2, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                         sizeof scratch, scratch);
    stage_expect("textures back", "readback_bytes=2*3*5*2+128+32*32*4+2*2*4");
}

/* GL ignores the location -1, but the call is made all the same. */
static void uniforms(GLuint program)
{
    const void *data = zeros;
    glUniform1f(-1, 0);
    glUniform2i(-1, 0, 0);
    glUniform3ui(-1, 0, 0, 0);
    glUniform4d(-1, 0, 0, 0, 0);
    glUniform3fv(-1, 10, data);
    glProgramUniform2dv(program, -1, 100, data);
    stage_expect("vectors", "uniform_bytes=4+2*4+3*4+4*8+10*3*4+100*2*8");

    glUniformMatrix4fv(-1, 2, GL_FALSE, data);
    glUniformMatrix2x3fv(-1, 1, GL_FALSE, data);
    glUniformMatrix4x2dv(-1, 3, GL_FALSE, data);
    glProgramUniformMatrix3fv(program, -1, 5, GL_FALSE, data);
    stage_expect("matrices", "uniform_bytes=2*16*4+6*4+3*8*8+5*9*4");
}

static void state(void)
{
    start();
    GLuint red = program_create(API_COMPAT, "vec4(1.0)"), framebuffers[2];
    GLuint blue = program_create(API_COMPAT, "vec4(0.5)");
    stage_expect("programs", "shaders_compiled=4 vertex_shaders_compiled=2 "
                             "fragment_shaders_compiled=2 programs_linked=2");
    const GLuint programs[] = {red, red, blue, 0, 0, red};
    for (size_t i = 0; i < LENGTH(programs); i++)
        glUseProgram(programs[i]);
    stage_expect("program switches", "program_switches=4");
    uniforms(red);

    glGenFramebuffers(2, framebuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[0]);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    stage_expect("framebuffer switches", "framebuffer_switches=3");

    glFlush();
    glFlush();
    glFinish();
    stage_expect("flushes", "flushes=2");
}

static void stages(void)
{
    static const char arb[] = "!!ARBfp1.0\nMOV result.color, 1.0;\nEND";
    start();
    GLuint program = glCreateProgram();
    program_attach(program, GL_VERTEX_SHADER, "#version 400\nvoid main() {}");
    program_attach(program, GL_TESS_CONTROL_SHADER,
                   "#version 400\nlayout(vertices = 3) out; void main() {}");
    program_attach(program, GL_TESS_EVALUATION_SHADER,
                   "#version 400\nlayout(triangles) in; void main() {}");
    program_attach(program, GL_GEOMETRY_SHADER,
                   "#version 400\nlayout(triangles) in; layout(points, max_vertices = 1) out;\n"
                   "void main() {}");
    CHECK(program_link(program));
    stage_expect("compiles", "shaders_compiled=4 vertex_shaders_compiled=1 programs_linked=1 "
                             "tess_control_shaders_compiled=1 tess_evaluation_shaders_compiled=1 "
                             "geometry_shaders_compiled=1");

    glUseProgram(program);
    glDrawArrays(GL_PATCHES, 0, 6);
    stage_expect("patches", "program_switches=1 draw_calls=1 draws_arrays=1 draws_patches=1 "
                            "draws_uncounted=1 vertices=6");

    const char *source = "#version 430\nlayout(local_size_x = 1) in; void main() {}";
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    bind_new_buffer(GL_DISPATCH_INDIRECT_BUFFER);
    glDispatchCompute(2, 2, 2);
    glDispatchComputeIndirect(0);
    stage_expect("compute", "shaders_compiled=1 compute_shaders_compiled=1 programs_linked=1 "
                            "program_switches=1 dispatches=2");

    EXTENSION(glProgramStringARB)
    (GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, sizeof arb - 1, arb);
    stage_expect("assembly", "shaders_compiled=1 fragment_shaders_compiled=1");
}

CASES_MAIN(CASE(modes), CASE(kinds), CASE(transfers), CASE(state), CASE(stages))
