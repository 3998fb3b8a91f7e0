/* Work in groups, in passes, and on different lines. */
#include "workload.h"

#include <stdio.h>

static bool markers;

static void push(const char *name)
{
    if (markers)
        glPushGroupMarkerEXT(0, name);
    else
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

static void pop(void)
{
    (markers ? glPopGroupMarkerEXT : glPopDebugGroup)();
}

static void draw_in(const char *name, uint64_t gpu_ns)
{
    push(name);
    draw(gpu_ns);
    pop();
}

void scenario_groups(void)
{
    markers = option("markers", false);
    glUseProgram(create_program());
    for (uint64_t frames = option("frames", 10); frames > 0; frames--) {
        draw(MS(1));
        draw_in("hud", MS(10));
        push("scene");
        draw(MS(2));
        draw_in("shadows", MS(4));
        push("water");
        draw_in("waves", MS(20));
        pop();
        draw(MS(3));
        pop();
        swap();
    }
}

/* One frame, with a name for each 1 ms draw. */
void scenario_numbered_groups(void)
{
    push("objects");
    for (unsigned left = option("groups", 0); left > 0; left--) {
        char name[32];
        snprintf(name, sizeof name, "object %u", left);
        draw_in(name, MS(1));
    }
    pop();
    swap();
}

/* One frame, with 1 ms at each depth on the way in, and again on the way out. */
void scenario_deep_groups(void)
{
    uint64_t depth = option("depth", 0);
    for (uint64_t i = 0; i < depth; i++) {
        push("deeper");
        draw(MS(1));
    }
    for (uint64_t i = 0; i < depth; i++) {
        draw(MS(1));
        pop();
    }
    swap();
}

static void fill_pass(GLuint framebuffer, const GLuint programs[2], uint64_t unit_ns)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    fake_cost(0, unit_ns);
    glClear(GL_COLOR_BUFFER_BIT);
    draw_with(programs[0], 2 * unit_ns);
    glUseProgram(programs[1]);
    draw_in("detail", 4 * unit_ns);
}

void scenario_passes(void)
{
    const GLuint programs[] = {create_program(), create_program()};
    for (uint64_t frames = option("frames", 10); frames > 0; frames--) {
        fill_pass(1, programs, MS(1));
        fill_pass(0, programs, MS(10));
        swap();
    }
}

/* Two lines that draw with one program. */
void scenario_sites(void)
{
    glUseProgram(create_program());
    for (uint64_t frames = option("frames", 10); frames > 0; frames--) {
        fake_cost(0, MS(2));
        for (int i = 0; i < 3; i++)
            glDrawArrays(GL_TRIANGLES, 0, 3);
        fake_cost(0, MS(9));
        glDrawArrays(GL_POINTS, 0, 1);
        swap();
    }
}

/* One frame, with a 1 ms draw for each program on each framebuffer. */
void scenario_numbered_passes(void)
{
    uint64_t passes = option("passes", 0);
    for (uint64_t left = option("programs", 1); left > 0; left--) {
        glUseProgram(create_program());
        for (GLuint name = 1; name <= passes; name++) {
            glBindFramebuffer(GL_FRAMEBUFFER, name);
            draw(MS(1));
        }
    }
    swap();
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the point */
static __attribute__((noinline)) void descend(uint64_t depth)
{
    if (depth)
        descend(depth - 1);
    else
        glDrawArrays(GL_POINTS, 0, 3);
    __asm__ volatile(""); /* or the calls would become jumps */
}

/* One line draws for 1 ms in each frame, at the bottom of a recursion. */
void scenario_deep_stack(void)
{
    glUseProgram(create_program());
    fake_cost(0, MS(1));
    for (uint64_t frames = option("frames", 10); frames > 0; frames--) {
        descend(option("depth", 0));
        swap();
    }
}
