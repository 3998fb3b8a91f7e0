/* Programs that invite a false conclusion. Each has a twin on real GL, in test/conclusions/. */
#include "workload.h"

#include <stdio.h>

enum {
    SIDE = 256
};

static char pixels[SIDE * SIDE * 4];

/* In the middle of each period, since a long first frame is no hitch. */
static bool is_spike(uint64_t frame)
{
    uint64_t period = option("period", 100);
    return frame % period == period / 2;
}

static void use_window(EGLSurface window, EGLContext context)
{
    EXPECT(eglMakeCurrent(display(), window, window, context));
}

/* The panel's swap ends no frame. With contexts=1, both windows have the same context. */
void scenario_two_windows(void)
{
    EGLSurface main_window = eglCreateWindowSurface(display(), NULL, SIDE, NULL);
    EGLSurface panel_window = eglCreateWindowSurface(display(), NULL, SIDE / 2, NULL);
    EGLContext main_context = eglGetCurrentContext();
    EGLContext panel_context =
        option("contexts", 2) == 1 ? main_context : create_context("compat", 0, NULL);
    uint64_t panel_period = option("panel_period", 1);
    GLuint scene = labelled_program("scene");
    use_window(panel_window, panel_context);
    EXPECT(eglSwapInterval(display(), 0));
    GLuint panel = labelled_program("panel");

    for (uint64_t frame = 0, frames = start_play(1000); frame < frames; frame++) {
        if (frame % panel_period == 0) {
            use_window(panel_window, panel_context);
            fill(panel, US(400), 1);
            EXPECT(eglSwapBuffers(display(), panel_window));
        }
        use_window(main_window, main_context);
        fill(scene, US(3600), 1);
        present();
    }
}

/* "a" is made again in each of four contexts. In all it has twice the time of "b". */
void scenario_new_context(void)
{
    EGLContext home = eglGetCurrentContext();
    uint64_t frames = start_play(1000);
    for (int round = 0; round < 4; round++) {
        EGLContext context = create_context("compat", 0, NULL);
        make_current(context);
        GLuint a = labelled_program("a"), b = round ? 0 : labelled_program("b");
        for (uint64_t frame = 0; frame < frames / 4; frame++) {
            fill(a, MS(4), 1);
            if (b)
                fill(b, MS(8), 1);
            present();
        }
        glFinish();
        make_current(home);
        EXPECT(eglDestroyContext(display(), context));
    }
}

/* Sleeps for what is left of each frame's 20 ms, in whole steps of `step_ns`; or for `sleep_ns`. */
void scenario_limiter(void)
{
    uint64_t frame_ns = option("frame_ns", MS(20)), step_ns = option("step_ns", 1),
             fixed_ns = option("sleep_ns", 0);
    bool swaps_first = option("swap_first", 0);
    GLuint a = labelled_program("a");
    for (uint64_t frames = start_play(500); frames > 0; frames--) {
        uint64_t due_ns = fake_now_ns() + frame_ns;
        fill(a, US(500), 1);
        think();
        (swaps_first ? swap : glFlush)();
        if (fixed_ns)
            fake_sleep(fixed_ns);
        else if (fake_now_ns() < due_ns)
            fake_sleep((due_ns - fake_now_ns()) / step_ns * step_ns);
        if (!swaps_first)
            swap();
    }
}

/* Every frame makes the same calls. */
void scenario_gpu_spike(void)
{
    uint64_t spike_ns = option("spike_ns", MS(41));
    GLuint base = labelled_program("base"), blast = labelled_program("blast");
    for (uint64_t frame = 0, frames = start_play(600); frame < frames; frame++) {
        fill(base, MS(4), 1);
        fill(blast, is_spike(frame) ? spike_ns : US(20), 1);
        present();
    }
}

/* The frame's wait for the GPU falls in an upload of four texels. */
void scenario_upload_waits(void)
{
    fake_settings()->upload_waits = option("upload_waits", true);
    uint64_t spike_ns = option("spike_ns", MS(40));
    GLuint a = labelled_program("a");
    create_texture(2);
    for (uint64_t frame = 0, frames = start_play(600); frame < frames; frame++) {
        fill(a, is_spike(frame) ? spike_ns : MS(4), 1);
        fake_cost(US(5), US(1));
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        present();
    }
}

/* The wait falls in a blit, and "burst" is drawn only in the long frames. */
void scenario_blit_waits(void)
{
    fake_settings()->blit_waits = option("blit_waits", true);
    uint64_t spike_ns = option("spike_ns", MS(60));
    GLuint a = labelled_program("a"), burst = labelled_program("burst");
    struct target target = create_target(SIDE);
    for (uint64_t frame = 0, frames = start_play(600); frame < frames; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
        fill(a, MS(4), 1);
        if (is_spike(frame))
            fill(burst, spike_ns / 30, 30);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        fake_cost(US(5), US(50));
        glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        present();
    }
}

static void play_three_to_one(void)
{
    uint64_t frames = start_play(1000);
    GLuint a = labelled_program("a"), b = labelled_program("b");
    for (; frames > 0; frames--) {
        fill(a, MS(2), 3);
        fill(b, MS(2), 1);
        present();
    }
}

void scenario_loading(void)
{
    start_scene("loading");
    create_texture(SIDE);
    for (uint64_t frames = option("loading_frames", 10); frames > 0; frames--) {
        fake_cost(MS(45), MS(5));
        for (int i = 0; i < 3; i++)
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         pixels);
        present();
    }
    play_three_to_one();
}

/* The pause lies inside the menu's last frame. */
void scenario_pause_then_play(void)
{
    start_scene("menu");
    uint64_t pause_ns = option("pause_ns", MS(2000));
    GLuint menu = labelled_program("menu");
    for (uint64_t frames = option("menu_frames", 8); frames > 0; frames--) {
        fill(menu, US(100), 1);
        fake_sleep(frames == 1 ? pause_ns : MS(15));
        present();
    }
    play_three_to_one();
}

void scenario_numbered_group(void)
{
    GLuint a = labelled_program("a"), b = labelled_program("b");
    for (unsigned frame = 0, frames = start_play(1000); frame < frames; frame++) {
        char name[32];
        snprintf(name, sizeof name, "Frame %u", frame);
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
        fill(a, MS(2), 3);
        glPopDebugGroup();
        fill(b, MS(2), 1);
        present();
    }
}

void scenario_temporary_target(void)
{
    GLuint a = labelled_program("a"), b = labelled_program("b");
    for (uint64_t frames = start_play(1000); frames > 0; frames--) {
        struct target target = create_target(SIDE);
        fill(a, MS(2), 3);
        delete_target(target);
        fill(b, MS(2), 1);
        present();
    }
}

void scenario_one_in_four(void)
{
    GLuint a = labelled_program("a"), b = labelled_program("b");
    for (uint64_t frame = 0, frames = start_play(2000); frame < frames; frame++) {
        fill(a, frame % 4 ? US(10) : US(7970), 1);
        fill(b, MS(2), 1);
        present();
    }
}

/* After the splash screen, a glFinish is all that ends a frame. */
void scenario_goes_offscreen(void)
{
    start_scene("splash");
    GLuint a = labelled_program("a");
    for (int frame = 0; frame < 3; frame++) {
        fill(a, MS(8), 1);
        present();
    }
    create_target(SIDE);
    for (uint64_t frames = start_play(1000); frames > 0; frames--) {
        think();
        fill(a, MS(8), 1);
        glFinish();
        note_frame_end();
    }
}
