#include "oa/tally.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli.h"

/* What the next report is compared with. */
struct cursor {
    uint8_t report[OA_REPORT_MOST];
    uint64_t context, ticks;
    bool reports_lost, buffer_lost;
};

uint64_t oa_nanoseconds(const struct oa_tally *tally, uint64_t ticks)
{
    uint64_t hz = tally->recording->timestamp_hz;
    return tally->has_time ? ticks / hz * FIPS_SECOND + ticks % hz * FIPS_SECOND / hz : 0;
}

bool oa_busy_percent(const struct oa_tally *tally, const struct oa_sum *sum, double *percent)
{
    int busy = tally->recording->layout.busy_counter;
    if (!busy || !sum->deltas[OA_CLOCK])
        return false;
    *percent = 100.0 * (double)sum->deltas[busy] / (double)sum->deltas[OA_CLOCK];
    return true;
}

static void add_to(struct oa_sum *sum, const struct oa_sum *part)
{
    sum->pairs += part->pairs;
    for (int i = 0; i < OA_VALUES_MOST; i++)
        sum->deltas[i] += part->deltas[i];
}

static struct oa_sum *sum_of_context(struct oa_tally *tally, uint64_t context)
{
    if (tally->by_context.count >= OA_CONTEXTS_MOST && context != OA_NO_CONTEXT &&
        !fips_map_get(&tally->by_context, context))
        context = OA_OTHER_CONTEXTS;
    struct oa_sum *sum = must(fips_map_object(&tally->by_context, context, sizeof *sum));
    sum->context = context;
    return sum;
}

static bool is_plausible(uint64_t timestamp_hz)
{
    return timestamp_hz >= 1000 && timestamp_hz <= UINT32_MAX;
}

/* At the device's top speed. An unconfirmed tick is at most one period, so this errs to caution. */
static bool could_hide_a_wrap(const struct oa_recording *recording, uint64_t ticks)
{
    if (!is_plausible(recording->timestamp_hz))
        return false;
    uint64_t clocks = ticks * recording->most_clock_hz / recording->timestamp_hz;
    return clocks * recording->layout.most_per_clock > UINT32_MAX;
}

static void add_pair(struct oa_tally *tally, const struct oa_sum *pair)
{
    const struct oa_recording *recording = tally->recording;
    add_to(&tally->total, pair);
    if (recording->layout.context_valid_bit)
        add_to(sum_of_context(tally, pair->context), pair);
    tally->long_pairs += could_hide_a_wrap(recording, pair->deltas[OA_TIMESTAMP]);
}

/* True if the recording's latest report completes a pair. */
static bool take_report(struct oa_tally *tally, struct cursor *cursor, struct oa_pair *pair)
{
    const struct oa_layout *layout = &tally->recording->layout;
    const uint8_t *report = tally->recording->payload;
    /* Counters run on while reports are lost. But the kernel restarts the unit when it loses the
     * buffer, and there is no telling how often they wrapped meanwhile. */
    bool is_pair = tally->reports && !cursor->buffer_lost;
    if (tally->reports) {
        *pair = (struct oa_pair){.report = tally->reports - 1,
                                 .start_ticks = cursor->ticks,
                                 .reports_lost = cursor->reports_lost,
                                 .sum = {.context = cursor->context, .pairs = 1}};
        oa_layout_subtract(layout, cursor->report, report, pair->sum.deltas);
        cursor->ticks += pair->sum.deltas[OA_TIMESTAMP];
    }
    if (is_pair)
        add_pair(tally, &pair->sum);

    tally->reports++;
    memcpy(cursor->report, report, layout->report_size);
    cursor->context = oa_layout_context(layout, report, is_pair ? cursor->context : OA_NO_CONTEXT);
    cursor->reports_lost = cursor->buffer_lost = false;
    return is_pair;
}

static int longest_first(const void *one, const void *other)
{
    const struct oa_sum *a = *(struct oa_sum *const *)one, *b = *(struct oa_sum *const *)other;
    if (a->deltas[OA_TIMESTAMP] != b->deltas[OA_TIMESTAMP])
        return a->deltas[OA_TIMESTAMP] > b->deltas[OA_TIMESTAMP] ? -1 : 1;
    return (a->context > b->context) - (a->context < b->context);
}

static void sort_contexts(struct oa_tally *tally)
{
    const struct fips_map *map = &tally->by_context;
    tally->contexts = must(calloc(map->count + 1, sizeof(struct oa_sum *)));
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            tally->contexts[tally->context_count++] = (struct oa_sum *)map->entries[i].value;
    qsort(tally->contexts, tally->context_count, sizeof(struct oa_sum *), longest_first);
}

#define NOTE(tally, ...) ((tally)->notes[(tally)->note_count++] = format_string(__VA_ARGS__))

static void note_count(struct oa_tally *tally, uint64_t count, const char *noun, const char *rest)
{
    if (count)
        NOTE(tally, "%" PRIu64 " %s%s%s", count, noun, count == 1 ? "" : "s", rest);
}

static void write_notes(struct oa_tally *tally)
{
    const struct oa_recording *recording = tally->recording;
    if (!recording->layout.has_known_tick)
        NOTE(tally, "no times: the length of a tick in this format is unconfirmed");
    else if (!tally->has_time)
        NOTE(tally, "no times: a timestamp frequency of %" PRIu64 " Hz is implausible",
             recording->timestamp_hz);
    if (!tally->total.pairs)
        NOTE(tally, "nothing was measured: there is no pair of reports");
    note_count(tally, tally->reports_lost, "report-lost record",
               ": totals hold, but a context switch may be missing");
    note_count(tally, tally->buffers_lost, "buffer-lost record",
               ": what happened in a gap is left out");
    note_count(tally, tally->long_pairs, "pair",
               " lasted long enough for a 32-bit counter to wrap unseen");
    note_count(tally, recording->unknown_records, "record", " of unknown type skipped");
    if (fips_map_get(&tally->by_context, OA_OTHER_CONTEXTS))
        NOTE(tally, "contexts after the first %d are summed as \"other\"", OA_CONTEXTS_MOST);
    if (!recording->error && feof(recording->input->text) && recording->type != OA_CORRELATION)
        NOTE(tally, "the closing timestamp record is missing: the end may be too");
}

void oa_decode(struct oa_recording *recording, const struct oa_printer *printer, bool with_pairs,
               FILE *out)
{
    struct oa_tally tally = {
        .recording = recording,
        .has_time = recording->layout.has_known_tick && is_plausible(recording->timestamp_hz),
        .with_pairs = with_pairs,
    };
    struct cursor cursor = {0};
    printer->begin(&tally, out);
    for (enum oa_record type; !ferror(out) && (type = oa_recording_next(recording)) != OA_END;) {
        struct oa_pair pair;
        if (type == OA_REPORT_LOST) {
            tally.reports_lost++;
            cursor.reports_lost = true;
        } else if (type == OA_BUFFER_LOST) {
            tally.buffers_lost++;
            cursor.buffer_lost = true;
        } else if (take_report(&tally, &cursor, &pair) && with_pairs) {
            printer->pair(&tally, &pair, out);
        }
    }
    sort_contexts(&tally);
    write_notes(&tally);
    printer->end(&tally, out);

    for (size_t i = 0; i < tally.note_count; i++)
        free(tally.notes[i]);
    free(tally.contexts);
    fips_map_clear(&tally.by_context, free);
}
