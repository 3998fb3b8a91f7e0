#include "analysis/verdict_words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/keys.h"
#include "analysis/pacing.h"
#include "analysis/prose.h"
#include "analysis/verdict.h"
#include "records/renderers.h"

enum {
    MOST_LOADS = 4
};
static const double least_load_share = 0.02;

static void add_thread(struct fips_text *text, const struct fips_listed_thread *thread)
{
    fips_thread_title(thread->catalog, thread->id, text);
}

/* A rate is whole, unless it is far from that. */
static void add_rate(struct fips_text *text, const char *before, double period_ms)
{
    double fps = 1000 / FIPS_MAX(period_ms, 1e-6), whole = (double)(uint64_t)(fps + 0.5);
    fips_text_add(text, before);
    if (fabs(fps - whole) < 0.01 * fps)
        fips_text_decimal(text, whole, 0, 0);
    else
        fips_text_figure(text, fps);
    fips_text_add(text, " fps");
}

/* The kind of call in which the render thread waited longest. Draws are clocked only at times, so
 * they have what the others leave. */
static const char *meeting_call(const struct fips_summary *summary, const struct fips_loads *loads)
{
    double frames_ns = 1e6 * (double)summary->steady_frames, most_ns = 0;
    double left_ns =
        (loads->parts[FIPS_PART_GPU_WAIT] + loads->parts[FIPS_PART_DISPLAY_WAIT]) * frames_ns;
    enum fips_op found = FIPS_OP_SHADER;
    for (enum fips_op op = FIPS_OP_SHADER + 1; op < FIPS_OP_COUNT; op++) {
        double ns = (double)summary->sums.wait_ns[op];
        left_ns -= ns;
        if (ns > most_ns) {
            most_ns = ns;
            found = op;
        }
    }
    return left_ns > most_ns || !found ? "the draw calls"
           : found == FIPS_OP_SYNC     ? "glFinish, or a wait for a fence or a query"
                                       : fips_op_titles[found];
}

static void describe_turns(const struct fips_summary *summary, struct fips_text *text)
{
    static const char *const titles[] = {"the program's code", "its sleep", "the driver", "the GPU",
                                         "the display server"};
    struct fips_loads loads = fips_loads_of(summary);
    const double *ms = loads.parts;
    int first = 0, second = 1;
    for (int part = 1; part < FIPS_PART_FIPS; part++) {
        second = ms[part] > ms[first] ? first : ms[part] > ms[second] ? part : second;
        first = ms[part] > ms[first] ? part : first;
    }
    size_t start = text->length;
    fips_text_add(text, titles[first]);
    if (!text->failed)
        text->bytes[start] = (char)(text->bytes[start] - 'a' + 'A');
    fips_prose_figure(text, " (", ms[first], " ms) and ");
    fips_text_add(text, titles[second]);
    fips_prose_figure(text, " (", ms[second], " ms) take turns");
    if (FIPS_MAX(first, second) >= FIPS_PART_GPU_WAIT) {
        const char *call = meeting_call(summary, &loads);
        fips_text_format(text, "; the wait is in %.*s", (int)strcspn(call, "("), call);
    }
    fips_text_add(text, ".");
}

