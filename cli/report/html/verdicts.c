#include "report/html/verdicts.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/verdict_words.h"
#include "cli.h"

enum {
    STEPS =
        8 /* a judged range's ends are multiples of a step, and it is under twice this many long */
};

struct judged_bin {
    struct fips_row_sums work;
    struct fips_frame_totals sums;
    struct fips_thread_totals threads[FIPS_MAX_THREADS];
    struct fips_frame_times times;
};

void verdicts_add_bin(struct verdicts *verdicts, const struct fips_totals *totals,
                      struct fips_row_sums work)
{
    struct judged_bin *bin = must(fips_pages_create(sizeof *bin));
    bin->work = work;
    bin->sums = totals->sums;
    memcpy(bin->threads, totals->segments->threads, sizeof bin->threads);
    fips_frame_times_merge(&bin->times, &totals->segments->times);
    verdicts->bins = must(realloc(verdicts->bins, (verdicts->count + 1) * sizeof(void *)));
    verdicts->bins[verdicts->count++] = bin;
}

static void extend(struct fips_totals *totals, struct fips_row_sums *work,
                   const struct judged_bin *bin)
{
    struct fips_segment *segment = totals->segments;
    fips_frame_totals_add(&totals->sums, &bin->sums);
    fips_frame_times_merge(&segment->times, &bin->times);
    for (size_t id = 0; id < FIPS_MAX_THREADS; id++)
        fips_thread_totals_add(&segment->threads[id], bin->threads[id]);
    work->gpu_ns += bin->work.gpu_ns;
    work->first_use_ns += bin->work.first_use_ns;
    work->draws_cpu_ns += bin->work.draws_cpu_ns;
    work->split.program_ns += bin->work.split.program_ns;
    work->split.driver_ns += bin->work.split.driver_ns;
    work->split.samples += bin->work.split.samples;
}

/* `indices` maps each verdict's text to its place in `all`. */
static json_t *judge(const struct fips_source *source, const struct fips_row_sums *work,
                     json_t *all, json_t *indices)
{
    struct fips_summary summary;
    struct fips_text text = {0};
    fips_summary_init_verdict(&summary, source, work);
    fips_verdict_describe(&summary, &text);
    json_t *index = json_object_get(indices, fips_text_string(&text));
    if (!index) {
        index = json_integer((json_int_t)json_array_size(all));
        json_object_set_new(indices, fips_text_string(&text), index);
        json_array_append_new(
            all, json_pack("[s f]", fips_text_string(&text), summary.pacing.period_ms));
    }
    fips_text_free(&text);
    return index;
}

json_t *verdicts_describe(struct verdicts *verdicts, const struct fips_catalog *catalog)
{
    struct fips_totals *totals = must(fips_pages_create(sizeof *totals));
    json_t *all = json_array(), *indices = json_object(), *ranges = json_array();
    for (size_t first = 0; first < verdicts->count; first++) {
        struct fips_row_sums work = {0};
        totals->used_segments = 1;
        for (size_t end = first + 1, step = 1; end <= verdicts->count && first % step == 0; end++) {
            extend(totals, &work, verdicts->bins[end - 1]);
            if (end % step == 0 || end == verdicts->count) {
                json_array_append_new(ranges, json_integer((json_int_t)first));
                json_array_append_new(ranges, json_integer((json_int_t)end - 1));
                json_array_append(
                    ranges, judge(&(struct fips_source){catalog, totals}, &work, all, indices));
            }
            step *= end - first == step * 2 * STEPS ? 2 : 1;
        }
        fips_totals_clear(totals);
        fips_pages_destroy(verdicts->bins[first], sizeof **verdicts->bins);
    }
    free(verdicts->bins);
    fips_pages_destroy(totals, sizeof *totals);
    json_decref(indices);
    return json_pack("{so so}", "all", all, "ranges", ranges);
}
