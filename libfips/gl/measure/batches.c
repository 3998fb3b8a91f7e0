#include "gl/measure/batches.h"

#include "records/renderers.h"

enum {
    FIRST_FRAMES = 4 /* until timestamps are back to show whether the GPU runs dry */
};

void fips_batches_init(struct fips_batches *batches, const struct fips_driver *driver)
{
    batches->may_flush =
        driver->Flush &&
        !fips_renderer_has(driver->renderer, FIPS_QUIRK_TILER | FIPS_QUIRK_SOFTWARE);
    batches->splits_compute =
        driver->has_fences && fips_renderer_has(driver->renderer, FIPS_QUIRK_COMPUTE_BATCH);
}

FIPS_EACH_FRAME void fips_batches_begin_frame(struct fips_batches *batches,
                                              const struct fips_gl_state *state)
{
    batches->isolates = batches->has_compute ||
                        (batches->may_flush && (state->slicer.frame <= FIRST_FRAMES ||
                                                fips_recorder_gpu_may_starve(state->recorder)));
}

static void flush(struct fips_batches *batches, struct fips_gl_state *state)
{
    state->driver.Flush();
    state->counts.costs.flushes++;
    batches->is_stamp_held = false;
    batches->calls = 0;
}

/* The kernel may interleave iris's two batches, so a flush is not enough. And iris ignores a
 * context's glWaitSync for its own fence until that has been polled, even after a flush
 * (iris_fence_await). */
void fips_batches_order(struct fips_batches *batches, struct fips_gl_state *state)
{
    GLsync fence = state->driver.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    flush(batches, state);
    if (fence) {
        state->driver.ClientWaitSync(fence, 0, 0);
        state->driver.WaitSync(fence, 0, GL_TIMEOUT_IGNORED);
        state->driver.DeleteSync(fence);
    }
    batches->has_compute = false;
}

void fips_batches_open(struct fips_batches *batches, struct fips_gl_state *state)
{
    if (!batches->is_open)
        (batches->has_compute || batches->is_dispatching ? fips_batches_order : flush)(batches,
                                                                                       state);
    batches->is_open = true;
}

void fips_batches_switch(struct fips_batches *batches, struct fips_queries *queries,
                         enum fips_method method, const struct fips_span *ending,
                         struct fips_span *next)
{
    struct fips_gl_state *state = queries->state;
    state->counts.costs.isolated_spans += next->row != 0;
    if (ending->row && next->row && !batches->has_compute && !batches->is_dispatching &&
        batches->calls < FIPS_CALLS_PER_BATCH) {
        fips_queries_switch(queries, method, ending, next);
        return;
    }
    struct fips_span none = {.earliest_ns = next->earliest_ns};
    if (ending->row) {
        bool had_compute = batches->has_compute;
        if (had_compute)
            fips_batches_order(batches, state);
        fips_queries_switch(queries, method, ending, &none);
        /* That query began a batch, which must not wait for the program to fill it. */
        if (had_compute && !next->row)
            flush(batches, state);
    }
    if (next->row) {
        fips_batches_open(batches, state);
        batches->is_open = false;
        fips_queries_switch(queries, method, &none, next);
    }
}
