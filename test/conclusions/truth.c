#include "truth.h"

#include <poll.h>
#include <stdbool.h>
#include <time.h>

#include "check.h"

static int frames;
static double idle_ms;

static struct {
    int start, end;
    double first_ended_ms, last_ended_ms;
    bool over;
} main_scene;

static int hitches[16];
static size_t hitch_count;

static double read_ms(clockid_t clock)
{
    struct timespec time;
    CHECK(clock_gettime(clock, &time) == 0);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

double now_ms(void)
{
    return read_ms(CLOCK_MONOTONIC);
}

void sleep_ms(double ms)
{
    long long ns = ms > 0 ? ms * 1e6 : 0;
    nanosleep(&(struct timespec){.tv_sec = ns / 1000000000, .tv_nsec = ns % 1000000000}, NULL);
}

void await_input_ms(int ms)
{
    double start_ms = now_ms();
    poll(NULL, 0, ms);
    idle_ms += now_ms() - start_ms;
}

void hold_rate(double fps)
{
    static double due_ms;
    due_ms = due_ms + 1000 / fps > now_ms() ? due_ms + 1000 / fps : now_ms();
    sleep_ms(due_ms - now_ms());
}

void burn_ms(double ms)
{
    double end_ms = read_ms(CLOCK_THREAD_CPUTIME_ID) + ms;
    while (read_ms(CLOCK_THREAD_CPUTIME_ID) < end_ms) {
        for (volatile int i = 0; i < 10000; i++)
            continue;
    }
}

void end_frame(void)
{
    if (!main_scene.over) {
        main_scene.last_ended_ms = now_ms();
        if (frames == main_scene.start)
            main_scene.first_ended_ms = main_scene.last_ended_ms;
        main_scene.end = frames + 1;
    }
    frames++;
}

void start_main_scene(void)
{
    main_scene.start = frames;
}

void end_main_scene(void)
{
    main_scene.over = true;
}

void plant_hitch(void)
{
    CHECK(hitch_count < LENGTH(hitches));
    hitches[hitch_count++] = frames;
}

void print_truth(void)
{
    double fps = 1e3 * (main_scene.end - main_scene.start - 1) /
                 (main_scene.last_ended_ms - main_scene.first_ended_ms);
    printf("{\"frames\": %d, \"start\": %d, \"end\": %d, \"fps\": %.3f, \"idle_s\": %.3f, "
           "\"hitches\": [",
           frames, main_scene.start, main_scene.end, fps, idle_ms / 1000);
    for (size_t i = 0; i < hitch_count; i++)
        printf("%s%d", i ? ", " : "", hitches[i]);
    puts("]}");
}
