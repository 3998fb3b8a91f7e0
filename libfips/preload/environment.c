#include "preload/environment.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "gl/loader/symbols.h"
#include "runtime/old_file.h"
#include "runtime/trial_request.h"
#include "system/session.h"

static void copy_variable(char *copy, size_t size, const char *name)
{
    const char *value = getenv(name);
    if (value && strlen(value) < size)
        memcpy(copy, value, strlen(value) + 1);
}

/* Without a launcher, the first process tells those it starts which run and which files
 * are meant. */
static void begin_run(struct fips_environment *environment, struct fips_settings *settings)
{
    snprintf(environment->run, sizeof environment->run, "%x-%" PRIx64, getpid(), fips_now_ns());
    /* Shells define a setenv of their own, which is not ready yet. */
    int (*set)(const char *, const char *, int) =
        (int (*)(const char *, const char *, int))fips_symbol_after_us("setenv", NULL);
    if (!set)
        return;
    set(FIPS_RUN_VARIABLE, environment->run, true);
    if (*settings->output)
        set("FIPS_OUTPUT", settings->output, true);
    if (*settings->monitor)
        set("FIPS_MONITOR", settings->monitor, true);
}

static void warn_if_compressed(struct fips_text *complaints, const char *path)
{
    if (!fips_path_is_compressed(path))
        return;
    fips_text_add(complaints, "fips: warning: only the fips command compresses, so ");
    fips_text_printable(complaints, path, SIZE_MAX);
    fips_text_add(complaints, " will be plain text; fips reads it all the same\n");
}

/* Empties `path` if writing it would cost the shader that is to be tried. */
static void refuse_if_tried(struct fips_text *complaints, char *path, const char *trial)
{
    if (!fips_output_replaces_trial(path, trial))
        return;
    fips_text_add(complaints, "fips: warning: cannot write ");
    fips_text_printable(complaints, path, SIZE_MAX);
    fips_text_add(complaints, ": it, or its .old, is the file of FIPS_TRY\n");
    *path = '\0';
}

void fips_environment_read(struct fips_environment *environment, struct fips_settings *settings)
{
    fips_settings_init(settings);
    fips_settings_read_environment(settings, &environment->complaints, NULL);
    copy_variable(environment->session, sizeof environment->session, FIPS_SESSION_VARIABLE);
    copy_variable(environment->run, sizeof environment->run, FIPS_RUN_VARIABLE);
    copy_variable(environment->run_folder, sizeof environment->run_folder,
                  FIPS_RUN_FOLDER_VARIABLE);
    settings->control |= settings->paused;
    settings->stacks |= settings->by == FIPS_BY_SITE;
    fips_settings_anchor_paths(settings);
    refuse_if_tried(&environment->complaints, settings->output, settings->trial);
    refuse_if_tried(&environment->complaints, settings->monitor, settings->trial);
    if (!*environment->session && !*environment->run_folder) {
        warn_if_compressed(&environment->complaints, settings->output);
        warn_if_compressed(&environment->complaints, settings->monitor);
    }
    if ((*settings->output || *settings->monitor) && !*environment->run)
        begin_run(environment, settings);
}
