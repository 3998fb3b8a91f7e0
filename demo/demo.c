/*
 * Usage: fips-demo [SECONDS [OCTAVES]]
 *
 * A small scene to try fips on: a shadow pass, a lake under a sky, and bloom. Needs no display.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "doctor/headless.h"

enum {
    SCREEN = 512,
    SHADOW = 256,
    BLOOM = 128,
    OCTAVES = 24,
    ROCKS = 40,
    ROCK_VERTICES = 150
};

#define FULL_SCREEN                                                                                \
    "attribute vec2 position; varying vec2 uv; void main() { uv = position * 0.5 + 0.5; "          \
    "gl_Position = vec4(position, 0.0, 1.0); }"
#define ROCK_VERTEX                                                                                \
    "attribute vec2 position; uniform float index; varying vec2 uv; void main() { uv = position; " \
    "gl_Position = vec4(position * 0.01 + sin(vec2(3.0, 7.0) * index), 0.0, 1.0); }"

static const char sky_shader[] = "#define SHADER_NAME sky\n"
                                 "varying vec2 uv;\n"
                                 "void main() { gl_FragColor = vec4(mix(vec3(0.9, 0.7, 0.5), "
                                 "vec3(0.2, 0.4, 0.9), uv.y), 1.0); }\n";

static const char rock_shader[] =
    "#define SHADER_NAME rock\n"
    "varying vec2 uv;\n"
    "void main() { gl_FragColor = vec4(vec3(0.4 + 0.1 * sin(40.0 * uv.x * uv.y)), 1.0); }\n";

#define WATER_SHADER                                                                               \
    "#define SHADER_NAME water\n"                                                                  \
    "uniform sampler2D ripples;\n"                                                                 \
    "varying vec2 uv;\n"                                                                           \
    "void main() {\n"                                                                              \
    "    vec2 wave = uv * 9.0 + texture2D(ripples, uv).xy;\n"                                      \
    "    for (int octave = 0; octave < %ld; octave++)\n"                                           \
    "        wave += sin(wave.yx * 1.3) / float(octave + 2);\n"                                    \
    "    gl_FragColor = vec4(0.1, 0.4 + 0.1 * sin(wave), 1.0);\n"                                  \
    "}\n"

static const char blur_shader[] =
    "#define SHADER_NAME blur\n"
    "uniform sampler2D image;\n"
    "varying vec2 uv;\n"
    "void main() {\n"
    "    gl_FragColor = vec4(0.0);\n"
    "    for (int tap = -8; tap <= 8; tap++)\n"
    "        gl_FragColor += texture2D(image, uv + float(tap) / 128.0) / 17.0;\n"
    "}\n";

static GLuint sky, rock, water, blur, shadow_map, bloom_buffer, ripples;
static bool has_debug;

static void begin_group(const char *name)
{
    if (has_debug)
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

static void end_group(void)
{
    if (has_debug)
        glPopDebugGroup();
}

static GLuint create_texture(int size)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return texture;
}

static GLuint create_framebuffer(const char *label, int size)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           create_texture(size), 0);
    if (has_debug)
        glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, label);
    return framebuffer;
}

static void begin_pass(const char *name, GLuint framebuffer, int size)
{
    begin_group(name);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, size, size);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void draw_rocks(void)
{
    begin_group("rocks");
    glUseProgram(rock);
    GLint index = glGetUniformLocation(rock, "index");
    for (int i = 0; i < ROCKS; i++) {
        glUniform1f(index, (float)i);
        glDrawArrays(GL_TRIANGLES, 0, ROCK_VERTICES);
    }
    end_group();
}

static void draw_sky(void)
{
    begin_group("sky");
    glUseProgram(sky);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    end_group();
}

static void draw_water(void)
{
    static unsigned char heights[SHADOW * SHADOW * 4];
    begin_group("water");
    glBindTexture(GL_TEXTURE_2D, ripples);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SHADOW, SHADOW, GL_RGBA, GL_UNSIGNED_BYTE, heights);
    glViewport(0, 0, SCREEN, SCREEN / 3);
    glUseProgram(water);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    end_group();
}

static void draw_frame(void)
{
    begin_pass("shadows", shadow_map, SHADOW);
    draw_rocks();
    end_group();

    begin_pass("scene", 0, SCREEN);
    draw_sky();
    draw_rocks();
    draw_water();
    end_group();

    begin_pass("bloom", bloom_buffer, BLOOM);
    glUseProgram(blur);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    end_group();
}

int main(int argc, char **argv)
{
    double seconds = argc > 1 ? strtod(argv[1], NULL) : 3;
    struct headless gl;
    char water_source[sizeof WATER_SHADER + 20];
    snprintf(water_source, sizeof water_source, WATER_SHADER,
             argc > 2 ? strtol(argv[2], NULL, 10) : OCTAVES);
    const char *failure = headless_open(&gl, SCREEN);
    if (failure) {
        fprintf(stderr, "fips-demo: %s\n", failure);
        return EXIT_FAILURE;
    }
    has_debug = epoxy_has_gl_extension("GL_KHR_debug");
    sky = headless_program(FULL_SCREEN, sky_shader);
    rock = headless_program(ROCK_VERTEX, rock_shader);
    water = headless_program(FULL_SCREEN, water_source);
    blur = headless_program(FULL_SCREEN, blur_shader);
    shadow_map = create_framebuffer("shadow map", SHADOW);
    bloom_buffer = create_framebuffer("bloom", BLOOM);
    ripples = create_texture(SHADOW);
    headless_vertices(ROCK_VERTICES);

    /* On a new machine the first frame can take seconds, while the driver compiles. */
    draw_frame();
    headless_swap(&gl);
    uint64_t end_ns = fips_now_ns() + (uint64_t)(seconds * FIPS_SECOND);
    while (fips_now_ns() < end_ns) {
        draw_frame();
        headless_swap(&gl);
    }
    return EXIT_SUCCESS;
}
