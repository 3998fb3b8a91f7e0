/* Programs that are short of CPU, each for a known reason. */
#ifndef CPU_GAME_H
#define CPU_GAME_H

#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

static inline double thread_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* A macro, so that the time is spent in the function that uses it. */
#define COMPUTE(ms)                                                                                \
    for (double end_ms = thread_ms() + (ms); thread_ms() < end_ms;)                                \
        for (volatile int spins = 0; spins < 50000; spins++)

#define NAMED __attribute__((noinline))

void step_physics(double ms);

void looks_up_uniforms(void);
void sets_state(void);
void rewrites_a_buffer(void);
void draws_sprites(void);
void draws_sprites_by_unit(void);
void lowers_its_detail(void);
void draws_immediately(void);
void overstates_an_array(void);
void passes_arguments(void);

void collects_garbage(void);
void starts_late(void);
void runs_jit_code(void);
void waits_for_a_file(void);
void has_regions(void);
void has_other_regions(void);
void stops_the_launcher(void);
void keeps_threads_busy(void);

#ifdef __cplusplus
}
#endif

#endif
