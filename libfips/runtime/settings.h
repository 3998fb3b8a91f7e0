/* Every setting, declared once: the table yields its option, its variable and its help line. */
#pragma once

#include <limits.h>

#include "base/text.h"
#include "model/vocabulary.h"

struct fips_settings {

    double interval_s, overhead_percent;
    uint64_t period, start, end, sample, filmstrip, filmstrip_scale;
    int method, by;
    bool stacks, timeline, control, paused, quiet, verbose;
    char monitor[PATH_MAX], output[PATH_MAX], counters[PATH_MAX];
};

enum fips_setting_type {
    FIPS_SETTING_FLAG,
    FIPS_SETTING_PATH,
    FIPS_SETTING_NAMES, /* parted by commas; as long as a path */
    FIPS_SETTING_INTEGER,
    FIPS_SETTING_DECIMAL,
    FIPS_SETTING_WORD,
};

struct fips_setting {
    const char *option, *variable;
    char letter;
    enum fips_setting_type type;
    const char *argument, *help;
    size_t offset;
    double least, most;
    const char *const *words;
};

/* Ends with a NULL option. */
extern const struct fips_setting fips_setting_table[];

void fips_settings_init(struct fips_settings *settings);

/* Stores at the setting's offset in `settings`. On a bad value, leaves the setting alone and
 * appends "'x' is not ..." to `complaint`. */
bool fips_setting_parse(void *settings, const struct fips_setting *setting, const char *value,
                        struct fips_text *complaint);

/* Reads all variables, appending a line to `complaints` for each that it ignores, and
 * passing its name to `discard` unless that is NULL. */
void fips_settings_read_environment(struct fips_settings *settings, struct fips_text *complaints,
                                    int (*discard)(const char *variable));

/* Makes the paths absolute, so that they stay put when the program changes directory. */
void fips_settings_anchor_paths(struct fips_settings *settings);
