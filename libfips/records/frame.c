#include "records/frame.h"

struct fips_thread_work *fips_frame_thread(struct fips_frame *frame, uint16_t thread)
{
    for (size_t i = 0; i < frame->thread_count; i++)
        if (frame->threads[i].thread == thread)
            return &frame->threads[i];
    if (frame->thread_count == FIPS_FRAME_THREADS)
        return NULL;
    frame->threads[frame->thread_count] = (struct fips_thread_work){.thread = thread};
    return &frame->threads[frame->thread_count++];
}

void fips_frame_prepend(struct fips_frame *frame, const struct fips_frame *first)
{
    frame->start_ns = first->start_ns;
    frame->duration_ns += first->duration_ns;
    for (int part = 0; part < FIPS_PART_COUNT; part++)
        frame->account[part] += first->account[part];
    frame->preempted_ns += first->preempted_ns;
    frame->slept_in = FIPS_MAX(frame->slept_in, first->slept_in);
    for (const struct fips_thread_work *it = first->threads;
         it < first->threads + first->thread_count; it++) {
        struct fips_thread_work *sum = fips_frame_thread(frame, it->thread);
        if (sum) {
            sum->cpu_us += it->cpu_us;
            sum->queued_us += it->queued_us;
            sum->gpu_calls = FIPS_MAX(sum->gpu_calls, it->gpu_calls);
        }
    }
    frame->gpu_ns += first->gpu_ns;
    frame->cost_ns += first->cost_ns;
    frame->changes += first->changes;
    frame->drain_ns += first->drain_ns;
    frame->early_wait_ns += first->early_wait_ns;
    frame->spared_wait_ns += first->spared_wait_ns;
    frame->dropped_spans += first->dropped_spans;
    frame->merged_programs += first->merged_programs;
    frame->merged_details += first->merged_details;
    frame->omitted_spans += first->omitted_spans;
    frame->timed |= first->timed;
    frame->has_gpu_time &= first->has_gpu_time;
    fips_blame_add(&frame->links, &first->links);
    fips_blame_add(&frame->first_draws, &first->first_draws);
    fips_counters_add(&frame->counters, &first->counters);
}
