/* Reads finished queries, and decides which results to believe. */
#include "base/clock.h"
#include "base/util.h"
#include "contexts/context.h"
#include "frames/recorder.h"
#include "output/messages.h"
#include "timing/program_queries.h"

#define LOST UINT64_MAX

enum {
    DUE_FRAMES = 2,
    ZEROS_OF_A_DEAD_TIMER = 16,
    RESULTS_AT_ONCE = 128
};
static const uint64_t due_ns = 50 * FIPS_MS;
/* The GPU's clock is not the CPU's, and ticks coarsely on some drivers. */
static const uint64_t tolerance_ns = 100 * FIPS_US;

/* Results arrive in order for each target, so the last of a frame's marks speaks for all. */
static size_t end_of_finished(const struct fips_context *context)
{
    const struct fips_queries *queries = &context->timer.queries;
    size_t finished = queries->first;
    GLuint last_query = 0;
    for (size_t at = queries->first; at != queries->claimed; at++) {
        const struct fips_mark *mark = fips_mark_at(queries, at),
                               *next = fips_mark_at(queries, at + 1);
        last_query = mark->query ? mark->query : last_query;
        if (at + 1 != queries->claimed && next->record == mark->record &&
            next->is_timestamp == mark->is_timestamp)
            continue;
        GLuint available = !last_query;
        if (last_query)
            context->driver.GetQueryObjectuiv(last_query, GL_QUERY_RESULT_AVAILABLE, &available);
        if (!available)
            break;
        finished = at + 1;
        last_query = 0;
    }
    return finished;
}

static size_t read_values(struct fips_context *context)
{
    const struct fips_driver *driver = &context->driver;
    struct fips_queries *queries = &context->timer.queries;
    /* With a buffer bound here, our pointers would be taken for offsets into it. */
    GLuint buffer = driver->has_query_buffers
                        ? (GLuint)fips_driver_integer(driver, GL_QUERY_BUFFER_BINDING)
                        : 0;
    if (buffer && !driver->IsBuffer(buffer))
        return queries->first; /* deleted in another context: it could not be bound again */
    if (buffer)
        driver->BindBuffer(GL_QUERY_BUFFER, 0);
    size_t finished = end_of_finished(context);
    for (size_t at = queries->first; at != finished; at++) {
        struct fips_mark *mark = fips_mark_at(queries, at);
        mark->value_ns = LOST;
        if (mark->query)
            driver->GetQueryObjectui64v(mark->query, GL_QUERY_RESULT, &mark->value_ns);
    }
    if (buffer)
        driver->BindBuffer(GL_QUERY_BUFFER, buffer);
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
static uint64_t judge(struct fips_context *context, size_t position, uint64_t now_ns)
{
    struct fips_queries *queries = &context->timer.queries;
    const struct fips_mark *mark = fips_mark_at(queries, position);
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

/* Retires marks up to `end`. Without a context, none has a result. */
static void retire(struct fips_queries *queries, size_t end, struct fips_context *context,
                   bool count_losses)
{
    uint64_t now_ns = context ? fips_timer_read_clock(context) : 0;
    struct fips_result results[RESULTS_AT_ONCE];
    size_t count = 0;
    for (; queries->first != end; queries->first++) {
        const struct fips_mark *mark = fips_mark_at(queries, queries->first);
        uint64_t ns = context ? judge(context, queries->first, now_ns) : LOST;
        if (mark->row)
            results[count++] =
                (struct fips_result){.record = mark->record,
                                     .gpu_start_ns = ns == LOST ? 0 : place(context, mark, ns),
                                     .gpu_ns = ns,
                                     .row = mark->row,
                                     .site_row = mark->site_row,
                                     .calls = mark->calls,
                                     .slot = mark->slot,
                                     .measured = ns != LOST,
                                     .dropped = ns == LOST && count_losses};
        fips_queries_recycle(queries, mark);
        if (count == RESULTS_AT_ONCE || (count && queries->first + 1 == end)) {
            fips_recorder_add_results(results, count);
            count = 0;
        }
    }
}

void fips_queries_abandon(struct fips_queries *queries, bool count_as_dropped)
{
    retire(queries, queries->claimed, NULL, count_as_dropped);
}

static bool should_poll(const struct fips_context *context, enum fips_urgency urgency)
{
    const struct fips_queries *queries = &context->timer.queries;
    if (queries->first == queries->claimed || !fips_context_may_ask(context))
        return false;
    if (urgency != FIPS_AT_ONCE && queries->polled_epoch == fips_current_epoch())
        return false;
    const struct fips_mark *oldest = fips_mark_at(queries, queries->first);
    return urgency != FIPS_WHEN_DUE || oldest->record + DUE_FRAMES <= fips_recorder_open_record() ||
           fips_mark_at(queries, queries->claimed - 1)->earliest_ns + due_ns <
               context->timer.last_clock_ns;
}

void fips_queries_collect(struct fips_context *context, enum fips_urgency urgency)
{
    struct fips_queries *queries = &context->timer.queries;
    if (!should_poll(context, urgency))
        return;
    queries->polled_epoch = fips_current_epoch();
    uint64_t start_ns = fips_timer_read_clock(context);
    size_t finished = read_values(context);
    /* Whatever is in flight now may have been running at the event, and so may the open span. */
    if (finished != queries->first && fips_disjoint_happened(context))
        queries->spoiled_end = queries->end + (context->timer.span.row != 0);
    if (finished != queries->first && context->timer.timeline)
        fips_timeline_read_gpu_clock(context);
    retire(queries, finished, context, true);
    if ((ptrdiff_t)(queries->spoiled_end - queries->first) < 0)
        queries->spoiled_end = queries->first;
    context->part.timing_ns += fips_timer_read_clock(context) - start_ns;

    if (!queries->timer_ticks && queries->zero_results >= ZEROS_OF_A_DEAD_TIMER &&
        !context->timer.span.row) {
        FIPS_WARN_ONCE("the driver's timer always reads 0; using serial");
        fips_timer_give_up_queries(context);
    }
}
