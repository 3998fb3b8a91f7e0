#include "capture/frame_keys.h"

#include <string.h>

#include "analysis/readings.h"
#include "base/util.h"

static bool store_end(struct frame_record *record, const uint64_t *values)
{
    record->frame.end = (enum fips_frame_end)values[0];
    return true;
}

static bool store_method(struct frame_record *record, const uint64_t *values)
{
    record->frame.method = (enum fips_method)values[0];
    return true;
}

static bool store_slept_in(struct frame_record *record, const uint64_t *values)
{
    record->frame.slept_in = (enum fips_sleep)values[0];
    return true;
}

static bool store_one_in(struct frame_record *record, const uint64_t *values)
{
    record->frame.one_in = (uint32_t)values[0];
    return values[0] <= UINT32_MAX;
}

static bool store_memory(struct frame_record *record, const uint64_t *values)
{
    memcpy(record->frame.memory.live, values, sizeof record->frame.memory.live);
    record->has_memory = true;
    return true;
}

static bool store_memory_peak(struct frame_record *record, const uint64_t *values)
{
    memcpy(record->frame.memory.peak, values, sizeof record->frame.memory.peak);
    record->has_memory_peak = true;
    return true;
}

static bool store_cell(struct frame_record *record, const uint64_t *values)
{
    if (record->frame.cell_count == FIPS_MAX_ROWS || values[0] > UINT32_MAX)
        return false;
    record->cells[record->frame.cell_count++] = (struct fips_cell){.row = (uint32_t)values[0],
                                                                   .calls = values[1],
                                                                   .clocked_calls = values[2],
                                                                   .cpu_ns = values[3],
                                                                   .timed_calls = values[4],
                                                                   .gpu_ns = values[5],
                                                                   .wait_ns = values[6],
                                                                   .sought = values[7]};
    return true;
}

static bool store_account(struct frame_record *record, const uint64_t *values)
{
    memcpy(record->frame.account, values, sizeof record->frame.account);
    return record->has_account = true;
}

static bool store_thread(struct frame_record *record, const uint64_t *values)
{
    if (record->frame.thread_count == FIPS_FRAME_THREADS || values[0] >= FIPS_MAX_THREADS)
        return false;
    record->frame.threads[record->frame.thread_count++] =
        (struct fips_thread_work){.thread = (uint16_t)values[0],
                                  .cpu_us = (uint32_t)FIPS_MIN(values[1] / 1000, UINT32_MAX),
                                  .queued_us = (uint32_t)FIPS_MIN(values[3] / 1000, UINT32_MAX),
                                  .gpu_calls = (uint16_t)FIPS_MIN(values[2], UINT16_MAX)};
    return true;
}

static bool store_span(struct frame_record *record, const uint64_t *values)
{
    if (record->frame.span_count == FIPS_MAX_FRAME_SPANS ||
        (values[0] | values[1] | values[2] | values[3]) > UINT32_MAX)
        return false;
    record->spans[record->frame.span_count++] =
        (struct fips_frame_span){.row = (uint32_t)values[0],
                                 .thread = (uint32_t)values[1],
                                 .context = (uint32_t)values[2],
                                 .calls = (uint32_t)values[3],
                                 .cpu_start_ns = values[4],
                                 .cpu_ns = values[5],
                                 .gpu_start_ns = values[6],
                                 .gpu_ns = values[7]};
    return true;
}

static bool store_reading(struct frame_record *record, const uint64_t *values)
{
    if (record->frame.reading_count == FIPS_MAX_FRAME_READINGS ||
        (values[0] | values[2]) > UINT32_MAX || values[1] - 1 >= FIPS_MAX_HW_COUNTERS)
        return false;
    record->readings[record->frame.reading_count++] =
        (struct fips_reading){.row = (uint32_t)values[0],
                              .slot = (uint32_t)values[1],
                              .turns = (uint32_t)values[2],
                              .calls = values[3],
                              .value = (double)values[4] + (double)values[5] / 1e9,
                              .ns = values[6]};
    return true;
}

static bool store_cpu_cell(struct frame_record *record, struct fips_cpu_cell cell)
{
    if (record->frame.cpu_cell_count == FIPS_MAX_FRAME_CPU_CELLS)
        return false;
    record->cpu_cells[record->frame.cpu_cell_count++] = cell;
    return true;
}

