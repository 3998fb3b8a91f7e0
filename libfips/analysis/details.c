#include "analysis/details.h"

#include <string.h>

#include "analysis/prose.h"

enum {
    BRIEF_HITCHES = 3
};

/* Appends a line, and breaks it after a semicolon if it is too wide. */
static void print_wrapped(struct fips_text *out, struct fips_text *line)
{
    char *joint = line->length > fips_text_columns(out) - 2 ? strrchr(line->bytes, ';') : NULL;
    if ((joint ? (size_t)(joint + 1 - line->bytes) : line->length) > fips_text_columns(out) - 2) {
        fips_prose_wrap(out, 2, line);
        return;
    }
    if (joint)
        joint[1] = '\0';
    fips_text_add(out, "  ");
    fips_text_printable(out, fips_text_string(line), fips_text_columns(out) - 2);
    fips_text_format(out, "\n%s%s%s", joint ? "    " : "", joint ? joint + 2 : "",
                     joint ? "\n" : "");
    fips_text_clear(line);
}

/* Largest first, without the parts that round to nothing or do not fit. */
static void print_account(struct fips_text *out, const struct fips_summary *summary)
{
    static const char *const titles[] = {"program",  "sleep",        "driver",
                                         "GPU wait", "display wait", "fips"};
    const double *ms = summary->account_ms;
    const char *joint = "  frame: ";
    size_t start = out->length;
    for (unsigned left = (1U << FIPS_PART_COUNT) - 1; summary->has_account && left; joint = ", ") {
        int largest = __builtin_ctz(left);
        for (int part = 0; part < FIPS_PART_COUNT; part++)
            largest = left >> part & 1 && ms[part] > ms[largest] ? part : largest;
        left &= ~(1U << largest);
        int percent =
            (int)FIPS_MIN(100 * ms[largest] / FIPS_MAX(summary->frame_ms.mean, 1e-9) + 0.5, 100);
        if (percent && out->length - start + strlen(titles[largest]) + strlen(",  10%") <=
                           fips_text_columns(out))
            fips_text_format(out, "%s%s %d%%", joint, titles[largest], percent);
    }
    fips_text_add(out, summary->has_account && summary->frame_ms.mean > 0 ? "\n" : "");
}

static void print_frame_times(struct fips_text *out, const struct fips_summary *summary)
{
    if (summary->frame_ms.worst_01_percent <= 0)
        return;
    fips_prose_figure(out, "  frame ms: p50 ", summary->frame_ms.p50, "");
    fips_prose_figure(out, ", p90 ", summary->frame_ms.p90, "");
    fips_prose_figure(out, ", p99 ", summary->frame_ms.p99, "");
    fips_prose_figure(out, ", max ", summary->frame_ms.max, "\n");
    fips_prose_figure(out, "  lows: 1% ", 1000 / summary->frame_ms.worst_1_percent, " fps");
    fips_prose_figure(out, ", 0.1% ", 1000 / summary->frame_ms.worst_01_percent, " fps");
    fips_text_add(out, " (over the slowest frames)\n");
}

static void print_counters(struct fips_text *out, const struct fips_frame_totals *sums)
{
    fips_text_format(out, "  %-32s%16s%16s\n", "API counters", "per frame", "total");
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++) {
        const char *word = fips_counter_words[i];
        int length = (int)strlen(word);
        bool is_time = strcmp(word + length - 3, "_ns") == 0;
        double total = (double)sums->counters.all[i] / (is_time ? 1e6 : 1);
        if (total <= 0)
            continue;
        fips_text_format(out, "    %.*s%-*s", length - 2 * is_time, word, 30 - length + 2 * is_time,
                         is_time ? "ms" : "");
        fips_text_decimal(out, total / (double)FIPS_MAX(sums->frames, 1), is_time ? 3 : 1, 16);
        fips_text_decimal(out, total, is_time ? 3 : 0, 16);
        fips_text_add(out, "\n");
    }
    if (sums->counters.draws_uncounted)
        fips_text_add(out, "  draws_uncounted (indirect, restart, lists, glBegin, patches) add no "
                           "primitives\n");
}

static void print_memory(struct fips_text *out, const struct fips_memory *memory)
{
    static const char *const titles[] = {"vertex and index buffers",
                                         "uniform buffers",
                                         "other buffers",
                                         "textures",
                                         "render targets",
                                         "total"};
    if (!memory->peak[FIPS_MEMORY_TOTAL])
        return;
    fips_text_format(out, "  %-32s%16s%16s\n", "Requested memory, KiB", "live", "peak");
    for (int i = 0; i < FIPS_MEMORY_CLASS_COUNT; i++) {
        if (!memory->peak[i])
            continue;
        fips_text_format(out, "    %-30s", titles[i]);
        fips_text_decimal(out, (double)memory->live[i] / 1024, 1, 16);
        fips_text_decimal(out, (double)memory->peak[i] / 1024, 1, 16);
        fips_text_add(out, "\n");
    }
}

void fips_details_print(struct fips_text *out, const struct fips_summary *summary, bool all)
{
    if (all) {
        print_account(out, summary);
        print_frame_times(out, summary);
    } else if (summary->sums.frames >= 100 && summary->frame_ms.worst_1_percent > 0) {
        fips_prose_figure(out, "  1% low ", 1000 / summary->frame_ms.worst_1_percent, " fps\n");
    }
    for (size_t i = 0; i < summary->hitch_count && (all || i < BRIEF_HITCHES); i++) {
        struct fips_text line = {0};
        fips_hitch_describe(&summary->hitches[i].worst, summary->hitches[i].catalog, &line);
        print_wrapped(out, &line);
        fips_text_free(&line);
    }
    if (all) {
        print_counters(out, &summary->sums);
        print_memory(out, &summary->sums.memory);
    }
}
