/* Turns a recording into deltas: for each pair of reports, for each context and in total. */
#pragma once

#include "base/map.h"
#include "oa/recording.h"

enum {
    OA_CONTEXTS_MOST = 16384,
    OA_NOTES_MOST = 8,
};

struct oa_sum {
    uint64_t context, pairs;
    uint64_t deltas[OA_VALUES_MOST]; /* in the order of the layout's values */
};

struct oa_pair {
    uint64_t report;      /* the number of its first report, from 0 */
    uint64_t start_ticks; /* since the recording's first report */
    bool reports_lost;    /* a report-lost record lies between the two */
    struct oa_sum sum;
};

struct oa_tally {
    struct oa_recording *recording;
    bool has_time, with_pairs;
    uint64_t reports, reports_lost, buffers_lost, long_pairs;
    struct oa_sum total;
    struct fips_map by_context;

    /* These are filled when the recording has ended. */
    struct oa_sum **contexts; /* longest first */
    size_t context_count;
    char *notes[OA_NOTES_MOST];
    size_t note_count;
};

/* An output format. */
struct oa_printer {
    void (*begin)(const struct oa_tally *tally, FILE *out);
    void (*pair)(const struct oa_tally *tally, const struct oa_pair *pair, FILE *out);
    void (*end)(const struct oa_tally *tally, FILE *out);
};

extern const struct oa_printer oa_text, oa_csv, oa_json;

/* Prints the rest of an open recording. One that ends in an error still gives whole output, of
 * what came before; the error is left in the recording. */
void oa_decode(struct oa_recording *recording, const struct oa_printer *printer, bool with_pairs,
               FILE *out);

/* 0 unless has_time. */
uint64_t oa_nanoseconds(const struct oa_tally *tally, uint64_t ticks);

/* False if the metric set has no such figure, or the clock stood still. */
bool oa_busy_percent(const struct oa_tally *tally, const struct oa_sum *sum, double *percent);
