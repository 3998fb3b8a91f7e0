#include "analysis/findings.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/cpu_findings.h"
#include "analysis/pass_findings.h"
#include "analysis/prose.h"
#include "analysis/verdict.h"
#include "analysis/why.h"

enum {
    NAME_COLUMNS = 60,
    MANY_DRAWS = 4 /* a frame: the row is then likely to be several objects */
};

/* Shares of the frame, or of its GPU time, under which a finding is not worth a day's work. */
static const double least_row = 0.1, least_part = 0.25, least_stutter = 0.01;

struct search {
    struct fips_findings *findings;
    const struct fips_summary *summary;
    const struct fips_command_words *words;
    const struct fips_line *line; /* that is being looked at, or NULL */
    struct fips_loads loads;
    double frame_ms;           /* without fips's own part */
    double stall_ms, draws_ms; /* that findings have put down to one call, and to small draws */
};

static const struct fips_actions to_comparison,
    to_passes = {{FIPS_VIEW_PASSES}}, to_sites = {{FIPS_VIEW_SITES}},
    to_callers = {{FIPS_VIEW_SITES, FIPS_VIEW_FUNCTIONS}}, to_every_frame = {{FIPS_TIME_ALL}},
    to_functions = {{FIPS_VIEW_FUNCTIONS}}, to_calls = {{FIPS_VIEW_CALLS, FIPS_VIEW_SITES}};

static void free_finding(struct fips_finding *finding)
{
    fips_text_free(&finding->text);
    fips_advice_free(&finding->advice);
}

