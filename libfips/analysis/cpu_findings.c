#include "analysis/cpu_findings.h"

#include <math.h>

#include "analysis/cpu_lines.h"
#include "analysis/functions.h"
#include "analysis/prose.h"

enum {
    MOST_NAMED = 3,
    NAME_COLUMNS = 56,
    LEAST_SAMPLES = 5,
    /* Fewer waits are those of any frame that has to wait for the GPU or the display somewhere. */
    LEAST_STALLS = 4,
    /* A draw takes a driver 1 to 5 us, in which a slow GPU sets up far more triangles than this. */
    LEAST_SMALL_DRAWS = 200,
    MOST_SMALL_PRIMITIVES = 32
};

/* Of the time that is being explained, for a function to be named. */
static const double least_named_share = 0.1;
/* Of the frame, for a finding; and of the draws, for a state change to be between them. */
static const double least_share = 0.1, least_changes_per_draw = 0.25;
static const double least_redundant_percent = 50;

void fips_name_functions(const struct fips_summary *summary,
                         const struct fips_listed_thread *thread, double ms, struct fips_text *text)
{
    const struct fips_cpu_line *all = summary->functions.all, *named[MOST_NAMED];
    size_t count = 0;
    for (size_t i = 0; thread && i < summary->functions.count; i++) {
        const struct fips_cpu_line *line = &all[i];
        if (line->catalog != thread->catalog || line->thread != thread->id ||
            line->programs_ms < least_named_share * ms ||
            line->programs_ms * all->samples < LEAST_SAMPLES * all->cpu_ms)
            continue;
        size_t at = count;
        for (; at > 0 && named[at - 1]->programs_ms < line->programs_ms; at--)
            if (at < MOST_NAMED)
                named[at] = named[at - 1];
        if (at < MOST_NAMED)
            named[at] = line;
        count = FIPS_MIN(count + 1, MOST_NAMED);
    }
    for (size_t i = 0; i < count; i++) {
        fips_prose_figure(text, i ? ", " : ": ", FIPS_MIN(named[i]->programs_ms, ms), " ms in ");
        fips_function_title(named[i]->catalog, named[i]->function, text, NAME_COLUMNS);
    }
}

void fips_name_region(const struct fips_summary *summary, const struct fips_listed_thread *thread,
                      double ms, struct fips_text *text)
{
    const double least_part = 0.25, most_part = 1.1, leading_share = 0.7;
    const struct fips_cpu_line *found = NULL;
    /* They come largest first, so a region comes before those inside it. */
    for (size_t i = 0; thread && i < summary->regions.count; i++) {
        const struct fips_cpu_line *line = &summary->regions.all[i];
        if (line->catalog != thread->catalog || line->thread != thread->id)
            continue;
        if (found ? line->catalog->names[line->group].parent == found->group &&
                        line->cpu_ms >= leading_share * found->cpu_ms
                  : line->cpu_ms >= least_part * ms && line->cpu_ms <= most_part * ms)
            found = line;
    }
    if (!found)
        return;
    fips_text_add(text, " Region ");
    fips_text_abridged(text, found->name, NAME_COLUMNS);
    fips_text_add(text, " (");
    fips_text_abridged(
        text, fips_catalog_string(found->catalog, found->catalog->names[found->group].detail),
        NAME_COLUMNS);
    fips_prose_figure(text, ") takes ", found->cpu_ms, " ms.");
}

static void add_count(struct fips_text *text, double count)
{
    fips_text_decimal(text, count, count < 0.95, 0);
}

void fips_name_calls(const struct fips_summary *summary, double ms, struct fips_text *text)
{
    for (size_t i = 0, named = 0; i < summary->calls.count && named < MOST_NAMED; i++) {
        const struct fips_cpu_line *line = &summary->calls.all[i];
        if (line->cpu_ms < least_named_share * ms || line->op == FIPS_OP_COMPILE)
            continue;
        fips_prose_figure(text, named++ ? ", " : ": ", FIPS_MIN(line->cpu_ms, ms), " ms in ");
        fips_text_abridged(text, line->name, NAME_COLUMNS);
        if (line->calls < 1.5)
            continue;
        fips_text_add(text, " (");
        add_count(text, line->calls);
        fips_text_add(text, " calls");
        if (line->redundant_percent >= least_redundant_percent)
            fips_text_format(text, ", %d%% redundant",
                             fips_prose_percent(line->redundant_percent / 100));
        fips_text_add(text, ")");
    }
}

static bool works_on_data(enum fips_op op)
{
    return op == FIPS_OP_BUFFER_DATA || op == FIPS_OP_MAP_BUFFER || op == FIPS_OP_TEX_IMAGE ||
           (op < FIPS_OP_COUNT && fips_op_traits[op] & FIPS_READS_BACK);
}

/* A draw waits only for a full queue, and a swap for the display. A call with no op that waits does
 * so for the thread to which the driver hands its calls. */
