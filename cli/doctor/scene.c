#include "doctor/scene.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/util.h"

enum {
    FULL_PIXELS = 512,
    FEW_PIXELS = 64,
    VERTICES = 3 * 16384,
    SLEEP_US = 10000
};

const char *const part_titles[] = {"clear", "light", "corner", "medium", "vertex", "upload"};
const enum fips_op part_ops[] = {FIPS_OP_CLEAR,  FIPS_OP_SHADER, FIPS_OP_SHADER,
                                 FIPS_OP_SHADER, FIPS_OP_SHADER, FIPS_OP_TEX_IMAGE};
static const double wanted_ms[] = {0, 5, 25, 13, 7, 3};
static uint32_t texels[FULL_PIXELS * FULL_PIXELS];

#define PLAIN_VERTEX                                                                               \
    "attribute vec2 position; void main() { gl_Position = vec4(position, 0.0, 1.0); }"
#define CHURN(steps) "for (int i = 0; i < " #steps "; i++) v = sin(v * 1.7 + v.yx);"
#define FRAGMENT(steps)                                                                            \
    "void main() { vec2 v = gl_FragCoord.xy * 0.01;" CHURN(                                        \
        steps) "gl_FragColor = vec4(v, 0.0, 0.5); }"
/* Every triangle lands outside the viewport, so no fragment is shaded. */
#define OFFSCREEN_VERTEX                                                                           \
    "attribute vec2 position; void main() { vec2 v = position;" CHURN(                             \
        16) "gl_Position = vec4(v + 4.0, 0.0, 1.0); }"

const char *scene_open(struct scene *scene)
{
    *scene = (struct scene){0};
    const char *failure = headless_open(&scene->gl, FULL_PIXELS);
    if (failure)
        return failure;
    scene->programs[PART_LIGHT] = headless_program(PLAIN_VERTEX, FRAGMENT(1));
    scene->programs[PART_CORNER] = headless_program(PLAIN_VERTEX, FRAGMENT(200));
    scene->programs[PART_MEDIUM] = headless_program(PLAIN_VERTEX, FRAGMENT(12));
    scene->programs[PART_VERTEX] = headless_program(OFFSCREEN_VERTEX, FRAGMENT(0));
    headless_vertices(VERTICES);
    /* Blending keeps a driver from skipping the layers underneath. */
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, FULL_PIXELS, FULL_PIXELS, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    return NULL;
}

static void run_part(const struct scene *scene, enum part part, int repeats)
{
    int pixels = scene->size.pixels, side = part == PART_CORNER ? pixels / 4 : pixels;
    glViewport(0, 0, side, side);
    if (scene->programs[part])
        glUseProgram(scene->programs[part]);
    for (int i = 0; i < repeats; i++) {
        if (part == PART_CLEAR)
            glClear(GL_COLOR_BUFFER_BIT);
        else if (part == PART_UPLOAD)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, FULL_PIXELS, FULL_PIXELS, GL_RGBA,
                            GL_UNSIGNED_BYTE, texels);
        else if (part == PART_VERTEX)
            glDrawArrays(GL_TRIANGLES, 0, VERTICES / FULL_PIXELS * pixels);
        else
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

double scene_time_ms(const struct scene *scene, enum part first, enum part last)
{
    glFinish();
    uint64_t start_ns = fips_now_ns();
    for (enum part part = first; part <= last; part++)
        run_part(scene, part, scene->size.repeats[part]);
    glFinish();
    uint64_t end_ns = fips_now_ns();
    glFinish();
    return (double)fips_minus_or_zero(end_ns - start_ns, fips_now_ns() - end_ns) / 1e6;
}

/* The first run includes compiling shaders, so take the faster of two. */
static double warm_time_ms(const struct scene *scene, enum part part)
{
    double first_ms = scene_time_ms(scene, part, part),
           second_ms = scene_time_ms(scene, part, part);
    return FIPS_MIN(first_ms, second_ms);
}

void scene_calibrate(struct scene *scene)
{
    struct scene_size *size = &scene->size;
    *size = (struct scene_size){FULL_PIXELS, {1, 2, 1, 1, 1, 1}};
    if (warm_time_ms(scene, PART_LIGHT) > 10 * wanted_ms[PART_LIGHT])
        size->pixels = FEW_PIXELS;
    for (enum part part = PART_LIGHT; part < PART_COUNT; part++) {
        /* A short run is mostly latency, so the count is approached in steps. */
        for (int step = 0; step < 4; step++) {
            double took_ms = warm_time_ms(scene, part),
                   factor = wanted_ms[part] / FIPS_MAX(took_ms, 0.01);
            if (factor < 1.3)
                break;
            size->repeats[part] = (int)FIPS_MIN(size->repeats[part] * factor + 0.5, 1e5);
        }
    }
}

void scene_draw_frame(struct scene *scene)
{
    for (enum part part = 0; part < PART_COUNT; part++) {
        int repeats = scene->size.repeats[part],
            before_sleep = part == PART_LIGHT ? repeats / 2 : 0;
        if (before_sleep) {
            run_part(scene, part, before_sleep);
            usleep(SLEEP_US);
        }
        run_part(scene, part, repeats - before_sleep);
    }
    glFinish();
    headless_swap(&scene->gl);
}
