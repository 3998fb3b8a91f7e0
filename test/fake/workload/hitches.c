/* Frames whose length has a known cause. */
#include "workload.h"

#include <string.h>

/* The GPU time of a draw that does not matter. With none, the timer would seem broken. */
enum {
    TRIFLE_NS = 100
};

static char data[64];

static void compile(GLenum stage, uint64_t ns)
{
    fake_settings()->compile_ns = ns;
    glCompileShader(glCreateShader(stage));
    fake_settings()->compile_ns = 0;
}

static void compile_fragment(uint64_t ns)
{
    compile(GL_FRAGMENT_SHADER, ns);
}

static void link_new(uint64_t ns)
{
    fake_settings()->compile_ns = ns;
    create_program();
    fake_settings()->compile_ns = 0;
}

static void draw_first(uint64_t ns)
{
    glUseProgram(create_program());
    fake_cost(ns, 0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void upload_buffer(uint64_t ns)
{
    fake_cost(ns, 0);
    glBufferData(GL_ARRAY_BUFFER, sizeof data, data, GL_STATIC_DRAW);
}

static void upload_texture(uint64_t ns)
{
    fake_cost(ns, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
}

static void read_back(uint64_t ns)
{
    fake_cost(ns, 0);
    glReadPixels(0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, data);
}

static void wait_for_gpu(uint64_t ns)
{
    draw(ns);
    glFinish();
}

/* Makes the coming swap wait, by a display whose second refresh is that far off. */
static void delay_swap(uint64_t ns)
{
    fake_settings()->refresh_ns = fake_now_ns() + ns;
}

/* Even frames of CPU time, but for frame 41, which has something expensive in it. */
void scenario_hitch(void)
{
    static const struct {
        const char *name;
        void (*plant)(uint64_t ns);
    } causes[] = {
        {"cpu", fake_work},          {"sleep", fake_sleep},      {"compile", compile_fragment},
        {"link", link_new},          {"first_draw", draw_first}, {"buffer", upload_buffer},
        {"texture", upload_texture}, {"readback", read_back},    {"wait", wait_for_gpu},
        {"swap", delay_swap},
    };
    uint64_t cpu_ns = MS(option("cpu_ms", 5)), extra_ns = MS(option("extra_ms", 40));
    const char *cause = text_option("cause", "");
    GLuint program = create_program();

    for (int frame = 0; frame < 100; frame++) {
        draw_with(program, TRIFLE_NS);
        glFinish();
        fake_work(cpu_ns - TRIFLE_NS);
        for (size_t i = 0; frame == 41 && i < LENGTH(causes); i++)
            if (strcmp(causes[i].name, cause) == 0)
                causes[i].plant(extra_ns);
        swap();
        fake_settings()->refresh_ns = 0;
    }
}

/* Ten frames of 100 ms, with a call for each counter of time. */
void scenario_expensive_calls(void)
{
    static const GLenum stages[] = {GL_VERTEX_SHADER,          GL_TESS_CONTROL_SHADER,
                                    GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                    GL_FRAGMENT_SHADER,        GL_COMPUTE_SHADER};
    fake_settings()->refresh_ns = MS(100);
    for (int frame = 0; frame < 10; frame++) {
        for (size_t i = 0; i < LENGTH(stages); i++)
            compile(stages[i], MS(i + 1));
        link_new(MS(7));
        upload_buffer(MS(8));
        upload_texture(MS(9));
        swap();
    }
}

/* Each frame sleeps for `sleep_ns`, and after its draw loses its core for 10 ms. */
void scenario_preempted(void)
{
    uint64_t sleep_ns = option("sleep_ns", 0);
    for (int frame = 0; frame < 20; frame++) {
        fake_work(MS(1));
        fake_sleep(sleep_ns);
        draw(TRIFLE_NS);
        fake_work(MS(1));
        fake_preempt(MS(10));
        swap();
    }
}

static void idle_frame(uint64_t ms)
{
    draw(TRIFLE_NS);
    fake_work(MS(ms) - TRIFLE_NS);
    swap();
}

/* A long start, then 1 to 100 ms twenty times over, with longer frames for the first two peaks. */
void scenario_spread(void)
{
    idle_frame(9000);
    for (int round = 0; round < 20; round++) {
        for (int ms = 1; ms < 100; ms++)
            idle_frame(ms);
        idle_frame(round < 2 ? 300 + 200 * round : 100);
    }
}

/* Even frames with so much work for the CPU, and then so much for the GPU. */
void scenario_balance(void)
{
    uint64_t cpu_ns = MS(option("cpu_ms", 0)), gpu_ns = MS(option("gpu_ms", 0));
    bool finish = option("finish", false);
    uint64_t loading_ns = MS(option("loading_ms", 0));
    if (loading_ns) {
        draw(loading_ns);
        glFinish();
    }
    for (uint64_t frames = option("frames", 200); frames > 0; frames--) {
        fake_work(cpu_ns);
        draw(gpu_ns);
        if (finish)
            glFinish();
        swap();
    }
}
