#include "analysis/live_table.h"

#include <string.h>

#include "base/clock.h"
#include "base/map.h"

struct fips_table_style fips_table_style_for(const struct fips_settings *settings, bool whole_run,
                                             struct fips_terminal terminal)
{
    size_t lines = whole_run ? FIPS_FINAL_LINES : FIPS_LIVE_LINES;
    return (struct fips_table_style){.view.by = settings->by,
                                     .whole_run = whole_run,
                                     .terminal = terminal,
                                     .details = whole_run && settings->verbose,
                                     .max_lines = settings->verbose ? 0 : lines};
}

bool fips_live_table_add(struct fips_live_table *live, const struct fips_settings *settings,
                         const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    struct fips_totals *totals = &live->totals;
    if (frame->end == FIPS_END_EXIT)
        return false;
    fips_totals_add_latest(totals, catalog, frame);
    if (fips_frame_may_be_loading(frame))
        return false;
    if (settings->period)
        return totals->sums.frames >= settings->period;
    /* The first swap may be only a call away, and the table would say that there are none. */
    if (frame->number == 0 && frame->end < FIPS_END_SWAP)
        return false;
    return (double)totals->sums.duration_ns >= fips_interval_s(settings) * FIPS_SECOND;
}

static uint64_t key_of(const char *title, uint32_t hash)
{
    return fips_hash_word(fips_hash(FIPS_HASH_START, title, strlen(title)), hash);
}

static struct fips_table_gist gist_of(const struct fips_summary *summary)
{
    struct fips_table_gist gist = {.limit = summary->limit};
    const struct fips_cpu_lines *listed = fips_listed_cpu_lines(summary);
    bool lists_cpu_time = listed && listed->count;
    gist.count =
        FIPS_MIN(lists_cpu_time ? listed->count : summary->line_count, FIPS_COUNT(gist.shares));
    for (size_t i = 0; i < gist.count && lists_cpu_time; i++) {
        double share = listed->all[i].cpu_ms / FIPS_MAX(summary->frame_ms.mean, 1e-6);
        gist.shares[i] = (struct fips_share){key_of(listed->all[i].name, 0), share, share};
    }
    for (size_t i = 0; i < gist.count && !lists_cpu_time; i++) {
        const struct fips_line *line = &summary->lines[i];
        gist.shares[i] = (struct fips_share){key_of(line->title, line->name ? line->name->hash : 0),
                                             line->percent_low / 100, line->percent_high / 100};
    }
    return gist;
}

/* How much of the time surely went to rows that had less of it before. */
static double gained_share(const struct fips_table_gist *before, const struct fips_table_gist *now)
{
    double gained = 0;
    for (const struct fips_share *it = now->shares; it < now->shares + now->count; it++) {
        double most = 0;
        for (size_t i = 0; i < before->count; i++)
            most += before->shares[i].key == it->key ? before->shares[i].most : 0;
        gained += FIPS_MAX(it->least - most, 0);
    }
    return gained;
}

/* One odd second, as with a hitch, shows in the status line. A smaller change has to last. */
static bool has_changed(struct fips_live_table *live, const struct fips_table_gist *now)
{
    const double clear_share = 0.5, least_share = 0.15;
    enum {
        LASTING_INTERVALS = 3
    };
    double moved = FIPS_MAX(gained_share(&live->shown, now), gained_share(now, &live->shown));
    bool differs = moved >= least_share || (now->limit && now->limit != live->shown.limit);
    live->differing = differs ? live->differing + 1 : 0;
    return live->has_shown ? moved >= clear_share || live->differing >= LASTING_INTERVALS
                           : now->count;
}

void fips_live_table_print(struct fips_live_table *live, const struct fips_settings *settings,
                           const struct fips_catalog *catalog, struct fips_terminal terminal,
                           struct fips_text *out)
{
    struct fips_table_style style = fips_table_style_for(settings, false, terminal);
    struct fips_source source = {catalog, &live->totals};
    struct fips_summary summary = {0};
    bool is_due = settings->period || settings->interval_s > 0;
    out->columns = terminal.columns;
    if (!is_due && fips_summary_init(&summary, &source, 1, &style.view)) {
        struct fips_table_gist now = gist_of(&summary);
        /* Frame 0 alone is only start-up. */
        if ((is_due = summary.steady_frames && has_changed(live, &now))) {
            live->shown = now;
            live->has_shown = true;
            live->differing = 0;
        } else {
            fips_table_print_status(out, &summary);
        }
    }
    fips_summary_free(&summary);
    if (is_due && !fips_table_print(out, &source, &style))
        fips_text_clear(out);
    fips_totals_restart(&live->totals);
}
