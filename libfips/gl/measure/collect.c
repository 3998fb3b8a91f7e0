/* Reads finished queries, and decides which results to believe. */
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "gl/measure/timer.h"
#include "gl/state/draws/state.h"
#include "runtime/messages.h"

#define LOST UINT64_MAX

enum {
    /* Mesa's swap returns once the frame before it is done, so a poll for that one cannot block. */
    DUE_FRAMES = 2,
    MOST_LAG_FRAMES = 16,
    BLOCKED_POLLS_OF_PROOF =
        6, /* in a row: a single one may have waited for another thread's lock */
    CLOCK_READING_PERIOD = 2000, /* in the time that one reading takes: they cost 0.05% */
    ZEROS_OF_A_DEAD_TIMER = 16,
    RESULTS_AT_ONCE = 128
};
static const uint64_t due_ns = 50 * FIPS_MS;
/* Longer than a threaded driver takes to catch up with a few queued calls. */
static const uint64_t blocked_poll_ns = 500 * FIPS_US;
/* The two clocks drift apart by well under 100 us in this time. */
static const uint64_t gpu_clock_age_ns = 250 * FIPS_MS;

/* Results arrive in order for each target, so a record's last query of each finishes last. */
static size_t end_of_finished(const struct fips_timer *timer, uint64_t end_record)
{
    const struct fips_queries *queries = &timer->queries;
    size_t finished = queries->first;
    while (finished != queries->claimed) {
        uint64_t record = fips_pending_at(queries, finished)->record;
        if (record >= end_record)
            break;
        GLuint last[2] = {0};
        size_t end = finished;
        for (const struct fips_pending_query *pending;
             end != queries->claimed && (pending = fips_pending_at(queries, end))->record == record;
             end++)
            last[pending->is_timestamp] =
                pending->query ? pending->query : last[pending->is_timestamp];
        GLuint available = true;
        for (int target = 1; available && target >= 0; target--)
            if (last[target])
                timer->state->driver.GetQueryObjectuiv(last[target], GL_QUERY_RESULT_AVAILABLE,
                                                       &available);
        if (!available)
            break;
        finished = end;
    }
    return finished;
}

/* panfrost and asahi wait for a query that is only polled. Where polls wait, results are left for
 * a frame longer from then on. */
static size_t read_values(struct fips_timer *timer, uint64_t end_record)
{
    struct fips_queries *queries = &timer->queries;
    fips_thread_clock_lap(timer->clock, FIPS_IN_FIPS);
    size_t finished = end_of_finished(timer, end_record);
    bool has_blocked = fips_thread_clock_lap(timer->clock, FIPS_IN_FIPS).wait_ns > blocked_poll_ns;
    queries->blocked_polls = has_blocked ? queries->blocked_polls + 1 : 0;
    if (queries->blocked_polls >= BLOCKED_POLLS_OF_PROOF)
        queries->lag_frames =
            FIPS_MIN(FIPS_MAX(queries->lag_frames + 1, DUE_FRAMES), MOST_LAG_FRAMES);
    for (size_t at = queries->first; at != finished; at++) {
        struct fips_pending_query *pending = fips_pending_at(queries, at);
        pending->value_ns = LOST;
        if (pending->query)
            timer->state->driver.GetQueryObjectui64v(pending->query, GL_QUERY_RESULT,
                                                     &pending->value_ns);
    }
    return finished;
}

static uint64_t timestamp_difference(uint64_t begin, uint64_t end, int bits)
{
    return begin == LOST || end == LOST ? LOST : fips_timestamps_apart(begin, end, bits);
}

static uint64_t with_tolerance(uint64_t ns)
{
    return ns + ns / 16 + FIPS_CLOCK_TOLERANCE_NS;
}

