#include "analysis/findings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "analysis/prose.h"
#include "analysis/verdict.h"
#include "analysis/why.h"
#include "records/renderers.h"

enum {
    NAME_COLUMNS = 40,
    PROGRAM_COLUMNS = 34, /* leave room for the longest command on a line of the table */
    MANY_DRAWS = 4        /* a frame: the row is then likely to be several objects */
};

/* Shares of the frame, or of its GPU time, under which a finding is not worth a day's work. */
static const double least_row = 0.1, least_part = 0.25, least_stutter = 0.01;

struct search {
    struct fips_findings *findings;
    const struct fips_summary *summary;
    struct fips_text program;
    double frame_ms; /* without fips's own part */
};

struct next_step {
    const char *question, *command; /* the program's words follow */
};

static const struct next_step to_why = {"Why", "fips --why"},
                              to_why_of_draws = {"Why", "fips --by draw --why"},
                              to_baseline = {"Record it, to diff a fix", "fips -o old.jsonl"},
                              to_draws = {"Which", "fips --by draw"},
                              to_sites = {"Where", "fips --by site"},
                              to_every_frame = {"Time it all", "fips --sample 1"},
                              to_perf = {"Where", "perf record -g"},
                              to_strace = {"In what", "strace -wc"};

static void free_finding(struct fips_finding *finding)
{
    fips_text_free(&finding->text);
    fips_text_free(&finding->command);
}

/* Takes over `text`, and keeps the finding if it is among the largest. */
static void add(struct search *search, struct fips_text text, struct next_step step,
                double saving_ms)
{
    struct fips_findings *findings = search->findings;
    struct fips_finding finding = {.text = text, .question = step.question, .saving_ms = saving_ms};
    fips_text_format(&finding.command, "%s %s", step.command, fips_text_string(&search->program));
    for (size_t i = 0; i < findings->count; i++) {
        if (finding.saving_ms > findings->all[i].saving_ms) {
            struct fips_finding smaller = findings->all[i];
            findings->all[i] = finding;
            finding = smaller;
        }
    }
    if (findings->count < FIPS_MOST_FINDINGS)
        findings->all[findings->count++] = finding;
    else
        free_finding(&finding);
}

/* A label, or else the title with the words that tell it apart. */
static void name_line(const struct fips_line *line, struct fips_text *text)
{
    const struct fips_name *name = line->name ? line->name : line->catalog->names;
    const char *label = fips_catalog_string(line->catalog, name->label),
               *description = fips_catalog_string(line->catalog, name->description);
    struct fips_text words = {0};
    size_t length = strcspn(description, ",");
    if (length > NAME_COLUMNS - strlen("program 1000 ()"))
        length = strcspn(description, ", ");
    if (*description && (length != strlen(label) || strncmp(description, label, length) != 0))
        fips_text_format(&words, "%s (%.*s)", line->title + strcspn(line->title, " ") + 1,
                         (int)length, description);
    else if (*label && name->kind != FIPS_NAME_CALL)
        fips_text_add(&words, label);
    else
        fips_text_bytes(&words, line->title,
                        strcspn(line->title, name->kind == FIPS_NAME_DRAW ? ":" : ""));
    fips_text_abridged(text, fips_text_string(&words), NAME_COLUMNS);
    fips_text_free(&words);
}

static struct next_step step_for_line(const struct fips_summary *summary,
                                      const struct fips_line *line)
{
    if (summary->by != FIPS_BY_OP && summary->by != FIPS_BY_DRAW)
        return to_why;
    if (line->op != FIPS_OP_SHADER)
        return to_sites;
    /* Experiments cannot repeat display lists or glBegin. */
    const union fips_counters *counters = &summary->sums.counters;
    bool may_repeat = counters->draws_list + counters->draws_immediate < counters->draw_calls;
    if (summary->by == FIPS_BY_DRAW)
        return may_repeat ? to_why_of_draws : to_sites;
    return line->calls >= MANY_DRAWS || !may_repeat ? to_draws : to_why;
}

