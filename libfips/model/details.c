#include "model/details.h"

#include <string.h>

enum {
    BRIEF_HITCHES = 3
};

static void print_figure(struct fips_text *out, const char *before, double value, const char *after)
{
    fips_text_add(out, before);
    fips_text_figure(out, value);
    fips_text_add(out, after);
}

static void print_verdict(struct fips_text *out, const struct fips_summary *summary)
{
    static const char *const verdicts[] = {
        "cannot tell what bounds the frame rate", "bound by the GPU",
        "bound by the CPU (or a frame limiter)", "bound by presentation (vsync)"};
    fips_text_format(out, "  %s", verdicts[summary->bound]);
    if (summary->sums.frames >= 100 && summary->frame_ms.worst_1_percent > 0)
        print_figure(out, "; 1% low ", 1000 / summary->frame_ms.worst_1_percent, " fps");
    fips_text_add(out, "\n");
}

static void print_frame_times(struct fips_text *out, const struct fips_summary *summary)
{
    if (summary->frame_ms.worst_01_percent <= 0)
        return;
    print_figure(out, "  frame ms: p50 ", summary->frame_ms.p50, "");
    print_figure(out, ", p90 ", summary->frame_ms.p90, "");
    print_figure(out, ", p99 ", summary->frame_ms.p99, "");
    print_figure(out, ", max ", summary->frame_ms.max, "\n");
    print_figure(out, "  lows: 1% ", 1000 / summary->frame_ms.worst_1_percent, " fps");
    print_figure(out, ", 0.1% ", 1000 / summary->frame_ms.worst_01_percent, " fps");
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
    print_verdict(out, summary);
    if (all)
        print_frame_times(out, summary);
    for (size_t i = 0; i < summary->hitch_count && (all || i < BRIEF_HITCHES); i++) {
        fips_text_add(out, "  ");
        fips_hitch_describe(&summary->hitches[i], out);
        fips_text_add(out, "\n");
    }
    if (all) {
        print_counters(out, &summary->sums);
        print_memory(out, &summary->sums.memory);
    }
}