/* The span's duration, or LOST. */
static uint64_t judge(struct fips_timer *timer, const struct fips_pending_query *pending,
                      size_t position, uint64_t now_ns)
{
    struct fips_queries *queries = &timer->queries;
    uint64_t ns = pending->value_ns;
    int bits = pending->is_timestamp ? timer->state->driver.timestamp_bits
                                     : timer->state->driver.elapsed_bits;
    queries->timer_ticks |= ns && ns != LOST;
    if (pending->is_timestamp) {
        uint64_t *since_ns = pending->role == FIPS_ENDS_SPAN ? &queries->last_timestamp_ns
                                                             : &queries->interval_start_ns;
        ns = timestamp_difference(*since_ns, pending->value_ns, bits);
        *since_ns = pending->value_ns;
        if (pending->role == FIPS_ENDS_SPAN && ns != LOST)
            ns = fips_minus_or_zero(ns,
                                    queries->command_ns); /* that of the span's first timestamp */
    }
    if (!queries->timer_ticks) {
        queries->zero_results += pending->value_ns == 0;
        return LOST;
    }
    uint64_t longest_ns = now_ns - pending->earliest_ns;
    bool spoiled = (ptrdiff_t)(queries->spoiled_end - position) > 0;
    bool may_have_wrapped = bits < 64 && longest_ns >> bits;
    return spoiled || may_have_wrapped || ns > with_tolerance(longest_ns) ? LOST : ns;
}

/* When a span or interval of this length began on the CPU's clock, or 0 if that is unknown. */
static uint64_t place(const struct fips_timer *timer, const struct fips_pending_query *pending,
                      uint64_t ns, uint64_t now_ns)
{
    if (!timer->gpu_clock_at_ns || !pending->is_timestamp || (pending->row && !timer->timeline))
        return 0;
    int bits = timer->state->driver.timestamp_bits;
    uint64_t before_ns = timestamp_difference(pending->value_ns, timer->gpu_clock_ns, bits);
    uint64_t after_ns = timestamp_difference(timer->gpu_clock_ns, pending->value_ns, bits);
    uint64_t end_ns = before_ns < after_ns ? timer->gpu_clock_at_ns - before_ns
                                           : timer->gpu_clock_at_ns + after_ns;
    /* Nothing obliges a driver to keep its two ways of reading the clock in step. */
    uint64_t longest_ns = with_tolerance(now_ns - pending->earliest_ns),
             age_ns = now_ns + FIPS_CLOCK_TOLERANCE_NS - end_ns;
    return age_ns <= longest_ns + FIPS_CLOCK_TOLERANCE_NS &&
                   age_ns + ns <= longest_ns + FIPS_CLOCK_TOLERANCE_NS
               ? end_ns - ns
               : 0;
}

/* Results on their way to the recorder. A busy frame returns to the same rows again and again, and
 * those spans are summed here, outside its lock. */
struct sums {
    struct fips_result results[RESULTS_AT_ONCE];
    size_t count;
    uint8_t latest[RESULTS_AT_ONCE]; /* by row, as a hint */
};

static inline bool add_to_earlier(struct sums *sums, const struct fips_pending_query *pending,
                                  uint64_t ns)
{
    size_t at = sums->latest[pending->row % RESULTS_AT_ONCE];
    struct fips_result *result = &sums->results[at];
    if (at >= sums->count || result->row != pending->row || result->site_row != pending->site_row ||
        result->record != pending->record || !result->measured)
        return false;
    result->gpu_ns += ns;
    result->calls += pending->calls;
    result->spans++;
    return true;
}

static void send(struct fips_recorder *recorder, struct sums *sums)
{
    if (sums->count)
        fips_recorder_add_results(recorder, sums->results, sums->count);
    sums->count = 0;
}

struct shares {
    struct fips_recorder *recorder;
    struct sums *sums;
    uint64_t record;
};

static void add_result(const struct shares *shares, struct fips_result result)
{
    if (shares->sums->count == RESULTS_AT_ONCE)
        send(shares->recorder, shares->sums);
    result.record = shares->record;
    result.measured = true;
    shares->sums->results[shares->sums->count++] = result;
}

static void add_share(void *shares, uint32_t row, uint32_t calls, uint64_t ns)
{
    add_result(shares, (struct fips_result){.gpu_ns = ns, .calls = calls, .row = row});
}

