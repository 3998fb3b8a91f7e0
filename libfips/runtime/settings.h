/* The settings of libfips. One table yields each one's variable, and its option, help line and
 * completion in the launcher. The subcommands describe their options with the same struct. */
#pragma once

#include <limits.h>

#include "base/text.h"
#include "records/vocabulary.h"
#include "runtime/trial_list.h"

struct fips_settings {
    double interval_s;       /* negative unless given */
    double overhead_percent; /* 0 unless given */
    double target_fps;       /* likewise */
    uint64_t period, start, end, sample, filmstrip, filmstrip_scale, cpu_hz;
    int method, by;
    bool stacks, timeline, control, paused, why, quiet, verbose;
    char monitor[PATH_MAX], output[PATH_MAX], counters[PATH_MAX];
    char trial[FIPS_MAX_TRIAL_LIST_BYTES]; /* a list; see trial_list.h */
    unsigned trial_options;                /* how often --try was given */
};

static inline double fips_interval_s(const struct fips_settings *settings)
{
    return settings->interval_s < 0 ? 1 : settings->interval_s;
}

/* For a table of options whose request has that field, a double. */
#define FIPS_TARGET_OPTION(field)                                                                  \
    "target", 0, FIPS_SETTING_DECIMAL, "FPS", "the frame rate to judge against", AT(field),        \
        .least = 0.01, .most = 1e5

/* With the type of the field that takes the value. */
enum fips_setting_type {
    FIPS_SETTING_FLAG,    /* bool */
    FIPS_SETTING_DIVIDER, /* none: it separates operands, and only the usage lines show it */
    FIPS_SETTING_PATH,    /* char[PATH_MAX], or char[most] if that is set */
    FIPS_SETTING_NAMES,   /* the same; separated by commas */
    FIPS_SETTING_STRING,  /* const char *: the value itself, so only for a command line */
    FIPS_SETTING_INTEGER, /* uint64_t, from `least` to `most` */
    FIPS_SETTING_DECIMAL, /* double, likewise */
    FIPS_SETTING_WORD,    /* int: an index into `words` */
};

struct fips_setting {
    const char *option;
    char letter;
    enum fips_setting_type type;
    const char *argument; /* its name in the help, or NULL; FILE, PID and NAME,... are completed */
    const char *help;     /* `words` are listed after it; NULL shares the next option's line */
    const char *variable; /* NULL for a subcommand's option */
    size_t offset;
    double least, most;
    const char *const *words;
    void (*handle)(void *request, const char *value); /* a subcommand's own parser, if any */
};

/* Ends with a NULL option. */
extern const struct fips_setting fips_setting_table[];

void fips_settings_init(struct fips_settings *settings);

/* Stores at the setting's offset in `settings`. On a bad value, leaves the setting alone and
 * appends "'x' is not ..." to `complaint`. */
bool fips_setting_parse(void *settings, const struct fips_setting *setting, const char *value,
                        struct fips_text *complaint);

/* Appends "a, b or c", with `after_first` after the a. */
void fips_setting_list_words(const struct fips_setting *setting, const char *after_first,
                             struct fips_text *text);

/* Reads all variables, appending a line to `complaints` for each that it ignores, and
 * passing its name to `discard` unless that is NULL. */
void fips_settings_read_environment(struct fips_settings *settings, struct fips_text *complaints,
                                    int (*discard)(const char *variable));

/* Makes the paths absolute, so that they stay put when the program changes directory.
 * "-" is no path, and stays. */
void fips_settings_anchor_paths(struct fips_settings *settings);
void fips_path_anchor(char *path, size_t room);
