#include "analysis/advice.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

/* Without "--", fips would take such a program for an option or for a command of its own. */
static bool needs_separator(const char *program)
{
    static const char *const commands[] = {"counters", "ctl",    "diff", "doctor", "help",
                                           "oa",       "report", "top",  NULL};
    return *program == '-' || fips_word_find(commands, program) >= 0;
}

static void add_program(struct fips_text *text, const char *program)
{
    fips_text_add(text, needs_separator(program) ? "-- " : "");
    fips_text_shell_word(text, program);
}

void fips_command_words_set_program(struct fips_command_words *words, char *const *argv)
{
    add_program(&words->program, *argv);
    while (*++argv) {
        fips_text_add(&words->program, " ");
        fips_text_shell_word(&words->program, *argv);
    }
}

void fips_command_words_set_capture(struct fips_command_words *words, const char *path)
{
    struct stat status;
    /* The last can be a plain file too, but another command would find something else there. */
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        strncmp(path, "/dev/std", strlen("/dev/std")) == 0)
        return;
    fips_text_add(&words->capture, *path == '-' ? "./" : "");
    fips_text_shell_word(&words->capture, path);
}

void fips_command_words_free(struct fips_command_words *words)
{
    fips_text_free(&words->program);
    fips_text_free(&words->capture);
    fips_text_free(&words->selection);
}

static const struct view {
    const char *question;
    enum fips_by by;
} views[FIPS_TRY_EDIT + 1] = {[FIPS_VIEW_SHADERS] = {"Its shaders", FIPS_BY_OP},
                              [FIPS_VIEW_DRAWS] = {"Which", FIPS_BY_DRAW},
                              [FIPS_VIEW_PASSES] = {"Which", FIPS_BY_PASS},
                              [FIPS_VIEW_SITES] = {"Where", FIPS_BY_SITE},
                              [FIPS_VIEW_CALLS] = {"More", FIPS_BY_CALL},
                              [FIPS_VIEW_FUNCTIONS] = {"More", FIPS_BY_FUNCTION}};

struct adviser {
    const struct fips_catalog *catalog;
    const struct fips_command_words *words;
    const char *capture; /* NULL if there is none */
    struct fips_advice advice;
};

static struct adviser adviser_for(const struct fips_catalog *catalog,
                                  const struct fips_command_words *words)
{
    static const struct fips_command_words unknown;
    words = words ? words : &unknown;
    return (struct adviser){catalog, words, words->capture.length ? words->capture.bytes : NULL};
}

/* Returns whether the command is complete. */
FIPS_PRINTF(3)
static bool run_again(struct adviser *adviser, const char *question, const char *options, ...)
{
    struct fips_advice *advice = &adviser->advice;
    const struct fips_catalog *catalog = adviser->catalog;
    va_list arguments;
    va_start(arguments, options);
    fips_text_add(&advice->command, "fips ");
    fips_text_vformat(&advice->command, options, arguments);
    va_end(arguments);
    advice->question = question;
    if (adviser->words->program.length) {
        fips_text_format(&advice->command, " %s", adviser->words->program.bytes);
        return true;
    }
    fips_text_add(&advice->run_under, fips_text_string(&advice->command));
    fips_text_add(&advice->command, " ");
    add_program(&advice->command,
                catalog->command ? fips_catalog_string(catalog, catalog->command) : "PROGRAM");
    fips_text_add(&advice->command, " ...");
    return false;
}

static bool is_recorded(const struct fips_summary *summary, const struct fips_catalog *catalog,
                        enum fips_by by)
{
    return by == FIPS_BY_CALL       ? summary->calls.count
           : by == FIPS_BY_FUNCTION ? summary->functions.count
                                    : fips_catalog_has_key(catalog, by);
}

static bool would_show_more(const struct adviser *adviser, const struct fips_summary *summary,
                            enum fips_action action)
{
    const struct fips_catalog *catalog = adviser->catalog;
    switch (action) {
    case FIPS_VIEW_SHADERS:
        return catalog->results.last_why && adviser->capture;
    case FIPS_VIEW_FUNCTIONS:
        return summary->sampling == FIPS_SAMPLING_OFF || summary->sampling == FIPS_SAMPLING_ON;
    case FIPS_TIME_ALL:
        return summary->timed_calls < 0.9 * summary->gpu_calls;
    case FIPS_ASK_WHY:
        return !catalog->results.last_why;
    default:
        return true;
    }
}