/* Takes over `text`, and keeps the finding if it is among the largest. */
static void add(struct search *search, struct fips_text text, struct fips_actions actions,
                double saving_ms)
{
    struct fips_findings *findings = search->findings;
    struct fips_finding finding = {text, fips_advise(search->summary, search->words, actions),
                                   saving_ms, search->line};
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

void fips_line_name(const struct fips_line *line, struct fips_text *text)
{
    const struct fips_name *name = line->name ? line->name : line->catalog->names;
    const char *label = fips_catalog_string(line->catalog, name->label),
               *description = fips_catalog_string(line->catalog, name->description);
    struct fips_text words = {0};
    size_t length = strcspn(description, ",");
    if (*description && (length != strlen(label) || strncmp(description, label, length) != 0))
        fips_text_format(&words, "%s (%.*s)", line->title + strcspn(line->title, " ") + 1,
                         (int)length, description);
    else if (line->name && name->kind == FIPS_NAME_PROGRAM && !name->number && !*label)
        fips_text_add(&words, "Fixed function");
    else if (*label && name->kind != FIPS_NAME_CALL)
        fips_text_add(&words, label);
    else
        fips_text_bytes(&words, line->title,
                        strcspn(line->title, name->kind == FIPS_NAME_DRAW ? ":" : ""));
    const struct fips_name *shader = name->kind == FIPS_NAME_DRAW && !*label
                                         ? &line->catalog->names[name->parent]
                                         : line->main_shader;
    if (shader && *fips_shader_words(line->catalog, shader))
        fips_text_format(&words, " (%.*s)", (int)fips_shader_brief_length(line->catalog, shader),
                         fips_shader_words(line->catalog, shader));
    fips_prose_name(text, fips_text_string(&words), NAME_COLUMNS, *description);
    fips_text_free(&words);
}

static struct fips_actions actions_for_line(const struct fips_summary *summary,
                                            const struct fips_line *line, bool was_tried)
{
    /* Experiments cannot repeat display lists or glBegin. */
    const union fips_counters *counters = &summary->sums.counters;
    bool may_repeat =
        !was_tried && (line->is_compute ||
                       counters->draws_list + counters->draws_immediate < counters->draw_calls);
    if (line->op != FIPS_OP_SHADER && summary->by != FIPS_BY_PASS && summary->by != FIPS_BY_GROUP)
        return to_sites;
    if (summary->by != FIPS_BY_OP && summary->by != FIPS_BY_DRAW)
        return may_repeat ? (struct fips_actions){{FIPS_ASK_WHY, FIPS_VIEW_SHADERS}} : to_sites;
    enum fips_action next = may_repeat ? FIPS_ASK_WHY : FIPS_VIEW_SITES;
    return line->calls >= MANY_DRAWS ? (struct fips_actions){{FIPS_VIEW_DRAWS, next}}
                                     : (struct fips_actions){{next}};
}

/* Only a shader's own work can be tried live. Other fixes are made in the program. */
static void add_explained(struct search *search, struct fips_text text,
                          const struct fips_explanation *explanation, double row_ms)
{
    const struct fips_catalog *catalog = explanation->catalog;
    double share = explanation->shares[explanation->stage];
    fips_text_format(&text, ", %d%% of it in %s.", fips_prose_percent(share),
                     fips_why_phrase(explanation, explanation->stage));
    const struct fips_name *shader =
        &catalog->names[fips_subject_shader(catalog, explanation->why->head.subject)];
    struct fips_actions trial = {{FIPS_TRY_EDIT}, shader->hash, explanation->why->facts.is_compute};
    bool is_in_shader =
        explanation->stage >= FIPS_WHY_SHADING && shader->sources && !explanation->why->is_binary;
    add(search, text, is_in_shader ? trial : to_comparison, share * row_ms);
}

static void find_in_rows(struct search *search, double most_ms, double least_ms)
{
    const struct fips_summary *summary = search->summary;
    for (size_t i = 0; i < summary->line_count && summary->gpu_ms > 0; i++) {
        const struct fips_line *line = &summary->lines[i];
        double share = line->self_gpu_ms / summary->gpu_ms;
        if (!line->has_gpu || share < least_row || share * most_ms < least_ms ||
            line->percent_low < 100 * least_row / 2)
            continue;
        /* On a software renderer, a row's time includes that in its calls. */
        if (search->draws_ms > line->self_gpu_ms / 2 && line->calls > summary->gpu_calls / 2)
            continue;
        struct fips_text text = {0};
        search->line = line;
        fips_line_name(line, &text);
        fips_prose_figure(&text, " takes ", line->self_gpu_ms, " ms");
        fips_text_format(&text, ", %s%d%% of the GPU time", line->few_frames ? "~" : "",
                         fips_prose_percent(share));
        struct fips_explanation explanation;
        bool was_tried = fips_why_explain(summary, line, &explanation);
        if (was_tried && explanation.has_stage) {
            add_explained(search, text, &explanation, share * most_ms);
            continue;
        }
        if (summary->by == FIPS_BY_OP && line->op == FIPS_OP_SHADER && line->calls >= MANY_DRAWS)
            fips_text_format(&text, ", in %" PRIu64 " %s", (uint64_t)(line->calls + 0.5),
                             fips_calls_word(line->is_compute));
        fips_text_add(&text, ".");
        add(search, text, actions_for_line(summary, line, was_tried), share * most_ms);
    }
    search->line = NULL;
    double share = summary->gpu_ms > 0 ? summary->unattributed_ms / summary->gpu_ms : 0;
    if (share >= least_part && summary->timed_calls < summary->gpu_calls / 2 &&
        search->stall_ms < share * most_ms / 2) {
        struct fips_text text = {0};
        fips_text_format(&text, "%d%% of the GPU time is in no row.", fips_prose_percent(share));
        add(search, text, to_every_frame, share * most_ms);
    }
}

/* A pass that is wasted costs nothing to remove, so a smaller one is worth naming. */
static void find_in_passes(struct search *search, double most_ms, double least_ms)
{
    const struct fips_summary *summary = search->summary;
    for (size_t turn = 0; turn <= FIPS_MOST_FINDINGS - 1; turn++) {
        struct fips_text text = {0};
        double ms = turn ? fips_find_effect(summary, turn - 1, &text)
                         : fips_find_unused_pass(summary, &text),
               share = ms > 0 ? ms / summary->gpu_ms : 0;
        if (share >= (turn ? least_row : least_row / 2) && share * most_ms >= least_ms)
            add(search, text, to_passes, share * most_ms);
        else
            fips_text_free(&text);
    }
}

static void add_share(const struct search *search, struct fips_text *text, double ms)
{
    fips_prose_figure(text, " takes ", ms, " ms");
    fips_text_format(text, ", %d%% of the frame",
                     fips_prose_percent(ms / search->summary->frame_ms.mean));
}

static void add_time(struct search *search, struct fips_text text, double ms,
                     struct fips_actions actions)
{
    add_share(search, &text, ms);
    fips_text_add(&text, ".");
    add(search, text, actions, ms);
}

static void find_in_time(struct search *search, double ms, const char *words,
                         struct fips_actions actions)
{
    struct fips_text text = {0};
    fips_text_add(&text, words);
    add_time(search, text, ms, actions);
}

/* `text` says whose code it is. */
static void add_code(struct search *search, struct fips_text text,
                     const struct fips_listed_thread *thread, double ms)
{
    add_share(search, &text, ms);
    fips_name_functions(search->summary, thread, ms, &text);
    fips_text_add(&text, ".");
    fips_name_region(search->summary, thread, ms, &text);
    add(search, text, to_functions, ms);
}

static void find_in_thread(struct search *search, const struct fips_listed_thread *thread)
{
    struct fips_text text = {0};
    fips_text_add(&text, "The work of ");
    fips_thread_title(thread->catalog, thread->id, &text);
    if (thread->role == FIPS_ROLE_DRIVER_THREAD)
        add_time(search, text, thread->cpu_ms, to_calls);
    else
        add_code(search, text, thread, thread->cpu_ms);
}

static void find_in_own_code(struct search *search)
{
    struct fips_text text = {0};
    fips_text_add(&text, "The program's own code");
    add_code(search, text, search->loads.render, search->loads.parts[FIPS_PART_PROGRAM]);
}

static void find_in_calls(struct search *search, double ms, bool has_others)
{
    struct fips_text text = {0};
    fips_text_add(&text, has_others ? "Other work inside GL calls" : "Work inside GL calls");
    add_share(search, &text, ms);
    if (!has_others)
        fips_name_calls(search->summary, ms, &text);
    fips_text_add(&text, ".");
    add(search, text, to_calls, ms);
}

/* Returns the time that it explains. */
static double find_with(struct search *search,
                        double (*find)(const struct fips_summary *, const struct fips_loads *,
                                       struct fips_text *),
                        struct fips_actions actions)
{
    struct fips_text text = {0};
    double ms = find(search->summary, &search->loads, &text);
    if (ms > 0)
        add(search, text, actions, ms);
    return ms;
}

/* Returns the time that it explains. */
static double find_in_links(struct search *search)
{
    const struct fips_summary *summary = search->summary;
    double frames = (double)summary->steady_frames,
           ms = FIPS_MIN((double)summary->sums.compile_ns / frames / 1e6,
                         search->loads.parts[FIPS_PART_DRIVER]);
    if (!fips_keeps_linking(summary) || ms < least_stutter * search->frame_ms)
        return 0;
    struct fips_text text = {0};
    int percent = fips_prose_percent((double)summary->sums.linking_frames / frames);
    if (percent >= 95)
        fips_text_add(&text, "Compiling and linking shaders, in every frame,");
    else
        fips_text_format(&text, "Compiling and linking shaders, in %d%% of the frames,", percent);
    add_time(search, text, ms, to_callers);
    return ms;
}

/* Where the GPU or another thread is the limit, only work on that can save time. Otherwise any
 * large piece of the render thread's frame can, and a wait for the GPU is one. */
static bool counts(const struct search *search, double ms, enum fips_limit limit)
{
    const struct fips_summary *summary = search->summary;
    bool is_large = ms >= least_part * search->frame_ms;
    if (summary->reason == FIPS_REASON_THREAD)
        return false;
    if (summary->reason != FIPS_REASON_BUSY)
        return is_large;
    return summary->limit == limit || (is_large && summary->limit != FIPS_LIMIT_GPU);
}

static void find_in_work(struct search *search)
{
    const struct fips_summary *summary = search->summary;
    const struct fips_loads *loads = &search->loads;
    const double *ms = loads->parts;
    bool is_paced = summary->reason == FIPS_REASON_PACED || summary->reason == FIPS_REASON_EVENTS;
    double gpu_ms = is_paced || summary->limit == FIPS_LIMIT_GPU
                        ? FIPS_MIN(summary->gpu_ms, search->frame_ms)
                        : ms[FIPS_PART_GPU_WAIT];
    bool is_drivers_thread =
        summary->reason == FIPS_REASON_THREAD && summary->limit == FIPS_LIMIT_DRIVER;
    bool driver_matters =
        is_drivers_thread || counts(search, ms[FIPS_PART_DRIVER], FIPS_LIMIT_DRIVER) ||
        (summary->reason == FIPS_REASON_BUSY && summary->limit == FIPS_LIMIT_PROGRAM);
    search->draws_ms = driver_matters ? find_with(search, fips_find_small_draws, to_calls) : 0;
    search->stall_ms = find_with(search, fips_find_stall, to_sites);
    /* Less work in the rows would hardly shorten the time that stalls waste. */
    if (search->stall_ms > 0 && summary->reason != FIPS_REASON_TURNS)
        gpu_ms = FIPS_MIN(gpu_ms, search->stall_ms);
    if (counts(search, is_paced ? loads->gpu : gpu_ms, FIPS_LIMIT_GPU)) {
        double least_ms = summary->reason == FIPS_REASON_PACED ? least_row * search->frame_ms : 0;
        find_in_passes(search, gpu_ms, least_ms);
        find_in_rows(search, gpu_ms, least_ms);
    }
    if (summary->reason == FIPS_REASON_THREAD && !(is_drivers_thread && search->draws_ms > 0))
        find_in_thread(search, &summary->limit_thread);
    else if (is_paced && loads->worker &&
             loads->worker->cpu_ms <= fips_busiest_other_thread_ms(summary, loads) &&
             counts(search, loads->worker->cpu_ms, FIPS_LIMIT_PROGRAM))
        find_in_thread(search, loads->worker);
    if (counts(search, ms[FIPS_PART_PROGRAM], FIPS_LIMIT_PROGRAM))
        find_in_own_code(search);
    double named_ms = find_in_links(search) + search->draws_ms,
           driver_ms = ms[FIPS_PART_DRIVER] - named_ms;
    if (counts(search, driver_ms, FIPS_LIMIT_DRIVER) && driver_ms >= least_part * named_ms)
        find_in_calls(search, driver_ms, named_ms > 0);
}

/* A wait that keeps a rate is no finding: less work would only lengthen it. */
static void find_in_waits(struct search *search)
{
    const struct fips_summary *summary = search->summary;
    const double *ms = search->loads.parts;
    if (summary->reason != FIPS_REASON_WAITS && summary->reason != FIPS_REASON_TURNS)
        return;
    if (counts(search, ms[FIPS_PART_SLEEP], FIPS_LIMIT_SLEEP))
        find_in_time(search, ms[FIPS_PART_SLEEP], "Sleep outside GL", to_comparison);
    if (counts(search, ms[FIPS_PART_DISPLAY_WAIT], FIPS_LIMIT_DISPLAY))
        find_in_time(search, ms[FIPS_PART_DISPLAY_WAIT], "Waiting for the display server",
                     to_comparison);
}

/* The program cannot mend a hitch that the machine or the display made. */
static bool can_be_mended(const struct fips_hitch *hitch)
{
    return hitch->thread || (hitch->use != FIPS_USE_PREEMPTED && hitch->use != FIPS_USE_GPU_WAIT &&
                             hitch->use != FIPS_USE_DISPLAY_WAIT);
}

static struct fips_actions actions_for_hitch(const struct fips_hitch *hitch)
{
    if (hitch->use == FIPS_USE_GPU)
        return hitch->culprit ? (struct fips_actions){{FIPS_VIEW_SITES, FIPS_VIEW_DRAWS}}
                              : to_every_frame;
    if (hitch->thread || hitch->use == FIPS_USE_PROGRAM)
        return to_functions;
    return hitch->use == FIPS_USE_SLEEP ? to_comparison : to_callers;
}

/* The kind of hitch that takes most time, among those that recur and at least double a frame. Where
 * the rate otherwise holds, any that recurs is what most needs mending. */
static void find_in_hitches(struct search *search)
{
    const struct fips_summary *summary = search->summary;
    const struct fips_listed_hitch *worst = NULL;
    bool holds_rate = summary->reason == FIPS_REASON_PACED && !fips_misses_its_rate(summary);
    double worst_ms = least_stutter * search->frame_ms / (holds_rate ? 2 : 1);
    for (size_t i = 0; i < summary->hitch_count; i++) {
        const struct fips_hitch *hitch = &summary->hitches[i].worst;
        double ms = hitch->excess_ns / 1e6 * (double)hitch->repeats /
                    (double)FIPS_MAX(summary->steady_frames, 1);
        if (hitch->repeats > 2 && (holds_rate || hitch->excess_ns / 1e6 > summary->frame_ms.p50) &&
            can_be_mended(hitch) && ms > worst_ms) {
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
    add(search, text, actions_for_hitch(&worst->worst),
        holds_rate ? worst->worst.excess_ns / 1e6 : worst_ms);
}

void fips_findings_init(struct fips_findings *findings, const struct fips_summary *summary,
                        const struct fips_command_words *words)
{
    *findings = (struct fips_findings){0};
    if (summary->reason == FIPS_REASON_NONE || summary->reason == FIPS_REASON_SPINS)
        return;
    struct search search = {findings, summary, words, .loads = fips_loads_of(summary)};
    search.frame_ms = search.loads.frame;
    find_in_work(&search);
    find_in_waits(&search);
    find_in_hitches(&search);
}

void fips_findings_free(struct fips_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free_finding(&findings->all[i]);
}
