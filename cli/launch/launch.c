/* fips [OPTIONS] PROGRAM */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "launch/child.h"
#include "launch/options.h"
#include "launch/preload.h"
#include "launch/session.h"
#include "launch/target.h"
#include "output/capture_file.h"
#include "profile/table.h"
#include "symbols/symbols.h"

static const char *objection_to_output(const char *path, const struct target *target, char **argv)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
        return "a capture needs a file, not a pipe";
    if (is_same_file(path, target->path))
        return "it is the program to be run";
    for (argv++; *argv && S_ISREG(status.st_mode); argv++)
        if (is_same_file(path, *argv))
            return "it is one of the program's arguments";
    return NULL;
}

/* The capture stays open until we exit, which keeps other runs from replacing it. */
static bool begin_capture(struct fips_settings *settings, const struct session *session,
                          const struct target *target, char **argv)
{
    if (!*settings->output)
        return true;
    fips_settings_anchor_paths(settings);
    const char *objection = objection_to_output(settings->output, target, argv);
    if (!objection) {
        struct fips_channel channel;
        bool in_use;
        int error = fips_capture_file_open(&channel, settings->output, session->run, &in_use);
        objection = error ? strerror(error) : in_use ? "another run is writing it" : NULL;
    }
    if (objection)
        complain("cannot write %s: %s", settings->output, objection);
    setenv("FIPS_OUTPUT", settings->output, true);
    return !objection;
}

/* Returns how many processes had frames. */
static unsigned print_reports(const struct session *session, uint32_t slots,
                              const struct fips_settings *settings)
{
    struct symbols *symbols = symbols_create();
    struct fips_table_style style = {.view = symbols_view(symbols, settings->by),
                                     .details = settings->verbose,
                                     .whole_run = true,
                                     .colour = fips_table_wants_colour(STDERR_FILENO),
                                     .max_lines = settings->verbose ? 0 : FIPS_FINAL_LINES};
    unsigned with_frames = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        struct fips_run *run = session_read(session, slot);
        if (!run)
            complain("warning: a process overwrote its own figures; no report for it");
        with_frames += !run || run->totals.sums.frames;
        struct fips_text text = {0};
        if (run && run->totals.sums.frames && !settings->quiet &&
            fips_table_print(&text, &(struct fips_source){&run->catalog, &run->totals}, &style))
            fputs(fips_text_string(&text), stderr);
        fips_text_free(&text);
        free(run);
    }
    symbols_destroy(symbols);
    return with_frames;
}

static void report(struct session *session, const struct fips_settings *settings,
                   const struct target *target, bool has_32_bit_library, bool failed)
{
    uint32_t slots = session_close(session);
    if (!session->header || print_reports(session, slots, settings))
        return;
    if (!slots)
        target_explain_silence(target, has_32_bit_library, failed);
    else if (settings->paused)
        complain("recorded nothing: the run stayed paused; 'fips ctl start' begins recording");
    else if (settings->start)
        complain("recorded nothing: the program ended before frame %" PRIu64, settings->start);
    else
        complain("saw no OpenGL frame: the program made a context, but finished no drawing");
}

int launch_command(int argc, char **argv)
{
    struct fips_settings settings;
    argv += options_parse(argc, argv, &settings);
    struct target target;
    int failure = target_inspect(&target, argv[0]);
    if (failure)
        return failure;

    struct session session;
    session_create(&session);
    bool has_32_bit_library;
    int status = -1;
    if (preload_arrange(&has_32_bit_library) && begin_capture(&settings, &session, &target, argv))
        status = child_run(target.path, argv);
    if (status >= 0)
        report(&session, &settings, &target, has_32_bit_library, status != 0);
    session_destroy(&session);
    free(target.path);
    return status < 0 ? EXIT_LAUNCH_FAILED : child_mirror_status(status);
}