/* Only a shader's own work can be tried live. Other fixes are made in the program. */
static void add_explained(struct search *search, struct fips_text text,
                          const struct fips_explanation *explanation, double row_ms)
{
    const struct fips_catalog *catalog = explanation->catalog;
    double share = explanation->shares[explanation->stage];
    fips_text_format(&text, ", %d%% of it in %s.", fips_prose_percent(share),
                     fips_why_stage_phrases[explanation->stage]);
    const struct fips_name *shader =
        &catalog->names[fips_subject_shader(catalog, explanation->why->head.subject)];
    char trial[64];
    snprintf(trial, sizeof trial, "fips --try %08" PRIx32 "=new.frag", shader->hash);
    bool is_in_shader = explanation->stage >= FIPS_WHY_SHADING && shader->sources;
    add(search, text, is_in_shader ? (struct next_step){"Try a fix", trial} : to_baseline,
        share * row_ms);
}

static void find_in_rows(struct search *search, double most_ms)
{
    const struct fips_summary *summary = search->summary;
    for (size_t i = 0; i < summary->line_count && summary->gpu_ms > 0; i++) {
        const struct fips_line *line = &summary->lines[i];
        double share = line->self_gpu_ms / summary->gpu_ms;
        if (!line->has_gpu || share < least_row || line->percent_low < 100 * least_row / 2)
            continue;
        struct fips_text text = {0};
        name_line(line, &text);
        fips_text_format(&text, " has %s%d%%", line->few_frames ? "~" : "",
                         fips_prose_percent(share));
        struct fips_explanation explanation;
        bool was_tried = fips_why_explain(summary, line, &explanation);
        if (was_tried && explanation.has_stage) {
            add_explained(search, text, &explanation, share * most_ms);
            continue;
        }
        struct next_step step = step_for_line(summary, line);
        if (was_tried && explanation.why->head.refusal && step.command != to_draws.command)
            step = to_sites;
        if (strcmp(step.question, to_why.question) == 0 && line->catalog->results.last_why &&
            (summary->by == FIPS_BY_OP || summary->by == FIPS_BY_DRAW))
            step.question = "Why, in a longer run";
        if (step.command == to_draws.command && line->calls >= MANY_DRAWS)
            fips_text_format(&text, ", in %" PRIu64 " draws", (uint64_t)(line->calls + 0.5));
        fips_text_add(&text, ".");
        add(search, text, step, share * most_ms);
    }
    double share = summary->gpu_ms > 0 ? summary->unattributed_ms / summary->gpu_ms : 0;
    if (share >= least_part && summary->timed_calls < summary->gpu_calls / 2) {
        struct fips_text text = {0};
        fips_text_format(&text, "%d%% of the GPU time is in no row.", fips_prose_percent(share));
        add(search, text, to_every_frame, share * most_ms);
    }
}

static void find_in_time(struct search *search, double ms, const char *words, struct next_step step)
{
    struct fips_text text = {0};
    fips_text_format(&text, "%s takes %d%% of the frame.", words,
                     fips_prose_percent(ms / search->summary->frame_ms.mean));
    add(search, text, step, ms);
}

/* Only the limit can be saved on. But where the parts take turns, each of them can. */
static bool counts(const struct search *search, enum fips_account_part part, enum fips_limit limit)
{
    const struct fips_summary *summary = search->summary;
    bool is_large = summary->account_ms[part] >= least_part * search->frame_ms;
    bool is_cpu = limit == FIPS_LIMIT_PROGRAM || limit == FIPS_LIMIT_DRIVER;
    if (summary->limit == FIPS_LIMIT_PROGRAM || summary->limit == FIPS_LIMIT_DRIVER)
        return summary->limit == limit || (is_cpu && is_large);
    return summary->limit == limit || (is_large && fips_parts_take_turns(summary));
}

