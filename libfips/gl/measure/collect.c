/* Reads finished queries, and decides which results to believe. */
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "gl/intercept/context.h"
#include "gl/measure/program_queries.h"
#include "preload/process.h"
#include "recorder/recorder.h"
#include "runtime/messages.h"

#define LOST UINT64_MAX

enum {
    DUE_FRAMES = 2,
    ZEROS_OF_A_DEAD_TIMER = 16,
    RESULTS_AT_ONCE = 128
};
static const uint64_t due_ns = 50 * FIPS_MS;
/* The GPU's clock is not the CPU's, and ticks coarsely on some drivers. */
static const uint64_t tolerance_ns = 100 * FIPS_US;

/* The end of the marks that share a record and a target with this one. Neither ever goes back. */
static size_t end_of_batch(const struct fips_queries *queries, size_t start)
{
    const struct fips_mark *first = fips_mark_at(queries, start);
    size_t inside = start, outside = queries->claimed;
    while (outside - inside > 1) {
        size_t middle = inside + (outside - inside) / 2;
        const struct fips_mark *mark = fips_mark_at(queries, middle);
        *(mark->record == first->record && mark->is_timestamp == first->is_timestamp ? &inside
                                                                                     : &outside) =
            middle;
    }
    return outside;
}

/* Results arrive in order for each target, so the last query of a batch speaks for all. */
static size_t end_of_finished(const struct fips_context *context)
{
    const struct fips_queries *queries = &context->timer.queries;
    size_t finished = queries->first;
    while (finished != queries->claimed) {
        size_t end = end_of_batch(queries, finished), last = end - 1;
        while (last != finished && !fips_mark_at(queries, last)->query)
            last--;
        GLuint query = fips_mark_at(queries, last)->query, available = !query;
        if (query)
            context->driver.GetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
        if (!available)
            break;
        finished = end;
    }
    return finished;
}

static size_t read_values(struct fips_context *context)
{
    struct fips_queries *queries = &context->timer.queries;
    size_t finished = end_of_finished(context);
    for (size_t at = queries->first; at != finished; at++) {
        struct fips_mark *mark = fips_mark_at(queries, at);
        mark->value_ns = LOST;
        if (mark->query)
            context->driver.GetQueryObjectui64v(mark->query, GL_QUERY_RESULT, &mark->value_ns);
    }
    return finished;
}

static uint64_t timestamp_difference(uint64_t begin, uint64_t end, int bits)
{
    if (begin == LOST || end == LOST)
        return LOST;
    /* crocus claims 64 bits but wraps at 36. */
    if (end < begin && bits > 36 && begin >> 36 == 0)
        bits = 36;
    return bits >= 64 ? end - begin : (end - begin) & ((UINT64_C(1) << bits) - 1);
}

static uint64_t with_tolerance(uint64_t ns)
{
    return ns + ns / 16 + tolerance_ns;
}

/* The span's duration, or LOST. */
static uint64_t judge(struct fips_context *context, const struct fips_mark *mark, size_t position,
                      uint64_t now_ns)
{
    struct fips_queries *queries = &context->timer.queries;
    uint64_t ns = mark->value_ns;
    int bits = mark->is_timestamp ? context->driver.timestamp_bits : context->driver.elapsed_bits;
    queries->timer_ticks |= ns && ns != LOST;
    if (mark->is_timestamp) {
        ns = timestamp_difference(queries->last_timestamp_ns, mark->value_ns, bits);
        queries->last_timestamp_ns = mark->value_ns;
    }
    if (!queries->timer_ticks) {
        queries->zero_results += mark->value_ns == 0;
        return LOST;
    }
    uint64_t longest_ns = now_ns - mark->earliest_ns;
    bool spoiled = (ptrdiff_t)(queries->spoiled_end - position) > 0;
    bool may_have_wrapped = bits < 64 && longest_ns >> bits;
    return spoiled || may_have_wrapped || ns > with_tolerance(longest_ns) ? LOST : ns;
}

/* When a span of this length began on the CPU's clock, or 0 if that is unknown. */
static uint64_t place(const struct fips_context *context, const struct fips_mark *mark, uint64_t ns)
{
    const struct fips_timeline *timeline = context->timer.timeline;
    if (!timeline || !timeline->gpu_clock_at_ns || !mark->is_timestamp)
        return 0;
    uint64_t age_ns = timestamp_difference(mark->value_ns, timeline->gpu_clock_ns,
                                           context->driver.timestamp_bits);
    /* Nothing obliges a driver to keep its two ways of reading the clock in step. */
    uint64_t longest_ns = with_tolerance(timeline->gpu_clock_at_ns - mark->earliest_ns);
    return age_ns <= longest_ns && age_ns + ns <= longest_ns
               ? timeline->gpu_clock_at_ns - age_ns - ns
               : 0;
}

/* Results on their way to the recorder. A busy frame returns to the same rows again and again, and
 * those spans are summed here, outside its lock. */
struct outbox {
    struct fips_result results[RESULTS_AT_ONCE];
    size_t count;
    uint8_t latest[RESULTS_AT_ONCE]; /* by row, as a hint */
};

