/* The scripted clocks, and what each thread spends its time on. */
#include "driver.h"

/* 20 days of uptime. A reading mistaken for a duration then stands out, and is far from the real
 * clock that the launcher reads. */
static _Atomic uint64_t now_ns = UINT64_C(1728000000000000);
static _Thread_local uint64_t spent_ns[FAKE_PARTS], cpu_ns, sleeps;

static bool is_on_processor(enum fake_part part)
{
    switch (part) {
    case FAKE_SLEEP:
        return false;
    case FAKE_GPU_WAIT:
        return fake_settings()->spin_for_gpu;
    case FAKE_DISPLAY_WAIT:
        return fake_settings()->spin_for_display;
    default:
        return true;
    }
}

void spend(enum fake_part part, uint64_t ns)
{
    atomic_fetch_add_explicit(&now_ns, ns, memory_order_relaxed);
    spent_ns[part] += ns;
    if (is_on_processor(part))
        cpu_ns += ns;
    else
        sleeps += ns > 0;
}

uint64_t fake_sleeps(void)
{
    return sleeps;
}

void fake_preempt(uint64_t ns)
{
    atomic_fetch_add_explicit(&now_ns, ns, memory_order_relaxed);
    spent_ns[FAKE_PROGRAM] += ns;
}

void wait_until(enum fake_part part, uint64_t time_ns)
{
    uint64_t seen_ns = fake_now_ns();
    if (time_ns > seen_ns)
        spend(part, time_ns - seen_ns);
}

uint64_t fake_now_ns(void)
{
    return atomic_load_explicit(&now_ns, memory_order_relaxed);
}

uint64_t fake_read_cpu_clock(void)
{
    count_add(FAKE_CPU_CLOCK_READS, 1);
    spend(FAKE_MEASURING, fake_settings()->cpu_clock_ns);
    return cpu_ns;
}

uint64_t fake_spent_ns(enum fake_part part)
{
    return spent_ns[part];
}

void fake_sleep(uint64_t ns)
{
    spend(FAKE_SLEEP, ns);
}

void fake_work(uint64_t ns)
{
    spend(FAKE_PROGRAM, noisy_program_ns(ns));
}