static struct next_step step_for_swap(const struct fips_summary *summary)
{
    if (!fips_may_be_vsync(summary))
        return to_strace;
    return (struct next_step){"Without vsync",
                              fips_renderer_has(summary->renderer, FIPS_QUIRK_NVIDIA_DRIVER)
                                  ? "__GL_SYNC_TO_VBLANK=0 fips"
                                  : "vblank_mode=0 fips"};
}

static void find_in_account(struct search *search)
{
    const struct fips_summary *summary = search->summary;
    /* Under the serial method, a row's time includes the driver's work in its calls. */
    bool has_rows = counts(search, FIPS_PART_GPU_WAIT, FIPS_LIMIT_GPU),
         rows_hold_driver = has_rows && summary->method == FIPS_METHOD_SERIAL &&
                            summary->gpu_ms >= summary->account_ms[FIPS_PART_GPU_WAIT] +
                                                   summary->account_ms[FIPS_PART_DRIVER] / 2;
    if (has_rows)
        find_in_rows(search, summary->limit == FIPS_LIMIT_GPU || rows_hold_driver
                                 ? FIPS_MIN(summary->gpu_ms, search->frame_ms)
                                 : summary->account_ms[FIPS_PART_GPU_WAIT]);
    if (summary->limit == FIPS_LIMIT_DRIVER && fips_driver_thread_is_limit(summary)) {
        find_in_time(search, summary->driver_thread_ms, "the driver's own thread", to_perf);
        return;
    }
    if (counts(search, FIPS_PART_PROGRAM, FIPS_LIMIT_PROGRAM))
        find_in_time(search, summary->account_ms[FIPS_PART_PROGRAM], "the program's own code",
                     to_perf);
    if (!rows_hold_driver && counts(search, FIPS_PART_DRIVER, FIPS_LIMIT_DRIVER))
        find_in_time(search, summary->account_ms[FIPS_PART_DRIVER], "work inside GL calls",
                     summary->by == FIPS_BY_SITE ? to_perf : to_sites);
    if (counts(search, FIPS_PART_SLEEP, FIPS_LIMIT_SLEEP))
        find_in_time(search, summary->account_ms[FIPS_PART_SLEEP], "sleep outside GL", to_strace);
    if (counts(search, FIPS_PART_DISPLAY_WAIT, FIPS_LIMIT_DISPLAY))
        find_in_time(search, summary->account_ms[FIPS_PART_DISPLAY_WAIT], "waiting for the display",
                     step_for_swap(summary));
}

/* No command for a hitch that the machine or the display made: the program cannot mend it. */
static struct next_step step_for_hitch(const struct fips_summary *summary,
                                       const struct fips_hitch *hitch)
{
    switch (hitch->use) {
    case FIPS_USE_PROGRAM:
        return to_perf;
    case FIPS_USE_SLEEP:
        return to_strace;
    case FIPS_USE_GPU:
        if (!hitch->culprit)
            return to_every_frame;
        return summary->by == FIPS_BY_SITE ? to_draws : to_sites;
    case FIPS_USE_PREEMPTED:
    case FIPS_USE_GPU_WAIT:
    case FIPS_USE_DISPLAY_WAIT:
        return (struct next_step){0};
    default:
        return summary->by == FIPS_BY_SITE ? to_perf : to_sites;
    }
}