/* False if the bundle's time all belongs to its span's row. */
static __attribute__((noinline)) bool share_bundle(struct fips_gl_state *state, struct sums *sums,
                                                   const struct fips_pending_query *pending,
                                                   uint64_t ns)
{
    struct shares shares = {state->recorder, sums, pending->record};
    if (fips_bundles_settle(&state->by_draw->bundles, pending->bundle, pending->row, ns, add_share,
                            &shares))
        return false;
    /* This goes last: the record may be passed on once its spans are all in. */
    add_result(&shares, (struct fips_result){.row = pending->row, .spans = 1});
    return true;
}

/* Retires pending queries up to `end`. Unless `were_read`, none has a result. */
static inline void retire(struct fips_timer *timer, size_t end, bool were_read, bool count_losses)
{
    struct fips_queries *queries = &timer->queries;
    uint64_t now_ns = were_read ? fips_now_ns() : 0;
    bool may_sum = were_read && !timer->timeline;
    struct sums sums;
    sums.count = 0;
    memset(sums.latest, 0, sizeof sums.latest);
    for (size_t at = queries->first; at != end; at++) {
        const struct fips_pending_query *pending = fips_pending_at(queries, at);
        uint64_t ns = were_read ? judge(timer, pending, at, now_ns) : LOST;
        fips_queries_recycle(queries, pending);
        if (pending->has_sample)
            fips_samples_time(&timer->hw_counters->samples, ns == LOST ? 0 : ns);
        if (pending->role == FIPS_BEGINS_INTERVAL && queries->follows_probe && ns != LOST) {
            queries->command_ns = queries->has_probed ? FIPS_MIN(queries->command_ns, ns) : ns;
            queries->has_probed = true;
        }
        queries->follows_probe = pending->role == FIPS_PROBES;
        if (FIPS_UNLIKELY(pending->bundle) && pending->row && ns != LOST &&
            share_bundle(timer->state, &sums, pending, ns))
            continue;
        bool is_interval = pending->role == FIPS_ENDS_INTERVAL;
        if (!is_interval &&
            (!pending->row || (may_sum && ns != LOST && add_to_earlier(&sums, pending, ns))))
            continue;
        uint64_t queries_ns = is_interval ? FIPS_MIN(pending->calls * queries->command_ns, ns) : 0;
        if (sums.count == RESULTS_AT_ONCE)
            send(timer->state->recorder, &sums);
        sums.latest[pending->row % RESULTS_AT_ONCE] = (uint8_t)sums.count;
        uint64_t start_ns = ns == LOST ? 0 : place(timer, pending, ns, now_ns);
        sums.results[sums.count++] =
            (struct fips_result){.record = pending->record,
                                 .gpu_start_ns = start_ns,
                                 .issued_ns = pending->earliest_ns + pending->issuing_us * FIPS_US,
                                 .gpu_ns = ns - queries_ns,
                                 .queries_ns = queries_ns + (is_interval ? queries->command_ns : 0),
                                 .calls = pending->calls,
                                 .row = pending->row,
                                 .site_row = is_interval ? 0 : pending->site_row,
                                 .window = is_interval ? pending->window : 0,
                                 .timeline_index = pending->timeline_index,
                                 .spans = 1,
                                 .measured = ns != LOST,
                                 .dropped = ns == LOST && count_losses};
    }
    queries->first = end;
    send(timer->state->recorder, &sums);
}

void fips_timer_abandon(struct fips_timer *timer, bool count_as_dropped)
{
    retire(timer, timer->queries.claimed, false, count_as_dropped);
}

static void read_gpu_clock(struct fips_timer *timer)
{
    if (!timer->state->driver.has_gpu_clock) {
        if (timer->timeline)
            FIPS_WARN_ONCE(
                "the GPU's clock cannot be read in this context, so the timeline has only "
                "its calls; try --method serial");
        return;
    }
    GLint64 reading = 0;
    fips_thread_clock_lap(timer->clock, FIPS_IN_FIPS);
    timer->state->driver.GetInteger64v(GL_TIMESTAMP, &reading);
    /* A threaded driver first catches up with its queue, so the reading belongs to the return. */
    timer->gpu_clock_at_ns = fips_now_ns();
    timer->gpu_clock_ns = (uint64_t)reading;
    /* Some drivers wait for all earlier work: d3d12, SVGA3D, and zink on some devices. */
    struct fips_lap lap = fips_thread_clock_lap(timer->clock, FIPS_IN_FIPS);
    timer->gpu_clock_due_ns =
        timer->gpu_clock_at_ns + FIPS_MAX(CLOCK_READING_PERIOD * (lap.run_ns + lap.wait_ns),
                                          timer->timeline ? 0 : gpu_clock_age_ns);
}