static void describe_limit(const struct fips_summary *summary, struct fips_text *text)
{
    const struct fips_frame_totals *sums = &summary->sums;
    bool is_sleep = summary->limit == FIPS_LIMIT_SLEEP;
    switch (summary->reason) {
    case FIPS_REASON_NONE:
        fips_text_format(text, "Limit unknown: %s.", fips_missing_evidence(summary));
        break;
    case FIPS_REASON_BUSY:
        fips_text_add(text, summary->limit == FIPS_LIMIT_GPU ? "GPU-bound."
                            : summary->limit == FIPS_LIMIT_DRIVER
                                ? "Driver-bound, inside GL calls."
                                : "CPU-bound, in the program's own code.");
        break;
    case FIPS_REASON_THREAD:
        fips_text_add(text,
                      summary->limit == FIPS_LIMIT_DRIVER ? "Driver-bound, in " : "CPU-bound, in ");
        add_thread(text, &summary->limit_thread);
        if (summary->limit == FIPS_LIMIT_PROGRAM &&
            fips_loads_of(summary).workers > 1.5 * fips_thread_busy_ms(&summary->limit_thread))
            fips_text_add(text, " and others");
        fips_text_add(text, ", which the render thread waits for.");
        break;
    case FIPS_REASON_PACED: /* only beside a target, which it has the time to meet */
        add_rate(text, is_sleep ? "Its limiter holds it to " : "Vsync holds it to ",
                 summary->pacing.own_period_ms);
        fips_text_add(text, ".");
        break;
    case FIPS_REASON_EVENTS:
        fips_text_format(
            text, "Draws on demand, and waits for events %d%% of the time.",
            fips_prose_percent(((double)sums->idle_ns + (double)sums->account[FIPS_PART_SLEEP]) /
                               (double)(sums->duration_ns - sums->startup_ns - sums->stopped_ns)));
        fips_prose_figure(text, " A redraw takes ",
                          FIPS_MAX(summary->busy_ms,
                                   FIPS_MIN(fips_loads_of(summary).gpu, summary->frame_ms.mean)),
                          " ms.");
        break;
    case FIPS_REASON_WAITS:
        fips_prose_figure(text, is_sleep ? "Sleeps for " : "Waits in GL, with the GPU idle, for ",
                          summary->account_ms[is_sleep ? FIPS_PART_SLEEP : FIPS_PART_DISPLAY_WAIT],
                          " ms a frame, but keeps to no deadline.");
        break;
    case FIPS_REASON_TURNS:
        describe_turns(summary, text);
        break;
    case FIPS_REASON_SPINS:
        fips_text_add(text, "The limit is the GPU or the driver; --method serial would tell.");
        break;
    }
}

static void describe_deadline(const struct fips_summary *summary, struct fips_text *text)
{
    const struct fips_pacing *pacing = &summary->pacing;
    bool is_own_rate = fabs(pacing->own_period_ms / pacing->period_ms - 1) < 0.03;
    if (fips_misses_its_rate(summary)) {
        add_rate(text, "Misses ", pacing->period_ms);
        fips_text_format(text, " in %d%% of its frames", fips_prose_percent(pacing->missed_share));
        if (pacing->spare_ms < 0)
            fips_prose_figure(text, ", by ", -pacing->spare_ms, " ms");
    } else {
        add_rate(text, summary->reason == FIPS_REASON_PACED && is_own_rate ? "Holds " : "Meets ",
                 pacing->period_ms);
        if (summary->reason == FIPS_REASON_PACED && is_own_rate)
            fips_text_format(text, " (%s)", fips_pacing_words[pacing->kind]);
        fips_text_add(text, summary->sums.idle_gaps ? " while active" : "");
        if (pacing->spare_ms > 0)
            fips_prose_figure(text, summary->sums.idle_gaps ? ", with " : " with ",
                              pacing->spare_ms, " ms to spare");
        if (pacing->missed_frames)
            fips_text_format(text, ", but missed %" PRIu64 " frame%s", pacing->missed_frames,
                             pacing->missed_frames > 1 ? "s" : "");
    }
    fips_text_add(text, ".");
}

void fips_verdict_describe(const struct fips_summary *summary, struct fips_text *text)
{
    bool has_deadline = summary->pacing.period_ms > 0;
    if (has_deadline)
        describe_deadline(summary, text);
    if (summary->reason == FIPS_REASON_PACED && !fips_misses_its_rate(summary))
        return;
    fips_text_add(text, has_deadline ? " " : "");
    describe_limit(summary, text);
}

