/* fips [OPTIONS] PROGRAM */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/conclusions.h"
#include "analysis/live_table.h"
#include "analysis/shader_lookup.h"
#include "command.h"
#include "command_line.h"
#include "launch/child.h"
#include "launch/follower.h"
#include "launch/monitor.h"
#include "launch/nesting.h"
#include "launch/outputs.h"
#include "launch/preload.h"
#include "launch/session.h"
#include "launch/target.h"
#include "runtime/terminal.h"
#include "runtime/trial_request.h"
#include "symbols/symbols.h"

/* Returns whether any process had frames. */
static bool print_reports(const struct follower *follower, uint32_t slots,
                          const struct fips_settings *settings,
                          const struct fips_command_words *words)
{
    struct symbols *symbols = symbols_create();
    struct fips_table_style style =
        fips_table_style_for(settings, true, fips_terminal_of(STDERR_FILENO));
    style.view = symbols_view(symbols, settings->by);
    style.words = words;
    const struct fips_catalog *with_frames[FIPS_SESSION_SLOTS];
    size_t count = 0;
    struct fips_text text = {0};
    for (uint32_t slot = 0; slot < slots; slot++) {
        const struct process *process = follower_process(follower, slot);
        const struct fips_run *run = process ? &process->run : NULL;
        if (run && run->totals.sums.frames)
            with_frames[count++] = &run->catalog;
        if (run && !settings->quiet && run->totals.sums.frames)
            fips_table_print(&text, &(struct fips_source){&run->catalog, &run->totals}, &style);
        else if (run && !settings->quiet)
            fips_conclusions_print_frameless(&text, &run->catalog, &style);
    }
    fips_lookup_warn_of_trials(with_frames, count, settings->trial, &text);
    fputs(fips_text_string(&text), stderr);
    fips_text_free(&text);
    symbols_destroy(symbols);
    return count;
}

static void explain_no_frames(uint32_t slots, const struct fips_settings *settings,
                              const struct target *target, bool has_32_bit_library, bool failed)
{
    if (!slots)
        target_explain_silence(target, has_32_bit_library, failed);
    else if (settings->paused)
        complain("recorded nothing: the run stayed paused; 'fips ctl start' begins recording");
    else if (settings->start)
        complain("recorded nothing: the program ended before frame %" PRIu64, settings->start);
    else
        complain("saw no OpenGL frame: the program made a context, but finished no drawing");
}

/* 'fips -q diff a b' would profile the system's diff. */
static bool is_misplaced_command(char **program)
{
    bool is_help = strcmp(*program, "help") == 0;
    if ((!is_help && !command_find(*program)->name) || strcmp(program[-1], "--") == 0)
        return false;
    struct fips_text words = {0};
    for (char **word = program; *word; word++) {
        fips_text_add(&words, " ");
        fips_text_shell_word(&words, *word);
    }
    complain("a command comes before its options; did you mean: fips%s", fips_text_string(&words));
    complain("to profile a program named %s, put -- before it", *program);
    fips_text_free(&words);
    return true;
}

/* False after a complaint. The program may start in another folder. */
static bool prepare_trial(struct fips_settings *settings)
{
    struct fips_text complaint = {0};
    fips_settings_anchor_paths(settings);
    bool is_sound = fips_trial_requests_check(settings, &complaint);
    if (!is_sound)
        complain("--try: %s", fips_text_string(&complaint));
    else if (*settings->trial)
        setenv("FIPS_TRY", settings->trial, true);
    fips_text_free(&complaint);
    return is_sound;
}

/* Reads the variables and then the options, and leaves the outcome in both `settings` and the
 * environment. Returns the index of PROGRAM. */
static int parse_settings(int argc, char **argv, struct fips_settings *settings)
{
    /* Bad variables are reported here and removed, or every process of the run would repeat it. */
    struct fips_text complaints = {0};
    fips_settings_init(settings);
    fips_settings_read_environment(settings, &complaints, unsetenv);
    fputs(fips_text_string(&complaints), stderr);
    fips_text_free(&complaints);

    int program = command_parse(&launch_command, argc, argv, settings);
    if (settings->end <= settings->start)
        complain("--end must be greater than --start");
    else if (program == argc)
        command_print_help(&launch_command, stderr);
    else if (!is_misplaced_command(argv + program) && outputs_check(settings, argv[program]) &&
             prepare_trial(settings))
        return program;
    exit(EXIT_LAUNCH_FAILED);
}

/* The shortest name of an absolute path. It is "-" for the file that stands for standard output. */
static const char *name_from_here(const char *path, const struct session *session)
{
    char here[PATH_MAX];
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    if (session->folder && strncmp(path, session->folder, strlen(session->folder)) == 0)
        return "-";
    return length && strncmp(path, here, length) == 0 && path[length] == '/' ? path + length + 1
                                                                             : path;
}

static int launch(int argc, char **argv)
{
    struct fips_settings settings;
    nesting_leave_outer_run();
    argv += parse_settings(argc, argv, &settings);
    struct target target;
    int failure = target_inspect(&target, argv[0]);
    if (failure)
        return failure;

    struct session session;
    session_create(&session);
    bool has_32_bit_library;
    int status = -1;
    struct outputs outputs;
    if (preload_arrange(session.folder, &has_32_bit_library) &&
        outputs_open(&outputs, &settings, &session, &target, argv)) {
        struct monitor *monitor = monitor_start(&session, &settings, &outputs);
        struct follower *follower = follower_start(&session, &settings, outputs.capture);
        status = child_run(target.path, argv);
        uint32_t slots = session_close(&session);
        follower_stop(follower);
        monitor_stop(monitor);
        struct fips_command_words words = {0};
        fips_command_words_set_program(&words, argv);
        fips_command_words_set_capture(&words, name_from_here(settings.output, &session));
        bool had_frames = print_reports(follower, slots, &settings, &words);
        follower_destroy(follower);
        if (session.saw_nested && (!had_frames || *settings.output || *settings.monitor))
            complain("the program ran another fips, which alone recorded what it started");
        else if (!had_frames && session.header && status >= 0)
            explain_no_frames(slots, &settings, &target, has_32_bit_library, status != 0);
        /* The program's own failure says more than ours. */
        if (!outputs_finish(&outputs, &settings, had_frames) && status == 0)
            status = -1;
        if (words.capture.length)
            command_line_keep(settings.output, argv);
        fips_command_words_free(&words);
    }
    session_destroy(&session);
    free(target.path);
    return status < 0 ? EXIT_LAUNCH_FAILED : child_mirror_status(status);
}

const struct command launch_command = {
    .usage = "\nRuns an OpenGL program and prints on stderr where its GPU time goes.\n",
    .epilogue = "With LD_PRELOAD=libfips.so, each option is a variable: --sample is FIPS_SAMPLE.\n",
    .help_indent = 30,
    .options = fips_setting_table,
    .operands = PROGRAM,
    .run = launch,
};