static inline bool add_to_earlier(struct outbox *outbox, const struct fips_mark *mark, uint64_t ns)
{
    size_t at = outbox->latest[mark->row % RESULTS_AT_ONCE];
    struct fips_result *result = &outbox->results[at];
    if (at >= outbox->count || result->row != mark->row || result->site_row != mark->site_row ||
        result->record != mark->record || !result->measured)
        return false;
    result->gpu_ns += ns;
    result->calls += mark->calls;
    result->spans++;
    return true;
}

static void send(struct outbox *outbox)
{
    if (outbox->count)
        fips_recorder_add_results(fips_the_recorder, outbox->results, outbox->count);
    outbox->count = 0;
}

/* Retires marks up to `end`. Without a context, none has a result. */
static inline void retire(struct fips_timer *timer, size_t end, struct fips_context *context,
                          bool count_losses)
{
    struct fips_queries *queries = &timer->queries;
    uint64_t now_ns = context ? fips_timer_read_clock(context) : 0;
    bool may_sum = context && !context->timer.timeline;
    struct outbox outbox;
    outbox.count = 0;
    memset(outbox.latest, 0, sizeof outbox.latest);
    for (size_t at = queries->first; at != end; at++) {
        const struct fips_mark *mark = fips_mark_at(queries, at);
        uint64_t ns = context ? judge(context, mark, at, now_ns) : LOST;
        fips_queries_recycle(queries, mark);
        if (mark->has_sample)
            fips_samples_time(&timer->hw_counters->samples, ns == LOST ? 0 : ns);
        if (!mark->row || (may_sum && ns != LOST && add_to_earlier(&outbox, mark, ns)))
            continue;
        if (outbox.count == RESULTS_AT_ONCE)
            send(&outbox);
        outbox.latest[mark->row % RESULTS_AT_ONCE] = (uint8_t)outbox.count;
        outbox.results[outbox.count++] =
            (struct fips_result){.record = mark->record,
                                 .gpu_start_ns = ns == LOST ? 0 : place(context, mark, ns),
                                 .gpu_ns = ns,
                                 .calls = mark->calls,
                                 .row = mark->row,
                                 .site_row = mark->site_row,
                                 .slot = mark->slot,
                                 .spans = 1,
                                 .measured = ns != LOST,
                                 .dropped = ns == LOST && count_losses};
    }
    queries->first = end;
    send(&outbox);
}

void fips_queries_abandon(struct fips_timer *timer, bool count_as_dropped)
{
    retire(timer, timer->queries.claimed, NULL, count_as_dropped);
}

static bool should_poll(const struct fips_context *context, enum fips_urgency urgency)
{
    const struct fips_queries *queries = &context->timer.queries;
    const struct fips_hw_counters *hw_counters = context->timer.hw_counters;
    bool has_marks = queries->first != queries->claimed;
    if (!(has_marks ||
          (hw_counters && hw_counters->samples.first != hw_counters->samples.claimed)) ||
        !fips_context_may_ask(context))
        return false;
    if (urgency != FIPS_AT_ONCE && queries->polled_epoch == fips_current_epoch())
        return false;
    if (!has_marks)
        return true;
    const struct fips_mark *oldest = fips_mark_at(queries, queries->first);
    return urgency != FIPS_WHEN_DUE ||
           oldest->record + DUE_FRAMES <= fips_recorder_open_record(fips_the_recorder) ||
           fips_mark_at(queries, queries->claimed - 1)->earliest_ns + due_ns <
               context->timer.last_clock_ns;
}

FIPS_EACH_FRAME __attribute__((flatten)) void fips_queries_collect(struct fips_context *context,
                                                                   enum fips_urgency urgency)
{
    struct fips_queries *queries = &context->timer.queries;
    if (!should_poll(context, urgency))
        return;
    queries->polled_epoch = fips_current_epoch();
    uint64_t start_ns = fips_timer_read_clock(context);
    const struct fips_driver *driver = &context->driver;
    /* With a buffer bound here, our pointers would be taken for offsets into it. */
    GLuint buffer = driver->has_query_buffers
                        ? (GLuint)fips_driver_integer(driver, GL_QUERY_BUFFER_BINDING)
                        : 0;
    if (buffer && !driver->IsBuffer(buffer))
        return; /* deleted in another context: it could not be bound again */
    if (buffer)
        driver->BindBuffer(GL_QUERY_BUFFER, 0);
    size_t finished = read_values(context);
    /* Whatever is in flight now may have been running at the event, and so may the open span. */
    if (finished != queries->first && fips_disjoint_happened(context))
        queries->spoiled_end = queries->end + (context->timer.span.row != 0);
    if (finished != queries->first && context->timer.timeline)
        fips_timeline_read_gpu_clock(context);
    retire(&context->timer, finished, context, true);
    if (context->timer.hw_counters)
        fips_samples_collect(&context->timer.hw_counters->samples,
                             &context->timer.hw_counters->plan.gl);
    if (buffer)
        driver->BindBuffer(GL_QUERY_BUFFER, buffer);
    if ((ptrdiff_t)(queries->spoiled_end - queries->first) < 0)
        queries->spoiled_end = queries->first;
    context->part.timing_ns += fips_timer_read_clock(context) - start_ns;

    if (!queries->timer_ticks && queries->zero_results >= ZEROS_OF_A_DEAD_TIMER &&
        !context->timer.span.row) {
        FIPS_WARN_ONCE("the driver's timer always reads 0; using serial");
        fips_timer_give_up_queries(context);
    }
}