static bool store_gl_call(struct frame_record *record, const uint64_t *values)
{
    return (values[0] | values[7]) <= UINT32_MAX &&
           store_cpu_cell(record, (struct fips_cpu_cell){
                                      FIPS_CPU_GL_CALL, (uint32_t)values[0], .count = values[1],
                                      .ns = values[2], .compared = values[3], .repeats = values[4],
                                      .waits = values[5], .wait_ns = values[6],
                                      .object = (uint32_t)values[7], .object_lead_ns = values[6]});
}

static bool store_region(struct frame_record *record, const uint64_t *values)
{
    return (values[0] | values[4]) <= UINT32_MAX &&
           store_cpu_cell(record, (struct fips_cpu_cell){FIPS_CPU_REGION, (uint32_t)values[0],
                                                         .count = values[1], .ns = values[2],
                                                         .wait_ns = values[3],
                                                         .thread = (uint32_t)values[4]});
}

/* clang-format off */
#define FIELD(id, kind, count) \
    {.name = #id, .type = (kind), .offset = offsetof(struct frame_record, frame.id), \
     .width = (count)}
/* clang-format on */
#define INTEGER(id) FIELD(id, KEY_INTEGER, 1)
#define BLAME(id) FIELD(id, KEY_ARRAY, sizeof(struct fips_blame) / sizeof(uint64_t))

const struct frame_key frame_keys[] = {
    {"stream", KEY_INTEGER, .offset = offsetof(struct frame_record, stream), .width = 1},
    INTEGER(number),
    INTEGER(start_ns),
    INTEGER(duration_ns),
    {"end", KEY_WORD, .words = fips_frame_end_words, .store = store_end, .is_required = true},
    {"method", KEY_WORD, .words = fips_method_words, .store = store_method, .is_required = true},
    FIELD(timed, KEY_FLAG, 1),
    FIELD(slowed, KEY_FLAG, 1),
    {"one_in", KEY_INTEGER, .store = store_one_in},
    INTEGER(cost_ns),
    INTEGER(changes),
    INTEGER(dropped_spans),
    INTEGER(merged_programs),
    INTEGER(merged_details),
    INTEGER(doubt_ns),
    INTEGER(early_wait_ns),
    INTEGER(spared_wait_ns),
    INTEGER(drain_ns),
    {"account", KEY_ARRAY, .width = FIPS_PART_COUNT, .store = store_account},
    INTEGER(preempted_ns),
    INTEGER(thread),
    {"slept_in", KEY_WORD, .words = fips_sleep_words, .store = store_slept_in},
    INTEGER(swap_interval),
    {"threads", KEY_TABLE, .width = 4, .store = store_thread},
    FIELD(has_gpu_time, KEY_FLAG, 1),
    INTEGER(gpu_ns),
    BLAME(links),
    BLAME(first_draws),
    {"memory", KEY_ARRAY, .width = FIPS_MEMORY_CLASS_COUNT, .store = store_memory},
    {"memory_peak", KEY_ARRAY, .width = FIPS_MEMORY_CLASS_COUNT, .store = store_memory_peak},
    {.name = "counters", .type = KEY_COUNTERS},
    {"cells", KEY_TABLE, .width = 8, .store = store_cell},
    INTEGER(omitted_spans),
    {"spans", KEY_TABLE, .width = 8, .store = store_span},
    {"readings", KEY_TABLE, .width = 7, .store = store_reading},
    {"gl_calls", KEY_TABLE, .width = 8, .store = store_gl_call},
    {"regions", KEY_TABLE, .width = 5, .store = store_region},
};
const size_t frame_key_count = FIPS_COUNT(frame_keys);

_Static_assert(FIPS_COUNT(frame_keys) < 64, "the scanner keeps a bit for each key");
_Static_assert((int)FIPS_MEMORY_CLASS_COUNT <= (int)MAX_KEY_WIDTH, "an array is too wide");

void frame_record_clear(struct frame_record *record)
{
    memset(record, 0, offsetof(struct frame_record, cells));
    record->frame.cells = record->cells;
    record->frame.spans = record->spans;
    record->frame.readings = record->readings;
    record->frame.cpu_cells = record->cpu_cells;
}

bool frame_key_store(const struct frame_key *key, struct frame_record *record,
                     const uint64_t *values)
{
    if (key->store)
        return key->store(record, values);
    void *field = (char *)record + key->offset;
    if (key->type == KEY_FLAG)
        *(bool *)field = values[0];
    else
        memcpy(field, values, key->width * sizeof *values);
    return true;
}
