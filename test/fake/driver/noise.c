/* Seeded variation of costs. It is all in integers, so that every processor gives the same. */
#include "driver.h"

enum {
    STEPS = 1 << 16,
    MOST_TAIL_FACTOR = 50
};

/* One sequence for each, so that switching one kind of noise on leaves the others as they were. */
enum stream {
    GPU_STREAM,
    CALL_STREAM,
    PROGRAM_STREAM,
    STREAMS
};

/* SplitMix64. */
uint64_t fake_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

uint64_t fake_power_law(uint64_t *state, uint64_t ns, unsigned most)
{
    uint64_t drawn_ns = ns * STEPS / (1 + fake_random(state) % STEPS);
    return drawn_ns < ns * most ? drawn_ns : ns * most;
}

static uint64_t *stream_state(enum stream stream)
{
    static _Thread_local uint64_t states[STREAMS];
    static _Thread_local bool seeded;
    if (!seeded) {
        uint64_t seed = fake_settings()->seed;
        for (int i = 0; i < STREAMS; i++)
            states[i] = fake_random(&seed);
        seeded = true;
    }
    return &states[stream];
}

static uint64_t vary(enum stream stream, uint64_t ns, unsigned percent, unsigned tail_per_mille)
{
    if (!ns || (!percent && !tail_per_mille))
        return ns;
    uint64_t *state = stream_state(stream);
    /* The sum of two even draws peaks in the middle, and leaves the mean cost as it was. */
    uint64_t steps = fake_random(state) % (STEPS + 1);
    steps += fake_random(state) % (STEPS + 1);
    uint64_t reach_ns = ns * percent / 100;
    ns = ns - reach_ns + reach_ns * steps / STEPS;
    if (fake_random(state) % 1000 < tail_per_mille)
        return fake_power_law(state, 2 * ns, MOST_TAIL_FACTOR / 2);
    return ns;
}

struct cost noisy_call(struct cost cost)
{
    const struct fake_settings *settings = fake_settings();
    return (struct cost){
        vary(CALL_STREAM, cost.cpu_ns, settings->cpu_noise_percent, settings->cpu_tail_per_mille),
        vary(GPU_STREAM, cost.gpu_ns, settings->gpu_noise_percent, settings->gpu_tail_per_mille),
    };
}

uint64_t noisy_program_ns(uint64_t ns)
{
    const struct fake_settings *settings = fake_settings();
    return vary(PROGRAM_STREAM, ns, settings->cpu_noise_percent, settings->cpu_tail_per_mille);
}
