/* Every test runs two recorders at once. The second must not notice what is done to the first. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "recorder/names.h"
#include "recorder/recorder.h"
#include "runtime/messages.h"
#include "suites.h"

struct fips_stderr fips_stderr = {.original.fd = -1, .kept.fd = -1};

struct subject {
    struct fips_settings settings;
    struct fips_catalog catalog;
    _Atomic uint32_t epoch;
    struct fips_recorder *recorder;
    struct fips_counts counts;
    uint32_t row;
    struct fips_text log; /* what the sink got; a frame is "number:duration_ms/calls/gpu_ms" */
};

static struct subject *first, *second;
static uint64_t clock_ns;

static uint64_t read_clock(void)
{
    return clock_ns;
}

static void log_frame(void *log, const struct fips_frame *frame)
{
    struct fips_cell sum = {0};
    for (size_t i = 0; i < frame->cell_count; i++)
        fips_cell_add(&sum, &frame->cells[i]);
    fips_text_format(log, "%" PRIu64 ":%" PRIu64 "/%" PRIu64 "/%" PRIu64 "%s ", frame->number,
                     frame->duration_ns / FIPS_MS, sum.calls, sum.gpu_ns / FIPS_MS,
                     frame->dropped_spans ? "(dropped)" : "");
}

static void log_merge(void *log, bool keep)
{
    fips_text_add(log, keep ? "merge " : "discard ");
}

static void log_thumbnail(void *log, const struct fips_thumbnail *thumbnail)
{
    fips_text_format(log, "thumbnail%" PRIu64 " ", thumbnail->frame);
}

static void log_stop(void *log)
{
    fips_text_add(log, "stop");
}

static const struct fips_sink_calls log_sink = {
    .frame = log_frame, .restart = log_merge, .thumbnail = log_thumbnail, .stop = log_stop};

static struct subject *create(uint64_t start, uint64_t end)
{
    struct subject *subject = calloc(1, sizeof *subject);
    ck_assert(subject && fips_counts_init(&subject->counts));
    fips_settings_init(&subject->settings);
    subject->settings.sample = 1;
    subject->settings.start = start;
    subject->settings.end = end;
    subject->recorder =
        fips_recorder_create(&(struct fips_recorder_setup){.settings = &subject->settings,
                                                           .catalog = &subject->catalog,
                                                           .epoch = &subject->epoch,
                                                           .now_ns = read_clock});
    ck_assert_ptr_nonnull(subject->recorder);
    fips_recorder_add_sink(subject->recorder, &log_sink, &subject->log);
    fips_recorder_start(subject->recorder);
    struct fips_row key = {.op = FIPS_OP_SHADER, .shader = FIPS_FIXED_FUNCTION};
    subject->row = fips_row_find(subject->recorder, key, &(bool){false});
    return subject;
}

static void destroy(struct subject *subject)
{
    fips_recorder_stop(subject->recorder, NULL);
    fips_recorder_destroy(subject->recorder);
    fips_counts_free(&subject->counts);
    fips_text_free(&subject->log);
    free(subject);
}

/* Hands over one span of draws, whose result is yet to come. Returns its record. */
static uint64_t draw(struct subject *subject, uint64_t calls)
{
    fips_counts_cell(&subject->counts, subject->row)->calls = calls;
    subject->counts.costs.spans = subject->counts.awaited_spans = 1;
    uint64_t record = fips_recorder_add_counts(subject->recorder, &subject->counts).record;
    fips_counts_clear(&subject->counts);
    return record;
}

static void give_result(struct subject *subject, uint64_t record, uint64_t gpu_ms)
{
    struct fips_result result = {.record = record,
                                 .gpu_ns = gpu_ms * FIPS_MS,
                                 .calls = 1,
                                 .row = subject->row,
                                 .spans = 1,
                                 .measured = true};
    fips_recorder_add_results(subject->recorder, &result, 1);
}

static bool end_frame(struct subject *subject, uint64_t after_ms, enum fips_frame_end end)
{
    clock_ns += after_ms * FIPS_MS;
    return fips_recorder_end_frame(subject->recorder, &(struct fips_boundary){.end = end});
}

/* A frame of 10 ms whose result comes at once. */
static void render(struct subject *subject, uint64_t calls, enum fips_frame_end end)
{
    give_result(subject, draw(subject, calls), 1);
    ck_assert(end_frame(subject, 10, end));
}

static void add_thumbnail(struct subject *subject, uint64_t frame)
{
    const struct fips_size size = {1, 1};
    fips_recorder_add_thumbnail(subject->recorder,
                                fips_thumbnail_create(size, (uint8_t[4]){0}, size), frame);
}

static void expect(struct subject *subject, const char *since_last_time)
{
    ck_assert_str_eq(fips_text_string(&subject->log), since_last_time);
    fips_text_clear(&subject->log);
}

