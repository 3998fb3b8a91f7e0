/* Scripts rely on these keys: add to them, but never rename or remove one. Written as the pairs
 * come, because a tree of them would grow with the recording. */
#include <inttypes.h>
#include <string.h>

#include "cli.h"
#include "oa/tally.h"

static void print_string(const char *string, FILE *out)
{
    struct fips_text text = {0};
    fips_text_json(&text, string, strlen(string));
    must_succeed(!text.failed);
    fputs(fips_text_string(&text), out);
    fips_text_free(&text);
}

static void print_time(const char *key, const struct oa_tally *tally, uint64_t ticks, FILE *out)
{
    if (tally->has_time)
        fprintf(out, "\"%s\": %" PRIu64 ", ", key, oa_nanoseconds(tally, ticks));
    else
        fprintf(out, "\"%s\": null, ", key);
}

static void print_context(uint64_t context, FILE *out)
{
    if (context == OA_NO_CONTEXT)
        fputs("\"context\": null, ", out);
    else if (context == OA_OTHER_CONTEXTS)
        fputs("\"context\": \"other\", ", out);
    else
        fprintf(out, "\"context\": %" PRIu64 ", ", context);
}

/* Ends an object, whose last member is `key` with the deltas. */
static void print_sum(const char *key, const struct oa_tally *tally, const struct oa_sum *sum,
                      FILE *out)
{
    const struct oa_layout *layout = &tally->recording->layout;
    print_time("time_ns", tally, sum->deltas[OA_TIMESTAMP], out);
    double percent;
    if (oa_busy_percent(tally, sum, &percent))
        fprintf(out, "\"gpu_busy_percent\": %.6f, ", percent);
    else
        fputs("\"gpu_busy_percent\": null, ", out);
    fprintf(out, "\"%s\": {", key);
    for (int i = 0; i < layout->value_count; i++)
        fprintf(out, "%s\"%s\": %" PRIu64, i ? ", " : "", layout->values[i].name, sum->deltas[i]);
    fputs("}}", out);
}

static void begin(const struct oa_tally *tally, FILE *out)
{
    const struct oa_recording *recording = tally->recording;
    fprintf(out,
            "{\"version\": 1, \"pci_id\": %u, \"format\": \"%s\", \"format_id\": %u, "
            "\"timestamp_hz\": %" PRIu64 ",\n \"metric_set\": ",
            recording->pci_id, recording->layout.name, recording->format_id,
            FIPS_MIN(recording->timestamp_hz, (uint64_t)INT64_MAX));
    print_string(recording->metric_set, out);
    fputs(", \"metric_set_uuid\": ", out);
    print_string(recording->metric_set_uuid, out);
    if (tally->with_pairs)
        fputs(",\n \"pairs\": [", out);
}

static void print_pair(const struct oa_tally *tally, const struct oa_pair *pair, FILE *out)
{
    fprintf(out, "%s\n  {\"report\": %" PRIu64 ", ", tally->total.pairs > 1 ? "," : "",
            pair->report);
    print_time("start_ns", tally, pair->start_ticks, out);
    fprintf(out, "\"reports_lost\": %s, ", pair->reports_lost ? "true" : "false");
    print_context(pair->sum.context, out);
    print_sum("deltas", tally, &pair->sum, out);
}

static void end(const struct oa_tally *tally, FILE *out)
{
    fprintf(out, "%s,\n \"contexts\": [", tally->with_pairs ? "]" : "");
    for (size_t i = 0; i < tally->context_count; i++) {
        const struct oa_sum *sum = tally->contexts[i];
        fputs(i ? ",\n  {" : "\n  {", out);
        print_context(sum->context, out);
        fprintf(out, "\"pair_count\": %" PRIu64 ", ", sum->pairs);
        print_sum("totals", tally, sum, out);
    }
    fputs("],\n \"notes\": [", out);
    for (size_t i = 0; i < tally->note_count; i++) {
        fputs(i ? ", " : "", out);
        print_string(tally->notes[i], out);
    }
    fputs("],\n \"error\": ", out);
    if (tally->recording->error)
        print_string(tally->recording->error, out);
    else
        fputs("null", out);
    fprintf(out,
            ",\n \"report_count\": %" PRIu64 ", \"pair_count\": %" PRIu64
            ", \"report_lost_count\": %" PRIu64 ", \"buffer_lost_count\": %" PRIu64 ",\n ",
            tally->reports, tally->total.pairs, tally->reports_lost, tally->buffers_lost);
    if (tally->total.pairs)
        print_sum("totals", tally, &tally->total, out);
    else
        fputs("\"time_ns\": null, \"gpu_busy_percent\": null, \"totals\": null}", out);
    fputc('\n', out);
}

const struct oa_printer oa_json = {begin, print_pair, end};
