/* When the GPU runs what it is given, and when a call has to wait for it. */
#include "driver.h"

static _Thread_local struct cost next_cost;
static _Thread_local unsigned busy_percent;
static _Atomic uint64_t gpu_busy_ns;
static uint64_t one_gpu_idle_at_ns;

uint64_t fake_gpu_busy_ns(void)
{
    return atomic_load_explicit(&gpu_busy_ns, memory_order_relaxed);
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

static uint64_t later(uint64_t a_ns, uint64_t b_ns)
{
    return a_ns > b_ns ? a_ns : b_ns;
}

static uint64_t done_at_ns(const struct context *context)
{
    return later(context->idle_at_ns, context->compute_done_ns);
}

static void wait_for_room(struct context *context)
{
    unsigned depth = fake_settings()->queue_batches;
    if (depth && require(context, depth <= MOST_QUEUED_BATCHES, "queue_batches is too large") &&
        context->batches >= depth)
        wait_until(FAKE_GPU_WAIT,
                   context->batch_ends_ns[(context->batches - depth) % MOST_QUEUED_BATCHES]);
}

static void add_to_batch(struct context *context, uint64_t gpu_ns)
{
    atomic_fetch_add_explicit(&gpu_busy_ns, gpu_ns, memory_order_relaxed);
    context->batch_ns += gpu_ns;
    context->last_work_ns = gpu_ns;
    context->batch_calls++;
}

static void flush_compute(struct context *context)
{
    if (!context->compute_ns)
        return;
    spend(FAKE_DRIVER, fake_settings()->flush_ns);
    context->compute_done_ns = later(fake_now_ns(), done_at_ns(context)) + context->compute_ns;
    context->compute_ns = 0;
}

void timeline_dispatch(struct context *context, struct cost cost)
{
    if (!fake_settings()->compute_batch) {
        timeline_work(context, cost);
        return;
    }
    spend(FAKE_DRIVER, cost.cpu_ns);
    atomic_fetch_add_explicit(&gpu_busy_ns, cost.gpu_ns, memory_order_relaxed);
    context->compute_ns += cost.gpu_ns;
}

void timeline_work(struct context *context, struct cost cost)
{
    if (fake_settings()->draws_need_compute)
        flush_compute(context);
    if (context->batch_calls == 0)
        wait_for_room(context);
    spend(FAKE_DRIVER, cost.cpu_ns);
    add_to_batch(context, cost.gpu_ns);
    context->work.calls++;
    context->work.gpu_ns += cost.gpu_ns;
    context->work.busy += cost.gpu_ns * busy_percent;
    context->polling = false;
    if (context->batch_calls == fake_settings()->batch_calls)
        timeline_flush(context);
}

void timeline_flush(struct context *context)
{
    if (context->batch_calls || context->unflushed)
        spend(FAKE_DRIVER, fake_settings()->flush_ns);
    uint64_t start_ns =
        later(fake_now_ns(), context->batch_calls ? done_at_ns(context) : context->idle_at_ns);
    if (fake_settings()->one_gpu && context->batch_ns) {
        start_ns = later(start_ns, one_gpu_idle_at_ns);
        one_gpu_idle_at_ns = start_ns + context->batch_ns;
    }
    queries_flush(context, start_ns);
    context->idle_at_ns = start_ns + context->batch_ns;
    if (context->batch_calls)
        context->batch_ends_ns[context->batches++ % MOST_QUEUED_BATCHES] = context->idle_at_ns;
    context->batch_ns = context->last_work_ns = context->batch_calls = 0;
    flush_compute(context);
    fences_flush(context, start_ns);
}

void timeline_wait(struct context *context)
{
    timeline_flush(context);
    wait_until(FAKE_GPU_WAIT, done_at_ns(context));
}

void timeline_drain(struct context *context)
{
    timeline_wait(context);
    context->drains++;
}

static void wait_for_refresh(struct surface *surface)
{
    uint64_t refresh_ns = fake_settings()->refresh_ns;
    if (!refresh_ns || !surface->swap_interval)
        return;
    uint64_t flip_ns = (fake_now_ns() / refresh_ns + 1) * refresh_ns;
    if (surface->swap_interval > 1)
        flip_ns = later(flip_ns, surface->flipped_at_ns + surface->swap_interval * refresh_ns);
    surface->flipped_at_ns = flip_ns;
    wait_until(FAKE_DISPLAY_WAIT, flip_ns);
}

void timeline_swap(struct context *context, struct surface *surface)
{
    if (fake_settings()->swap_gpu_ns) {
        struct cost cost = noisy_call((struct cost){.gpu_ns = fake_settings()->swap_gpu_ns});
        add_to_batch(context, cost.gpu_ns);
        ledger_charge(ledger_op("swap"), 1, cost);
    }
    timeline_flush(context);
    wait_until(FAKE_GPU_WAIT,
               fake_settings()->swap_ahead ? context->shown_at_ns : done_at_ns(context));
    wait_for_refresh(surface);
    context->shown_at_ns = done_at_ns(context);
    context->swaps++;
    context->polling = false;
}

void glFlush(void)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context)
        return;
    count_add(FAKE_SPLIT_MONITORS, context->monitor_active);
    timeline_flush(context);
}

void glFinish(void)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context)
        return;
    count_add(FAKE_FINISHES, 1);
    timeline_drain(context);
    spend(FAKE_DRIVER, fake_settings()->finish_ns);
}