static void begin(uint64_t start, uint64_t end)
{
    clock_ns = FIPS_SECOND;
    first = create(start, end);
    second = create(0, UINT64_MAX);
}

static void finish(void)
{
    destroy(first);
    expect(second, "");
    destroy(second);
}

START_TEST(keeps_two_recorders_apart)
{
    begin(0, UINT64_MAX);
    uint32_t epoch = second->epoch;
    render(first, 1, FIPS_END_SWAP);
    ck_assert_uint_eq(second->epoch, epoch);
    render(second, 7, FIPS_END_SWAP);
    ck_assert_uint_ne(second->epoch, epoch);
    render(first, 2, FIPS_END_SWAP);
    fips_recorder_stop(first->recorder, NULL);
    render(second, 8, FIPS_END_SWAP);
    expect(first, "0:10/1/1 1:20/2/1 stop");
    expect(second, "0:20/7/1 1:20/8/1 ");
    finish();
}
END_TEST

START_TEST(sends_frames_in_order_when_results_come_late)
{
    begin(0, UINT64_MAX);
    uint64_t records[3];
    for (uint64_t i = 0; i < FIPS_COUNT(records); i++) {
        records[i] = draw(first, i + 1);
        end_frame(first, 10, FIPS_END_SWAP);
    }
    give_result(first, records[1], 5);
    expect(first, "");
    give_result(first, records[0], 4);
    expect(first, "0:10/1/4 1:10/2/5 ");
    give_result(first, records[2], 6);
    expect(first, "2:10/3/6 ");
    finish();
}
END_TEST

START_TEST(gives_up_on_a_result_that_never_comes)
{
    begin(0, UINT64_MAX);
    uint64_t record = draw(first, 3);
    for (int i = 0; i < 100 && !first->log.length; i++)
        end_frame(first, 10, FIPS_END_SWAP);
    const char *log = fips_text_string(&first->log);
    ck_assert_ptr_eq(strstr(log, "0:10/3/0(dropped) 1:10/0/0 "), log);
    fips_text_clear(&first->log);
    give_result(first, record, 4);
    expect(first, "");
    finish();
}
END_TEST

START_TEST(merges_startup_at_the_first_swap)
{
    begin(0, UINT64_MAX);
    render(first, 1, FIPS_END_FINISH);
    add_thumbnail(first, 0);
    render(first, 2, FIPS_END_FINISH);
    expect(first, "0:10/1/1 thumbnail0 1:10/2/1 ");

    /* The merge would void a thumbnail that reached the sink before it. */
    uint64_t record = draw(first, 3);
    end_frame(first, 10, FIPS_END_SWAP);
    add_thumbnail(first, 0);
    expect(first, "");
    give_result(first, record, 2);
    expect(first, "merge 0:10/3/2 thumbnail0 ");

    give_result(first, draw(first, 4), 1);
    ck_assert(!end_frame(first, 10, FIPS_END_FINISH));
    render(first, 5, FIPS_END_SWAP);
    expect(first, "1:20/9/2 ");
    finish();
}
END_TEST

START_TEST(records_from_start_to_before_end)
{
    begin(2, 4);
    for (uint64_t number = 0; number < 6; number++)
        render(first, number + 1, FIPS_END_SWAP);
    expect(first, "2:10/3/1 3:10/4/1 ");
    finish();
}
END_TEST

START_TEST(discards_startup_if_frame_0_is_before_start)
{
    begin(1, UINT64_MAX);
    render(first, 1, FIPS_END_FINISH);
    render(first, 2, FIPS_END_FINISH);
    render(first, 3, FIPS_END_SWAP);
    render(first, 4, FIPS_END_SWAP);
    expect(first, "1:10/2/1 discard 1:10/4/1 ");
    finish();
}
END_TEST

START_TEST(sends_everything_at_the_stop_and_nothing_after)
{
    begin(0, UINT64_MAX);
    uint64_t record = draw(first, 1);
    end_frame(first, 10, FIPS_END_SWAP);
    draw(first, 2);
    clock_ns += 5 * FIPS_MS;
    fips_recorder_stop(first->recorder, NULL);
    expect(first, "0:10/1/0 1:5/2/0 stop");
    give_result(first, record, 1);
    draw(first, 3);
    add_thumbnail(first, 2);
    ck_assert(!end_frame(first, 10, FIPS_END_SWAP));
    expect(first, "");
    finish();
}
END_TEST

void add_recorder_tests(TCase *tests)
{
    tcase_add_test(tests, keeps_two_recorders_apart);
    tcase_add_test(tests, sends_frames_in_order_when_results_come_late);
    tcase_add_test(tests, gives_up_on_a_result_that_never_comes);
    tcase_add_test(tests, merges_startup_at_the_first_swap);
    tcase_add_test(tests, records_from_start_to_before_end);
    tcase_add_test(tests, discards_startup_if_frame_0_is_before_start);
    tcase_add_test(tests, sends_everything_at_the_stop_and_nothing_after);
}