void fips_loads_describe(const struct fips_summary *summary, struct fips_text *text)
{
    if (!summary->reason)
        return;
    struct fips_loads loads = fips_loads_of(summary);
    const double *ms = loads.parts;
    struct load {
        const char *title;
        const struct fips_listed_thread *thread;
        double ms;
    } all[MOST_LOADS] = {
        {"GPU", NULL, summary->has_gpu ? FIPS_MIN(loads.gpu, summary->frame_ms.mean) : -1},
        {"render thread", NULL,
         loads.driver && loads.render ? loads.render->cpu_ms
                                      : ms[FIPS_PART_PROGRAM] + ms[FIPS_PART_DRIVER]}};
    size_t count = 2;
    /* Such a renderer's threads are its GPU. */
    bool is_software = fips_renderer_has(summary->renderer, FIPS_QUIRK_SOFTWARE);
    for (const struct fips_listed_thread *it = summary->threads;
         it < summary->threads + summary->thread_count; it++)
        if (it->role != FIPS_ROLE_RENDER_THREAD && it->cpu_ms >= least_load_share * loads.frame &&
            !(it->role == FIPS_ROLE_DRIVER_THREAD && is_software) && count < MOST_LOADS)
            all[count++] = (struct load){NULL, it, it->cpu_ms};
    fips_prose_figure(text, "Busy in each ", summary->frame_ms.mean, " ms");
    for (const char *joint = ": ";; joint = ", ") {
        struct load *largest = all;
        for (struct load *it = all; it < all + count; it++)
            largest = it->ms > largest->ms ? it : largest;
        if (largest->ms < 0)
            break;
        fips_text_format(text, "%s%s", joint, largest->title ? largest->title : "");
        if (largest->thread)
            add_thread(text, largest->thread);
        fips_prose_figure(text, " ", largest->ms, "");
        largest->ms = -1;
    }
    fips_text_add(text, ".");
}

void fips_left_out_describe(const struct fips_summary *summary, struct fips_text *text)
{
    const struct fips_frame_totals *sums = &summary->sums;
    if (sums->idle_ns)
        fips_prose_figure(text, "Left out: ", (double)sums->idle_ns / 1e9, " s idle");
    if (sums->stopped_ns)
        fips_prose_figure(text,
                          sums->idle_ns ? ", and " : "Left out: ", (double)sums->stopped_ns / 1e9,
                          " s stopped, as by Ctrl-Z");
    fips_text_add(text, sums->idle_ns || sums->stopped_ns ? "." : "");
}

void fips_verdict_abridge(const struct fips_summary *summary, struct fips_text *text)
{
    if (summary->reason == FIPS_REASON_PACED && !fips_misses_its_rate(summary))
        fips_text_format(text, "paced by %s",
                         summary->pacing.kind == FIPS_PACING_VSYNC ? "vsync" : "a limiter");
    else if (summary->reason == FIPS_REASON_EVENTS)
        fips_text_add(text, "draws on demand");
    else if (summary->reason == FIPS_REASON_TURNS)
        fips_text_add(text, "parts take turns");
    else
        fips_text_format(text, "limit: %s", fips_limit_words[summary->limit]);
}

void fips_hang_name_row(const struct fips_catalog *catalog, uint32_t row, struct fips_text *text)
{
    const struct fips_name *shader = &catalog->names[catalog->rows[row].shader];
    fips_row_title(catalog, &catalog->rows[row], text);
    if (*fips_shader_words(catalog, shader))
        fips_text_format(text, " \"%s\"", fips_shader_words(catalog, shader));
    else if (shader->hash)
        fips_text_format(text, " (%08" PRIx32 ")", shader->hash);
}

void fips_hang_describe(const struct fips_catalog *catalog, struct fips_text *text)
{
    const struct fips_hang *hang = &catalog->hang;
    fips_text_format(text, "It hung in frame %" PRIu64 ": %s had not returned after %" PRIu64 " s.",
                     hang->frame, fips_catalog_string(catalog, hang->call), hang->seconds);
    if (!hang->row)
        return;
    fips_text_add(text, " Its latest GPU work was ");
    fips_hang_name_row(catalog, hang->row, text);
    fips_text_add(text, ".");
}