/* The first frame record whose queries are too young to poll. */
static uint64_t end_of_due(const struct fips_timer *timer, enum fips_urgency urgency)
{
    const struct fips_queries *queries = &timer->queries;
    bool is_long_ago =
        queries->first != queries->claimed &&
        fips_pending_at(queries, queries->claimed - 1)->earliest_ns + due_ns < timer->clock->now_ns;
    uint64_t frames = queries->lag_frames                        ? queries->lag_frames
                      : urgency == FIPS_WHEN_DUE && !is_long_ago ? DUE_FRAMES
                                                                 : 0;
    return fips_minus_or_zero(fips_recorder_open_record(timer->state->recorder) + 1, frames);
}

static bool should_poll(const struct fips_timer *timer, enum fips_urgency urgency, uint32_t epoch,
                        uint64_t end_record)
{
    const struct fips_queries *queries = &timer->queries;
    const struct fips_hw_counters *hw_counters = timer->hw_counters;
    bool has_pending = queries->first != queries->claimed;
    if (!(has_pending ||
          (hw_counters && hw_counters->samples.first != hw_counters->samples.claimed)) ||
        !fips_state_may_ask(timer->state))
        return false;
    if (urgency != FIPS_AT_ONCE && queries->polled_epoch == epoch)
        return false;
    return !has_pending || fips_pending_at(queries, queries->first)->record < end_record;
}

FIPS_EACH_FRAME __attribute__((flatten)) bool fips_timer_collect(struct fips_timer *timer,
                                                                 enum fips_urgency urgency)
{
    struct fips_queries *queries = &timer->queries;
    uint32_t epoch = *fips_recorder_setup(timer->state->recorder)->epoch;
    uint64_t end_record = end_of_due(timer, urgency);
    if (!should_poll(timer, urgency, epoch, end_record))
        return true;
    queries->polled_epoch = epoch;
    int64_t begun = fips_timer_begin_work(timer);
    bool had_spans = false;
    const struct fips_driver *driver = &timer->state->driver;
    /* With a buffer bound here, our pointers would be taken for offsets into it. */
    GLuint buffer = driver->has_query_buffers
                        ? (GLuint)fips_driver_integer(driver, GL_QUERY_BUFFER_BINDING)
                        : 0;
    if (buffer && !driver->IsBuffer(buffer))
        return true; /* deleted in another context: it could not be bound again */
    if (buffer)
        driver->BindBuffer(GL_QUERY_BUFFER, 0);
    size_t finished = read_values(timer, end_record);
    /* Whatever is in flight now may have been running at the event, and so may the open span. */
    if (finished != queries->first && fips_disjoint_happened(queries))
        queries->spoiled_end = queries->end + (timer->span.row != 0);
    if (finished != queries->first && timer->clock->now_ns >= timer->gpu_clock_due_ns)
        read_gpu_clock(timer);
    for (size_t at = queries->first; at != finished && !had_spans; at++)
        had_spans = fips_pending_at(queries, at)->row;
    retire(timer, finished, true, true);
    if (timer->hw_counters)
        fips_samples_collect(timer->state->recorder, &timer->hw_counters->samples, true);
    if (buffer)
        driver->BindBuffer(GL_QUERY_BUFFER, buffer);
    if ((ptrdiff_t)(queries->spoiled_end - queries->first) < 0)
        queries->spoiled_end = queries->first;
    uint64_t ns = fips_timer_end_work(timer, begun);
    timer->state->counts.costs.spans_ns += had_spans ? ns : 0;

    return queries->timer_ticks || queries->zero_results < ZEROS_OF_A_DEAD_TIMER || timer->span.row;
}
