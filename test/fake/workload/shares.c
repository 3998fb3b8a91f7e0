/* Programs in which a sample of the frames, or of the spans, easily gives the wrong shares. */
#include "workload.h"

#include <stdio.h>

enum {
    MATERIALS = 8
};

/* Unrelated to the sequences of the driver's noise, which start from the same seed. */
static uint64_t first_random_state(void)
{
    return ~fake_settings()->seed;
}

/* "rare" is drawn once in each period, at a random place in it, and has `percent` of the time. */
void scenario_rare_draw(void)
{
    uint64_t period = option("period", 50), percent = option("percent", 37);
    EXPECT(period > 0 && percent < 100);
    uint64_t rare_ns = period * MS(4) * percent / (100 - percent);
    uint64_t random = first_random_state(), place = 0;
    GLuint a = labelled_program("a"), b = labelled_program("b"), rare = labelled_program("rare");
    for (uint64_t frame = 0, frames = start_play(2000); frame < frames; frame++) {
        if (frame % period == 0)
            place = fake_random(&random) % period;
        fill(a, MS(1), 3);
        if (frame % period == place)
            fill(rare, rare_ns, 1);
        fill(b, MS(1), 1);
        present();
    }
}

/* Each draw changes the program. Material "mN" costs N microseconds, so it has N/36 of the time. */
void scenario_many_spans(void)
{
    set_cpu_costs(US(1), US(200));
    uint64_t spans = option("spans", 2000);
    GLuint materials[MATERIALS];
    for (int i = 0; i < MATERIALS; i++) {
        char label[16];
        snprintf(label, sizeof label, "m%d", i + 1);
        materials[i] = labelled_program(label);
    }
    for (uint64_t frames = start_play(400); frames > 0; frames--) {
        for (uint64_t span = 0; span < spans; span++)
            fill(materials[span % MATERIALS], US(1 + span % MATERIALS), 1);
        present();
    }
}

/* "a" draws at a size that wanders between half and all of 1000 pixels, and "b" at a fixed one.
 * Every `period` frames the target is made again at the new size. */
void scenario_dynamic_resolution(void)
{
    uint64_t random = first_random_state(), period = option("period", 1);
    GLuint a = labelled_program("a"), b = labelled_program("b");
    GLsizei side = 750;
    struct target target = {0};
    for (uint64_t frame = 0, frames = start_play(1000); frame < frames; frame++) {
        if (frame % period == 0) {
            GLsizei next = side - 40 + (GLsizei)(fake_random(&random) % 81);
            side = next >= 500 && next <= 1000 ? next : side;
            delete_target(target);
            target = create_target(side);
        }
        glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
        glViewport(0, 0, side, side);
        fill(a, UINT64_C(4) * side * side, 3);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, 1000, 1000);
        fill(b, MS(2), 1);
        present();
    }
}

/* "a" and "b" follow a power law, up to `most` times their least cost. "c" is steady. */
void scenario_heavy_tail(void)
{
    uint64_t random = first_random_state(), most = option("most", 100);
    GLuint a = labelled_program("a"), b = labelled_program("b"), c = labelled_program("c");
    for (uint64_t frames = start_play(2000); frames > 0; frames--) {
        fill(a, fake_power_law(&random, US(500), most), 1);
        fill(b, fake_power_law(&random, US(200), most), 1);
        fill(c, MS(2), 1);
        present();
    }
}

/* In every `period` frames "a" is expensive once, and "b" rises and drops back. "c" is steady. The
 * seed gives the phase, and the shares are 50%, 25% and 25% for any period. */
void scenario_periodic(void)
{
    uint64_t random = first_random_state(), period = option("period", 8);
    EXPECT(period > 1);
    uint64_t phase = fake_random(&random) % period;
    GLuint a = labelled_program("a"), b = labelled_program("b"), c = labelled_program("c");
    for (uint64_t frame = 0, frames = start_play(2000); frame < frames; frame++) {
        uint64_t step = (frame + phase) % period;
        fill(a, US(100) + (step ? 0 : period * US(2900)), 1);
        fill(b, US(500) + US(2000) * step / (period - 1), 1);
        fill(c, US(1500), 1);
        present();
    }
}

/* For comparing runs. "m1" to "m4" have a quarter of the frame each, until "m2" gets `slower_by`
 * percent more. `speed` scales them all, as a busier machine would. */
void scenario_quarters(void)
{
    uint64_t ns = MS(2) * option("speed", 100) / 100, slower_by = option("slower_by", 0);
    uint64_t hitch_ms = option("hitch_ms", 0), work_ms = option("work_ms", 0);
    bool numbered = option("numbered_group", false), temporary = option("temporary_target", false);
    GLuint m1 = labelled_program("m1"), m2 = labelled_program("m2"), m3 = labelled_program("m3"),
           m4 = labelled_program("m4");
    for (unsigned frame = 0, frames = start_play(1000); frame < frames; frame++) {
        char name[32];
        snprintf(name, sizeof name, "Frame %u", numbered ? frame : 0);
        fill(m1, ns, 1);
        struct target target = temporary ? create_target(64) : (struct target){0};
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
        fill(m2, ns * (100 + slower_by) / 100, 1);
        glPopDebugGroup();
        if (temporary)
            delete_target(target);
        fill(m3, ns, 1);
        fill(m4, ns, 1);
        fake_work(MS(work_ms + (frame % 100 == 50 ? hitch_ms : 0)));
        present();
    }
}