/* The kind of hitch that takes most time, among those that recur and at least double a frame. */
static void find_in_hitches(struct search *search)
{
    const struct fips_summary *summary = search->summary;
    const struct fips_listed_hitch *worst = NULL;
    double worst_ms = least_stutter * search->frame_ms;
    for (size_t i = 0; i < summary->hitch_count; i++) {
        const struct fips_hitch *hitch = &summary->hitches[i].worst;
        double ms = hitch->excess_ns / 1e6 * (double)hitch->repeats /
                    (double)FIPS_MAX(summary->steady_frames, 1);
        if (hitch->repeats > 2 && hitch->excess_ns / 1e6 > summary->frame_ms.p50 &&
            step_for_hitch(summary, hitch).command && ms > worst_ms) {
            worst = &summary->hitches[i];
            worst_ms = ms;
        }
    }
    if (!worst)
        return;
    struct fips_text text = {0};
    fips_text_format(&text, "%" PRIu64 " hitches: ", worst->worst.repeats);
    fips_hitch_describe_growth(&worst->worst, worst->catalog, &text);
    fips_text_add(&text, ".");
    add(search, text, step_for_hitch(summary, &worst->worst), worst_ms);
}

/* Without "--", fips would take such a program for an option or for a command of its own. */
static bool needs_separator(const char *program)
{
    static const char *const commands[] = {"counters", "ctl", "diff",   "doctor",
                                           "help",     "oa",  "report", "top"};
    for (size_t i = 0; i < FIPS_COUNT(commands); i++)
        if (strcmp(program, commands[i]) == 0)
            return true;
    return *program == '-';
}

static void add_program(struct fips_text *text, const char *program)
{
    fips_text_add(text, needs_separator(program) ? "-- " : "");
    fips_text_shell_word(text, program);
}

/* Widths are those before quoting, so that an odd character does not cost the arguments. */
void fips_findings_quote_command(struct fips_text *text, char *const *argv)
{
    size_t columns = strlen(*argv);
    for (char *const *word = argv + 1; *word; word++)
        columns += 1 + strlen(*word);
    bool is_whole = columns <= PROGRAM_COLUMNS;
    if (!is_whole && strlen(*argv) + strlen(" ...") > PROGRAM_COLUMNS)
        return;
    add_program(text, *argv);
    for (char *const *word = argv + 1; is_whole && *word; word++) {
        fips_text_add(text, " ");
        fips_text_shell_word(text, *word);
    }
    fips_text_add(text, is_whole ? "" : " ...");
}

static void name_program(struct search *search, const char *program)
{
    if (program && *program) {
        fips_text_add(&search->program, program);
        return;
    }
    const struct fips_catalog *catalog =
        search->summary->line_count ? search->summary->lines->catalog : NULL;
    add_program(&search->program, catalog && catalog->command
                                      ? fips_catalog_string(catalog, catalog->command)
                                      : "PROGRAM");
    fips_text_add(&search->program, " ...");
}

static void lead_with_limit(struct fips_finding *first, enum fips_limit limit)
{
    static const char *const leads[] = {
        [FIPS_LIMIT_UNKNOWN] = "No single limit", [FIPS_LIMIT_GPU] = "GPU-bound",
        [FIPS_LIMIT_PROGRAM] = "CPU-bound",       [FIPS_LIMIT_DRIVER] = "Driver-bound",
        [FIPS_LIMIT_SLEEP] = "Held back",         [FIPS_LIMIT_DISPLAY] = "Display-bound"};
    struct fips_text text = {0};
    fips_text_format(&text, "%s: %s", leads[limit], fips_text_string(&first->text));
    fips_text_free(&first->text);
    first->text = text;
}

void fips_findings_init(struct fips_findings *findings, const struct fips_summary *summary,
                        const char *program)
{
    *findings = (struct fips_findings){0};
    if (summary->limit == FIPS_LIMIT_UNKNOWN && !fips_parts_take_turns(summary))
        return;
    struct search search = {findings, summary,
                            .frame_ms =
                                summary->frame_ms.mean - summary->account_ms[FIPS_PART_FIPS]};
    name_program(&search, program);
    find_in_account(&search);
    if (findings->count)
        lead_with_limit(findings->all, summary->limit);
    find_in_hitches(&search);
    fips_text_free(&search.program);
}

void fips_findings_free(struct fips_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free_finding(&findings->all[i]);
}
