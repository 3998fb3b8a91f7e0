/* For people. The totals come last, so that they stay on the screen. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli.h"
#include "oa/tally.h"

enum {
    COUNTERS_PER_LINE = 4
};

static double milliseconds(const struct oa_tally *tally, uint64_t ticks)
{
    return (double)oa_nanoseconds(tally, ticks) / 1e6;
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_deltas(const struct oa_tally *tally, const struct oa_sum *sum, FILE *out)
{
    const struct oa_layout *layout = &tally->recording->layout;
    fprintf(out, "  timestamp %" PRIu64, sum->deltas[OA_TIMESTAMP]);
    if (tally->has_time)
        fprintf(out, " (%.3f ms)", milliseconds(tally, sum->deltas[OA_TIMESTAMP]));
    if (layout->has_clock)
        fprintf(out, "   clock %" PRIu64, sum->deltas[OA_CLOCK]);
    double percent;
    if (oa_busy_percent(tally, sum, &percent))
        fprintf(out, "   GPU busy %.1f%%", percent);

    for (int i = layout->first_counter, column = 0; i < layout->value_count; i++, column++) {
        const char *name = layout->values[i].name;
        if (column == COUNTERS_PER_LINE || name[0] != layout->values[i - 1].name[0])
            column = 0;
        fprintf(out, "%s%-3s %13" PRIu64, column ? "   " : "\n  ", name, sum->deltas[i]);
    }
    fputc('\n', out);
}

static void print_context(uint64_t context, FILE *out)
{
    if (context == OA_NO_CONTEXT)
        fputs("none", out);
    else if (context == OA_OTHER_CONTEXTS)
        fputs("other", out);
    else
        fprintf(out, "0x%" PRIx64, context);
}

static void begin(const struct oa_tally *tally, FILE *out)
{
    const struct oa_recording *recording = tally->recording;
    char *set = printable(recording->metric_set);
    fprintf(out, "Device 0x%04x, metric set %s, format %s\n", recording->pci_id, set,
            recording->layout.name);
    free(set);
}

static void print_pair(const struct oa_tally *tally, const struct oa_pair *pair, FILE *out)
{
    fprintf(out, "\nReports %" PRIu64 "-%" PRIu64, pair->report, pair->report + 1);
    if (tally->has_time)
        fprintf(out, " at %.3f ms", milliseconds(tally, pair->start_ticks));
    if (tally->recording->layout.context_valid_bit) {
        fputs(", context ", out);
        print_context(pair->sum.context, out);
    }
    fputs(pair->reports_lost ? ", reports lost\n" : "\n", out);
    print_deltas(tally, &pair->sum, out);
}

static void end(const struct oa_tally *tally, FILE *out)
{
    for (size_t i = 0; i < tally->context_count; i++) {
        const struct oa_sum *sum = tally->contexts[i];
        fputs("\nContext ", out);
        print_context(sum->context, out);
        fprintf(out, ": %" PRIu64 " pair%s\n", sum->pairs, plural(sum->pairs));
        print_deltas(tally, sum, out);
    }
    fprintf(out, "\nTotal: %" PRIu64 " pair%s from %" PRIu64 " report%s%s\n", tally->total.pairs,
            plural(tally->total.pairs), tally->reports, plural(tally->reports),
            tally->recording->error ? ", up to the error" : "");
    if (tally->total.pairs)
        print_deltas(tally, &tally->total, out);
    for (size_t i = 0; i < tally->note_count; i++)
        fprintf(out, "%snote: %s\n", i ? "" : "\n", tally->notes[i]);
}

const struct oa_printer oa_text = {begin, print_pair, end};
