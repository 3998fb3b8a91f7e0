/* Unlabelled shaders. Tests tell their rows apart by the number of calls. */
#include <stdio.h>
#include <stdlib.h>

#include "cases.h"
#include "scene.h"
#include "stage.h"

#define MOVING "void main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; }\n"
#define STILL "void main() { gl_Position = gl_Vertex; }\n"
#define SAMPLING(name)                                                                             \
    "uniform sampler2D " name "; void main() { gl_FragColor = texture2D(" name ", vec2(0.5)); }"

/* NULL if there is no such file. */
static char *read_source(int number, const char *extension)
{
    char path[32], *source = NULL;
    size_t size = 0;
    snprintf(path, sizeof path, "%d.%s", number, extension);
    FILE *file = fopen(path, "r");
    if (file) {
        CHECK(getdelim(&source, &size, '\0', file) > 0);
        fclose(file);
    }
    return source;
}

/* Draws N times with N.frag, in a frame each. N.junk is given to GL, but not compiled. */
static void files(void)
{
    stage_open();
    char *source;
    for (int i = 1; (source = read_source(i, "junk")); i++) {
        glShaderSource(glCreateShader(GL_FRAGMENT_SHADER), 1, (const char **)&source, NULL);
        free(source);
    }
    for (int i = 1; (source = read_source(i, "frag")); i++) {
        program_use(MOVING, source);
        scene_cover(i);
        stage_swap();
        free(source);
    }
}

static void binaries(void)
{
    static char binary[1 << 20];
    const char *sources[] = {SAMPLING("bricks"), SAMPLING("moss")};
    stage_open();
    for (int i = 0; i < 2; i++) {
        GLsizei length = 0;
        GLenum format = 0;
        glGetProgramBinary(program_use(MOVING, sources[i]), sizeof binary, &length, &format,
                           binary);
        GLuint loaded = glCreateProgram();
        glProgramBinary(loaded, format, binary, length);
        glUseProgram(loaded);
        scene_cover(i + 1);
    }
    stage_swap();
}

static void roles(void)
{
    stage_open();
    glDisable(GL_BLEND);
    program_use(MOVING, SAMPLING("opaque"));
    scene_cover(1);
    program_use(STILL, SAMPLING("post"));
    scene_cover(2);

    glEnable(GL_BLEND);
    program_use(MOVING, SAMPLING("glass"));
    scene_cover(3);
    program_use(MOVING, SAMPLING("either"));
    scene_cover(2);
    glDisable(GL_BLEND);
    scene_cover(2);

    glEnable(GL_DEPTH_TEST);
    glColorMask(0, 0, 0, 0);
    program_use(MOVING, SAMPLING("prepass"));
    scene_cover(5);
    glDepthMask(0);
    program_use(MOVING, SAMPLING("occlusion"));
    scene_cover(6);
    glDepthMask(1);
    glColorMask(1, 1, 1, 1);

    glPushAttrib(GL_ENABLE_BIT);
    glEnable(GL_BLEND);
    glPopAttrib();
    program_use(MOVING, SAMPLING("popped"));
    scene_cover(7);
    glNewList(1, GL_COMPILE);
    glEnable(GL_BLEND);
    glEndList();
    program_use(MOVING, SAMPLING("listed"));
    scene_cover(8);

    GLuint framebuffer, depth;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 8, 8);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    glEnable(GL_DEPTH_TEST);
    program_use(MOVING, SAMPLING("shadow"));
    scene_cover(9);

    GLuint program = glCreateProgram();
    program_attach(program, GL_COMPUTE_SHADER,
                   "#version 430\n// Particles\nlayout(local_size_x = 1) in;\nvoid main() {}\n");
    CHECK(program_link(program));
    glUseProgram(program);
    for (int i = 0; i < 10; i++)
        glDispatchCompute(1, 1, 1);
    stage_swap();
}

CASES_MAIN(CASE(files), CASE(binaries), CASE(roles))
