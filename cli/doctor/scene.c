#include "doctor/scene.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/util.h"

enum {
    FULL_PIXELS = 512,
    FEW_PIXELS = 64,
    VERTICES = 3 * 16384,
    GROUP_SIZE = 64,
    GROUPS_PER_PIXEL = 2,
    SLEEP_US = 10000
};

const char *const part_titles[] = {"clear",  "light",  "corner", "medium",
                                   "vertex", "upload", "compute"};
const enum fips_op part_ops[] = {FIPS_OP_CLEAR,  FIPS_OP_SHADER,    FIPS_OP_SHADER, FIPS_OP_SHADER,
                                 FIPS_OP_SHADER, FIPS_OP_TEX_IMAGE, FIPS_OP_SHADER};
static const double wanted_ms[] = {0, 5, 25, 13, 7, 3, 8};
/* Leaves the GPU idle for most of the frame, and the verdict in no doubt. */
static const double think_per_gpu_ms = 4;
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
#define COMPUTE                                                                                    \
    "layout(local_size_x = 64) in; layout(std430, binding = 0) buffer Results { vec2 all[]; };"    \
    "void main() { vec2 v = vec2(gl_GlobalInvocationID.xy) * 0.01;" CHURN(                         \
        16) "all[gl_GlobalInvocationID.x] = v; }"

static void open_compute(struct scene *scene)
{
    if (!(scene->programs[PART_COMPUTE] = headless_compute_program(COMPUTE)))
        return;
    GLuint results;
    glGenBuffers(1, &results);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, results);
    glBufferData(GL_SHADER_STORAGE_BUFFER,
                 sizeof(float[2]) * GROUP_SIZE * GROUPS_PER_PIXEL * FULL_PIXELS, NULL,
                 GL_DYNAMIC_COPY);
}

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
    open_compute(scene);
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

static void select_part(const struct scene *scene, enum part part)
{
    int side = part == PART_CORNER ? scene->size.pixels / 4 : scene->size.pixels;
    glViewport(0, 0, side, side);
    if (scene->programs[part])
        glUseProgram(scene->programs[part]);
}

static void call_part(const struct scene *scene, enum part part)
{
    int pixels = scene->size.pixels;
    if (part == PART_CLEAR)
        glClear(GL_COLOR_BUFFER_BIT);
    else if (part == PART_UPLOAD)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, FULL_PIXELS, FULL_PIXELS, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels);
    else if (part == PART_COMPUTE)
        glDispatchCompute((GLuint)(GROUPS_PER_PIXEL * pixels), 1, 1);
    else if (part == PART_VERTEX)
        glDrawArrays(GL_TRIANGLES, 0, VERTICES / FULL_PIXELS * pixels);
    else
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void run_part(const struct scene *scene, enum part part)
{
    select_part(scene, part);
    for (int i = 0; i < scene->size.repeats[part]; i++)
        call_part(scene, part);
}

static double ms_since(uint64_t start_ns)
{
    return (double)(fips_now_ns() - start_ns) / 1e6;
}

double scene_time_ms(const struct scene *scene, enum part first, enum part last, double *calls_ms)
{
    glFinish();
    uint64_t start_ns = fips_now_ns();
    for (enum part part = first; part <= last; part++)
        run_part(scene, part);
    if (calls_ms)
        *calls_ms = ms_since(start_ns);
    glFinish();
    uint64_t end_ns = fips_now_ns();
    glFinish();
    return (double)fips_minus_or_zero(end_ns - start_ns, fips_now_ns() - end_ns) / 1e6;
}

/* The first run includes compiling shaders, so take the faster of two. */
static double warm_time_ms(const struct scene *scene, enum part part)
{
    double first_ms = scene_time_ms(scene, part, part, NULL),
           second_ms = scene_time_ms(scene, part, part, NULL);
    return FIPS_MIN(first_ms, second_ms);
}

void scene_calibrate(struct scene *scene)
{
    struct scene_size *size = &scene->size;
    *size = (struct scene_size){.pixels = FULL_PIXELS,
                                .repeats = {1, 2, 1, 1, 1, 1, scene->programs[PART_COMPUTE] != 0}};
    if (warm_time_ms(scene, PART_LIGHT) > 10 * wanted_ms[PART_LIGHT])
        size->pixels = FEW_PIXELS;
    for (enum part part = PART_LIGHT; part < PART_COUNT; part++) {
        /* A short run is mostly latency, so the count is approached in steps. */
        for (int step = 0; size->repeats[part] && step < 4; step++) {
            double took_ms = warm_time_ms(scene, part),
                   factor = wanted_ms[part] / FIPS_MAX(took_ms, 0.01);
            if (factor < 1.3)
                break;
            size->repeats[part] = (int)FIPS_MIN(size->repeats[part] * factor + 0.5, 1e5);
        }
    }
}

struct scene_size scene_starved_size(const struct scene *scene)
{
    const int *repeats = scene->size.repeats;
    return (struct scene_size){
        scene->size.pixels,
        {[PART_LIGHT] = repeats[PART_LIGHT], [PART_MEDIUM] = repeats[PART_MEDIUM]},
        think_per_gpu_ms * (warm_time_ms(scene, PART_LIGHT) + warm_time_ms(scene, PART_MEDIUM))};
}

static void think(double ms, struct thread_times *times)
{
    if (ms <= 0)
        return;
    uint64_t start_ns = fips_now_ns(), start_cpu_ns = fips_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    while (ms_since(start_ns) < ms)
        continue;
    double cpu_ms = (double)(fips_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_cpu_ns) / 1e6,
           passed_ms = ms_since(start_ns);
    times->program_ms += passed_ms;
    times->preempted_ms += passed_ms - cpu_ms;
}

static void run_light_part(const struct scene *scene, struct thread_times *times)
{
    int repeats = scene->size.repeats[PART_LIGHT];
    select_part(scene, PART_LIGHT);
    for (int i = 0; i < repeats; i++) {
        if (i == repeats / 2) {
            uint64_t start_ns = fips_now_ns();
            usleep(SLEEP_US);
            times->sleep_ms += ms_since(start_ns);
        }
        call_part(scene, PART_LIGHT);
        think(scene->size.think_ms / repeats, times);
    }
}

void scene_draw_frame(struct scene *scene, struct thread_times *times)
{
    uint64_t start_ns = fips_now_ns();
    double outside_ms = times->program_ms + times->sleep_ms;
    for (enum part part = 0; part < PART_COUNT; part++) {
        if (part == PART_LIGHT)
            run_light_part(scene, times);
        else
            run_part(scene, part);
    }
    uint64_t finish_ns = fips_now_ns();
    glFinish();
    times->finish_ms += ms_since(finish_ns);
    headless_swap(&scene->gl);
    times->gl_ms += ms_since(start_ns) - (times->program_ms + times->sleep_ms - outside_ms);
}
