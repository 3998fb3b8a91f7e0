/* The scripted CPU clock, and when the GPU runs what it is given. */
#include "driver.h"

/* An hour of uptime, so that a reading mistaken for a duration stands out. */
static _Atomic uint64_t now_ns = UINT64_C(3600000000000);
static _Thread_local struct cost next_cost;
static _Thread_local unsigned busy_percent;

uint64_t fake_now_ns(void)
{
    return atomic_load_explicit(&now_ns, memory_order_relaxed);
}

void fake_sleep(uint64_t ns)
{
    atomic_fetch_add_explicit(&now_ns, ns, memory_order_relaxed);
}

static void sleep_until(uint64_t time_ns)
{
    uint64_t seen_ns = fake_now_ns();
    if (time_ns > seen_ns)
        fake_sleep(time_ns - seen_ns);
}

void fake_cost(uint64_t cpu_ns, uint64_t gpu_ns)
{
    next_cost = (struct cost){cpu_ns, gpu_ns};
}

void fake_busy(unsigned percent)
{
    busy_percent = percent;
}

struct cost scripted_cost(void)
{
    return next_cost;
}

void timeline_work(struct context *context, struct cost cost)
{
    fake_sleep(cost.cpu_ns);
    context->batch_ns += cost.gpu_ns;
    context->work.calls++;
    context->work.gpu_ns += cost.gpu_ns;
    context->work.busy += cost.gpu_ns * busy_percent;
    context->polling = false;
}

void timeline_flush(struct context *context)
{
    uint64_t start_ns = fake_now_ns();
    if (start_ns < context->idle_at_ns)
        start_ns = context->idle_at_ns;
    queries_flush(context, start_ns);
    context->idle_at_ns = start_ns + context->batch_ns;
    context->batch_ns = 0;
}

void timeline_drain(struct context *context)
{
    timeline_flush(context);
    sleep_until(context->idle_at_ns);
    context->drains++;
}

void timeline_swap(struct context *context)
{
    timeline_flush(context);
    sleep_until(fake_settings()->swap_ahead ? context->shown_at_ns : context->idle_at_ns);
    uint64_t refresh_ns = fake_settings()->refresh_ns;
    if (refresh_ns)
        sleep_until((fake_now_ns() / refresh_ns + 1) * refresh_ns);
    context->shown_at_ns = context->idle_at_ns;
    context->swaps++;
    context->polling = false;
}

void glFlush(void)
{
    struct context *context = enter(__func__, ANY_API);
    if (context)
        timeline_flush(context);
}

void glFinish(void)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context)
        return;
    count_add(FAKE_FINISHES, 1);
    timeline_drain(context);
    fake_sleep(fake_settings()->finish_ns);
}
