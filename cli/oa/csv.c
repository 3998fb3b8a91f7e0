/* Scripts rely on these columns: add to them, but never rename or remove one. No cell holds text
 * from the recording, and an unknown figure is an empty cell. */
#include <inttypes.h>

#include "cli.h"
#include "oa/tally.h"

static void next_number(FILE *out, bool is_known, uint64_t number)
{
    fputc(',', out);
    if (is_known)
        fprintf(out, "%" PRIu64, number);
}

static void next_context(FILE *out, uint64_t context)
{
    if (context == OA_OTHER_CONTEXTS)
        fputs(",other", out);
    else
        next_number(out, context != OA_NO_CONTEXT, context);
}

static void end_line(FILE *out, const struct oa_tally *tally, const struct oa_sum *sum)
{
    const struct oa_layout *layout = &tally->recording->layout;
    next_number(out, true, sum->pairs);
    bool is_measured = sum->pairs > 0;
    next_number(out, is_measured && tally->has_time,
                oa_nanoseconds(tally, sum->deltas[OA_TIMESTAMP]));
    fputc(',', out);
    double percent;
    if (oa_busy_percent(tally, sum, &percent))
        fprintf(out, "%.6f", percent);
    next_number(out, is_measured, sum->deltas[OA_TIMESTAMP]);
    next_number(out, is_measured && layout->has_clock, sum->deltas[OA_CLOCK]);
    for (int i = layout->first_counter; i < layout->value_count; i++)
        next_number(out, is_measured, sum->deltas[i]);
    fputs("\r\n", out);
}

static void begin(const struct oa_tally *tally, FILE *out)
{
    const struct oa_layout *layout = &tally->recording->layout;
    fputs(
        "kind,report,start_ns,reports_lost,context,pairs,time_ns,gpu_busy_percent,timestamp,clock",
        out);
    for (int i = layout->first_counter; i < layout->value_count; i++)
        fprintf(out, ",%s", layout->values[i].name);
    fputs("\r\n", out);
}

static void print_pair(const struct oa_tally *tally, const struct oa_pair *pair, FILE *out)
{
    fprintf(out, "pair,%" PRIu64, pair->report);
    next_number(out, tally->has_time, oa_nanoseconds(tally, pair->start_ticks));
    next_number(out, true, pair->reports_lost);
    next_context(out, pair->sum.context);
    end_line(out, tally, &pair->sum);
}

static void end(const struct oa_tally *tally, FILE *out)
{
    for (size_t i = 0; i < tally->context_count; i++) {
        fputs("context,,,", out);
        next_context(out, tally->contexts[i]->context);
        end_line(out, tally, tally->contexts[i]);
    }
    fprintf(out, "total,,,%" PRIu64 ",", tally->reports_lost);
    end_line(out, tally, &tally->total);
    /* A CSV file has no place for notes, so they go to stderr. */
    for (size_t i = 0; i < tally->note_count; i++)
        complain("note: %s", tally->notes[i]);
}

const struct oa_printer oa_csv = {begin, print_pair, end};