double fips_find_stall(const struct fips_summary *summary, const struct fips_loads *loads,
                       struct fips_text *text)
{
    const struct fips_cpu_line *worst = NULL;
    for (size_t i = 0; i < summary->calls.count; i++) {
        const struct fips_cpu_line *line = &summary->calls.all[i];
        bool may_stall =
            works_on_data(line->op) || line->op == FIPS_OP_SYNC || line->op == FIPS_OP_COUNT;
        bool is_stall = line->waits >= LEAST_STALLS ||
                        (summary->reason == FIPS_REASON_TURNS && works_on_data(line->op));
        if (may_stall && is_stall && (!worst || line->wait_ms > worst->wait_ms))
            worst = line;
    }
    double ms =
        worst ? FIPS_MIN(worst->wait_ms,
                         summary->account_ms[FIPS_PART_GPU_WAIT] +
                             (summary->is_threaded ? summary->account_ms[FIPS_PART_DRIVER] : 0))
              : 0;
    if (!worst || ms < least_share * loads->frame)
        return 0;
    fips_text_abridged(text, worst->name, NAME_COLUMNS);
    fips_text_format(text, " waits for the %s ",
                     worst->op == FIPS_OP_COUNT && summary->is_threaded ? "driver's thread"
                                                                        : "GPU");
    if (fabs(worst->waits - 1) < 0.5) {
        fips_text_add(text, "once");
    } else {
        add_count(text, worst->waits);
        fips_text_add(text, " times");
    }
    fips_text_add(text, worst->object ? " a frame, on " : " a frame");
    fips_cpu_line_object(worst, text);
    fips_prose_figure(text, ": ", ms, " ms");
    fips_text_format(text, ", %d%% of the frame.", fips_prose_percent(ms / summary->frame_ms.mean));
    return ms;
}

bool fips_draws_are_small(double draws, double primitives)
{
    return draws >= LEAST_SMALL_DRAWS && primitives > 0 &&
           primitives <= MOST_SMALL_PRIMITIVES * draws;
}

/* Lists the frequent calls that are known to change state, or else those of which that is not
 * known. Returns how many. */
static size_t list_changes(const struct fips_summary *summary, double draws, bool are_known,
                           struct fips_text *text)
{
    const char *names[MOST_NAMED];
    size_t count = 0;
    for (size_t i = 0; i < summary->calls.count && count < MOST_NAMED; i++) {
        const struct fips_cpu_line *line = &summary->calls.all[i];
        double changes = line->calls * (are_known ? 1 - line->redundant_percent / 100 : 1);
        if (line->op != FIPS_OP_SHADER && !isnan(line->redundant_percent) == are_known &&
            changes >= least_changes_per_draw * draws)
            names[count++] = line->name;
    }
    for (size_t i = 0; i < count; i++) {
        fips_text_add(text, !i ? " " : i + 1 < count ? ", " : " and ");
        fips_text_abridged(text, names[i], NAME_COLUMNS);
    }
    return count;
}

static void name_changes(const struct fips_summary *summary, double draws, struct fips_text *text)
{
    size_t known = list_changes(summary, draws, true, text),
           unknown = known ? 0 : list_changes(summary, draws, false, text);
    if (known)
        fips_text_add(text, known > 1 ? " keep them apart." : " keeps them apart.");
    else if (unknown)
        fips_text_add(text, unknown > 1 ? " come between them." : " comes between them.");
    else if (summary->calls.count)
        fips_text_add(text, " Nothing changes between most.");
}

/* Their cost is that of the draw calls and of the calls that come about as often. A driver's thread
 * has most of it, if there is one. */
double fips_find_small_draws(const struct fips_summary *summary, const struct fips_loads *loads,
                             struct fips_text *text)
{
    const union fips_counters *counters = &summary->sums.counters;
    double draws = (double)counters->draw_calls / (double)FIPS_MAX(summary->sums.frames, 1),
           primitives = (double)(counters->triangles + counters->lines + counters->points) /
                        (double)FIPS_MAX(summary->sums.frames, 1),
           ms = summary->draws_cpu_ms;
    if (!fips_draws_are_small(draws, primitives) ||
        counters->draws_uncounted > counters->draw_calls / 10)
        return 0;
    for (size_t i = 0; i < summary->calls.count; i++) {
        const struct fips_cpu_line *line = &summary->calls.all[i];
        if (line->op != FIPS_OP_SHADER && line->calls >= least_changes_per_draw * draws &&
            line->calls <= draws / least_changes_per_draw)
            ms += line->cpu_ms;
    }
    ms = FIPS_MAX(FIPS_MIN(ms, summary->account_ms[FIPS_PART_DRIVER]),
                  loads->driver ? loads->driver->cpu_ms : 0);
    if (ms < least_share * loads->frame)
        return 0;
    add_count(text, draws);
    fips_text_add(text, " small draws of ");
    add_count(text, primitives / draws);
    fips_text_add(text, counters->triangles >= counters->lines + counters->points ? " triangle"
                                                                                  : " primitive");
    fips_prose_figure(text, primitives / draws < 1.5 ? " take " : "s take ", ms, " ms");
    fips_text_format(text, " in the driver, %d%% of the frame",
                     fips_prose_percent(ms / summary->frame_ms.mean));
    fips_prose_figure(text, ": ", 1e3 * ms / draws, " us each.");
    name_changes(summary, draws, text);
    return ms;
}
