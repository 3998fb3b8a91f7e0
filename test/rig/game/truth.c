#include "game/truth.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/ledger.h"
#include "base/util.h"
#include "game/frame.h"
#include "gl.h"

static __typeof__(rig_copy_ledger) *copy_ledger;
static struct ledger before;
static const char *renderer;

static uint64_t began_ns, last_end_ns;
static uint64_t *frame_ns;
static size_t frames, capacity;

void truth_begin(void)
{
    renderer = (const char *)glGetString(GL_RENDERER);
    copy_ledger = dlsym(RTLD_DEFAULT, "rig_copy_ledger");
    if (!copy_ledger)
        DIE("the game runs only on the rig; see test/gpu_rig.py");
    copy_ledger(&before);
    began_ns = last_end_ns = now_ns();
}

void truth_end_frame(void)
{
    if (frames == capacity) {
        capacity = 2 * capacity + 1024;
        frame_ns = must(realloc(frame_ns, capacity * sizeof(*frame_ns)));
    }
    uint64_t end_ns = now_ns();
    frame_ns[frames++] = end_ns - last_end_ns;
    last_end_ns = end_ns;
}

static int compare(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void print_mean(const char *name, double total)
{
    printf(", \"%s\": %.4f", name, total / frames);
}

/* Each shader's GPU time in a frame, and its percentage of the time of all draws and dispatches. */
static void print_shaders(const struct ledger *after)
{
    double ns[SHADER_COUNT + 1];
    ns[SHADER_COUNT] = after->deep_dispatch_ns - before.deep_dispatch_ns;
    double all_ns = after->dispatch_ns - before.dispatch_ns;
    for (int vertices = 0; vertices < LEDGER_VERTEX_COUNTS; vertices++)
        all_ns += after->draw_ns[vertices] - before.draw_ns[vertices];
    for (enum shader shader = 0; shader < SHADER_COUNT; shader++) {
        int vertices = shader_vertices(shader);
        ns[shader] = after->draw_ns[vertices] - before.draw_ns[vertices];
    }

    printf(", \"shaders\": {");
    const char *separator = "";
    for (int shader = 0; shader <= SHADER_COUNT; shader++) {
        if (ns[shader] == 0)
            continue;
        printf("%s\"%s\": {\"gpu_ms\": %.4f, \"share\": %.3f}", separator,
               shader < SHADER_COUNT ? shader_label(shader) : COMPUTE_LABEL,
               ns[shader] / 1e6 / frames, 100 * ns[shader] / all_ns);
        separator = ", ";
    }
    printf("}");
}

void truth_print(void)
{
    struct ledger after;
    copy_ledger(&after);
    if (after.frames == before.frames)
        DIE("Mesa did not load the rig, which may not know this version: %s on %s",
            glGetString(GL_VERSION), renderer);
    qsort(frame_ns, frames, sizeof(*frame_ns), compare);

#define GROWTH(name) (after.name - before.name)
    printf("{\"renderer\": \"%s\", \"frames\": %zu", renderer, frames);
    print_mean("frame_ms", (last_end_ns - began_ns) / 1e6);
    uint64_t median_ns = frame_ns[frames / 2];
    printf(", \"median_frame_ms\": %.4f", median_ns / 1e6);
    printf(", \"longest_frame_ms\": %.4f", frame_ns[frames - 1] / 1e6);
    printf(", \"missed_vblanks\": %" PRIu64, GROWTH(missed_vblanks));
    print_mean("gpu_ms", GROWTH(gpu_ns) / 1e6);
    print_mean("cpu_ms", GROWTH(cpu_ns) / 1e6);
    print_mean("submissions", GROWTH(submissions));
    print_mean("timestamps", GROWTH(timestamps));
    print_mean("draws", GROWTH(draws));
    print_mean("dispatches", GROWTH(dispatches));
    print_mean("gpu_waits", GROWTH(gpu_waits));
    print_mean("gpu_wait_ms", GROWTH(gpu_wait_ns) / 1e6);
    print_mean("swap_wait_ms", GROWTH(swap_wait_ns) / 1e6);
    print_mean("first_use_wait_ms", GROWTH(first_use_wait_ns) / 1e6);
    print_mean("glthread_wait_ms", GROWTH(glthread_wait_ns) / 1e6);
    print_mean("blocked_polls", GROWTH(blocked_polls));
    print_mean("drained_clocks", GROWTH(drained_clocks));
#undef GROWTH
    print_shaders(&after);
    puts("}");
}
