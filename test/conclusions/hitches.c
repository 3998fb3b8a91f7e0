/* Steady frames, of which six are made long by a known cause. */
#include "list.h"
#include "stage.h"
#include "truth.h"

enum {
    PERIOD = 50,
    FRAMES = 7 * PERIOD,
    SPIKE_MS = 60
};

/* None is in the first period, where it could pass for starting up. */
static bool is_spike(int frame)
{
    bool spike = frame > PERIOD && frame % PERIOD == PERIOD / 2;
    if (spike)
        plant_hitch();
    return spike;
}

/* Every frame makes the same calls. Only the size of "blast" changes. */
void gpu_spike(void)
{
    struct context window = open_window(2 * SIDE);
    GLuint base = create_shader(20, "base"), blast = create_shader(250, "blast");
    for (int frame = 0; frame < FRAMES; frame++) {
        fill(base, SIDE, 1);
        fill(blast, is_spike(frame) ? 2 * SIDE : 8, 1);
        present(&window);
    }
}

static void wait_in(void (*call)(void))
{
    struct context window = open_window(2 * SIDE);
    GLuint a = create_shader(150, "a");
    upload(2);
    for (int frame = 0; frame < FRAMES; frame++) {
        fill(a, is_spike(frame) ? 2 * SIDE : SIDE / 2, 1);
        call();
        present(&window);
    }
}

static void update_texels(void)
{
    static const GLubyte texels[16];
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

/* The last draw reads the texture, so a tiny upload has to wait for it. */
void upload_waits(void)
{
    wait_in(update_texels);
}

static void pick(void)
{
    GLubyte texel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel);
}

void readback_waits(void)
{
    wait_in(pick);
}

/* The wait falls in a blit, and "burst" is drawn only in the long frames. */
void blit_waits(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(30, "a"), burst = create_shader(31, "burst");
    struct target target = create_target(SIDE);
    for (int frame = 0; frame < FRAMES; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
        fill(a, SIDE, 1);
        if (is_spike(frame))
            fill(burst, SIDE, 30);
        blit_to_window(target, SIDE);
        present(&window);
    }
}

static void spike_with(void (*spike)(void))
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(20, "a");
    for (int frame = 0; frame < FRAMES; frame++) {
        if (is_spike(frame))
            spike();
        fill(a, SIDE, 1);
        present(&window);
    }
}

static void collect_garbage(void)
{
    burn_ms(SPIKE_MS);
}

void cpu_spike(void)
{
    spike_with(collect_garbage);
}

static void wait_for_disk(void)
{
    sleep_ms(SPIKE_MS);
}

void sleep_spike(void)
{
    spike_with(wait_for_disk);
}

/* Each source is new, and nothing is drawn with it, so all the time is in compiling and linking. */
static void compile_materials(void)
{
    static int sines;
    for (double end_ms = now_ms() + SPIKE_MS; now_ms() < end_ms;)
        glDeleteProgram(create_shader(++sines, NULL));
}

void compile_spike(void)
{
    spike_with(compile_materials);
}

/* No draw reads this texture, so there is nothing to wait for. */
static void stream_texture(void)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    upload(4096);
    glDeleteTextures(1, &texture);
}

void upload_spike(void)
{
    spike_with(stream_texture);
}