static enum fips_action choose(const struct adviser *adviser, const struct fips_summary *summary,
                               const struct fips_actions *actions)
{
    enum fips_by shown = summary->wanted_by == FIPS_BY_OP ? summary->by : summary->wanted_by;
    enum fips_action chosen = FIPS_COMPARE_RUNS;
    for (size_t i = FIPS_COUNT(actions->all); i-- > 0;) {
        enum fips_action action = actions->all[i];
        if (views[action].question && views[action].by == shown)
            break;
        /* After a trial, the way to one would only begin again. */
        if ((action == FIPS_ASK_WHY || action == FIPS_TRY_EDIT) &&
            adviser->catalog->results.last_trial)
            return FIPS_COMPARE_RUNS;
        if (action && would_show_more(adviser, summary, action))
            chosen = action;
    }
    return chosen;
}

static void advise_trial(struct adviser *adviser, const struct fips_actions *actions)
{
    const char *file = actions->is_compute ? "new.comp" : "new.frag";
    struct fips_advice *advice = &adviser->advice;
    if (!adviser->capture) {
        run_again(adviser, "Keep its source, to try a fix", "--why -o why.jsonl");
        return;
    }
    advice->question = "Its source, to edit for --try";
    fips_text_format(&advice->command, "fips report %s --shader %08" PRIx32 " -o %s",
                     adviser->capture, actions->hash, file);
    if (!adviser->words->program.length)
        return;
    fips_text_add(&advice->command, " && ");
    run_again(adviser, "Try a fix, by editing the file as this runs", "--try %08" PRIx32 "=%s",
              actions->hash, file);
}

static void advise_comparison(struct adviser *adviser)
{
    const char *capture = adviser->capture,
               *next = capture && strstr(capture, "new.jsonl") ? "newer.jsonl" : "new.jsonl";
    if (!capture)
        run_again(adviser, "Record it, to compare with a fix", "-o old.jsonl");
    else if (run_again(adviser, "After a fix", "-o %s", next))
        fips_text_format(&adviser->advice.command, "; fips diff %s %s", capture, next);
}

struct fips_advice fips_advise(const struct fips_summary *summary,
                               const struct fips_command_words *words, struct fips_actions actions)
{
    struct adviser adviser = adviser_for(summary->catalog, words);
    enum fips_action action = choose(&adviser, summary, &actions);
    const struct view *view = &views[action];
    if (view->question && adviser.capture && is_recorded(summary, summary->catalog, view->by)) {
        adviser.advice.question = view->question;
        fips_text_format(&adviser.advice.command, "fips report %s%s --by %s", adviser.capture,
                         fips_text_string(&adviser.words->selection), fips_by_words[view->by]);
    } else if (view->question) {
        run_again(&adviser, view->question, "--by %s", fips_by_words[view->by]);
    } else if (action == FIPS_TIME_ALL) {
        run_again(&adviser, "Time it all", "--sample 1");
    } else if (action == FIPS_ASK_WHY) {
        run_again(&adviser, "Why", "%s--why -o why.jsonl",
                  summary->by == FIPS_BY_DRAW ? "--by draw " : "");
    } else if (action == FIPS_TRY_EDIT) {
        advise_trial(&adviser, &actions);
    } else {
        advise_comparison(&adviser);
    }
    return adviser.advice;
}

struct fips_advice fips_advise_on_hang(const struct fips_catalog *catalog,
                                       const struct fips_command_words *words)
{
    struct adviser adviser = adviser_for(catalog, words);
    const struct fips_name *shader = &catalog->names[catalog->rows[catalog->hang.row].shader];
    if (shader->sources && adviser.capture) {
        adviser.advice.question = "Its source";
        fips_text_format(&adviser.advice.command, "fips report %s --shader %08" PRIx32,
                         adviser.capture, shader->hash);
    } else if (shader->sources) {
        run_again(&adviser, "Keep its source", "-o hang.jsonl");
    }
    return adviser.advice;
}

void fips_advice_free(struct fips_advice *advice)
{
    fips_text_free(&advice->command);
    fips_text_free(&advice->run_under);
}
