#include "runtime/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define AT(field) .offset = offsetof(struct fips_settings, field)

/* Takes and frees the list. One that is too long leaves the setting as it was. */
static void set_trials(struct fips_settings *settings, struct fips_text *list)
{
    if (list->length < sizeof settings->trial)
        memcpy(settings->trial, fips_text_string(list), list->length + 1);
    fips_text_free(list);
}

/* The first --try replaces the variable's requests, and each later one adds its own. */
static void add_trial(void *request, const char *value)
{
    struct fips_settings *settings = request;
    struct fips_text list = {0};
    if (!settings->trial_options++)
        *settings->trial = '\0';
    fips_text_add(&list, settings->trial);
    fips_trial_list_add(&list, value);
    set_trials(settings, &list);
}

const struct fips_setting fips_setting_table[] = {
    {"output", 'o', FIPS_SETTING_PATH, "FILE", "keep a capture", "FIPS_OUTPUT", AT(output)},
    {"interval", 0, FIPS_SETTING_DECIMAL, "SECONDS", "print a table this often; 0 only at the end",
     "FIPS_INTERVAL", AT(interval_s), .most = 1e6},
    {"period", 'p', FIPS_SETTING_INTEGER, "FRAMES", "report by frames instead; 1 also times each",
     "FIPS_PERIOD", AT(period), .least = 1, .most = 1e15},
    {"start", 0, FIPS_SETTING_INTEGER, "N", "record from frame N; frames count from 0",
     "FIPS_START", AT(start), .most = 1e15},
    {"end", 0, FIPS_SETTING_INTEGER, "N", "stop recording before frame N", "FIPS_END", AT(end),
     .least = 1, .most = 1e15},
    {FIPS_TARGET_OPTION(target_fps), .variable = "FIPS_TARGET"},
    {"method", 0, FIPS_SETTING_WORD, "METHOD", "", "FIPS_METHOD", AT(method),
     .words = fips_method_words},
    {"sample", 0, FIPS_SETTING_INTEGER, "N", "time one frame in N, whatever it costs",
     "FIPS_SAMPLE", AT(sample), .least = 1, .most = 1e9},
    {"overhead", 0, FIPS_SETTING_DECIMAL, "PERCENT",
     "never cost more than this (1, but 5 for a while)", "FIPS_OVERHEAD", AT(overhead_percent),
     .least = 0.001, .most = 1000},
    {"by", 0, FIPS_SETTING_WORD, "KEY", "", "FIPS_BY", AT(by), .words = fips_by_words},
    {"why", 0, FIPS_SETTING_FLAG, NULL, "find out what makes the most expensive rows slow",
     "FIPS_WHY", AT(why)},
    {"try", 0, FIPS_SETTING_PATH, "NAME=FILE", "time an edited .frag, .vert or .comp shader",
     "FIPS_TRY", AT(trial), .most = FIPS_MAX_TRIAL_LIST_BYTES, .handle = add_trial},
    {"cpu", 0, FIPS_SETTING_INTEGER, "HZ", "sample functions this often (251); 0 never", "FIPS_CPU",
     AT(cpu_hz), .most = 4000},
    {"stacks", 0, FIPS_SETTING_FLAG, NULL, "record call stacks, as --by site does", "FIPS_STACKS",
     AT(stacks)},
    {"timeline", 0, FIPS_SETTING_FLAG, NULL, "record when each span ran, for a trace",
     "FIPS_TIMELINE", AT(timeline)},
    {"counters", 0, FIPS_SETTING_NAMES, "NAME,...", "measure these per row; see 'fips counters'",
     "FIPS_COUNTERS", AT(counters)},
    {"monitor", 0, FIPS_SETTING_PATH, "FILE", "write CPU and GPU usage there", "FIPS_MONITOR",
     AT(monitor)},
    {"filmstrip", 0, FIPS_SETTING_INTEGER, "N", "keep a thumbnail of every Nth frame",
     "FIPS_FILMSTRIP", AT(filmstrip), .least = 1, .most = 1e9},
    {"filmstrip-scale", 0, FIPS_SETTING_INTEGER, "N", "shrink thumbnails N times (8)",
     "FIPS_FILMSTRIP_SCALE", AT(filmstrip_scale), .least = 1, .most = 64},
    {"control", 0, FIPS_SETTING_FLAG, NULL, "accept 'fips ctl' and 'fips top'", "FIPS_CONTROL",
     AT(control)},
    {"paused", 0, FIPS_SETTING_FLAG, NULL, "the same, and wait for 'fips ctl start'", "FIPS_PAUSED",
     AT(paused)},
    {"quiet", 'q', FIPS_SETTING_FLAG, NULL, "print warnings only, no reports", "FIPS_QUIET",
     AT(quiet)},
    {"verbose", 'v', FIPS_SETTING_FLAG, NULL, "show every row and the details", "FIPS_VERBOSE",
     AT(verbose)},
    {0},
};

void fips_settings_init(struct fips_settings *settings)
{
    /* The rate is a prime, so that samples do not keep step with frames or timers. */
    *settings = (struct fips_settings){
        .interval_s = -1, .filmstrip_scale = 8, .cpu_hz = 251, .end = UINT64_MAX};
}

/* strtod() would follow the program's locale, and accept "nan" and "0x10". */
static bool parse_number(const char *text, bool allow_fraction, double *number)
{
    double digits = 0, divisor = 1;
    bool in_fraction = false, has_digit = false;
    for (; *text; text++) {
        if (*text == '.' && allow_fraction && !in_fraction) {
            in_fraction = true;
        } else if (*text >= '0' && *text <= '9') {
            digits = digits * 10 + (*text - '0');
            divisor *= in_fraction ? 10 : 1;
            has_digit = true;
        } else {
            return false;
        }
    }
    *number = digits / divisor;
    return has_digit;
}

static bool store(void *field, const struct fips_setting *setting, const char *value)
{
    static const char *const flags[] = {"0", "1", "false", "true", "no", "yes", "off", "on", NULL};
    int word = fips_word_find(setting->words ? setting->words : flags, value);
    double number;
    switch (setting->type) {
    case FIPS_SETTING_FLAG:
        if (word >= 0)
            *(bool *)field = word % 2;
        return word >= 0;
    case FIPS_SETTING_WORD:
        if (word >= 0)
            *(int *)field = word;
        return word >= 0;
    case FIPS_SETTING_STRING:
        *(const char **)field = value;
        return true;
    case FIPS_SETTING_PATH:
    case FIPS_SETTING_NAMES:
        if (!*value || strlen(value) >= (setting->most ? (size_t)setting->most : PATH_MAX))
            return false;
        memcpy(field, value, strlen(value) + 1);
        return true;
    default:
        if (!parse_number(value, setting->type == FIPS_SETTING_DECIMAL, &number) ||
            !(number >= setting->least && number <= setting->most))
            return false;
        if (setting->type == FIPS_SETTING_DECIMAL)
            *(double *)field = number;
        else
            *(uint64_t *)field = (uint64_t)number;
        return true;
    }
}

void fips_setting_list_words(const struct fips_setting *setting, const char *after_first,
                             struct fips_text *text)
{
    fips_text_format(text, "%s%s", setting->words[0], after_first);
    for (const char *const *word = setting->words + 1; *word; word++)
        fips_text_format(text, "%s%s", word[1] ? ", " : " or ", *word);
}

static void describe_values(const struct fips_setting *setting, struct fips_text *text)
{
    if (setting->type == FIPS_SETTING_FLAG) {
        fips_text_add(text, "0 or 1");
    } else if (setting->type == FIPS_SETTING_PATH) {
        fips_text_add(text, "a usable file name");
    } else if (setting->type == FIPS_SETTING_NAMES) {
        fips_text_add(text, "a list of names under 4096 bytes");
    } else if (setting->type == FIPS_SETTING_WORD) {
        fips_setting_list_words(setting, "", text);
    } else {
        fips_text_format(text, "a %snumber from ",
                         setting->type == FIPS_SETTING_INTEGER ? "whole " : "");
        fips_text_decimal(text, setting->least, setting->least > 0 && setting->least < 1 ? 3 : 0,
                          0);
        fips_text_add(text, " to ");
        fips_text_decimal(text, setting->most, 0, 0);
    }
}

bool fips_setting_parse(void *settings, const struct fips_setting *setting, const char *value,
                        struct fips_text *complaint)
{
    if (store((char *)settings + setting->offset, setting, value))
        return true;
    fips_text_add(complaint, "'");
    fips_text_printable(complaint, value, 40);
    fips_text_add(complaint, "' is not ");
    describe_values(setting, complaint);
    return false;
}

void fips_settings_read_environment(struct fips_settings *settings, struct fips_text *complaints,
                                    int (*discard)(const char *variable))
{
    struct fips_text why = {0};
    for (const struct fips_setting *setting = fips_setting_table; setting->option; setting++) {
        const char *value = getenv(setting->variable);
        if (value && *value && !fips_setting_parse(settings, setting, value, &why)) {
            fips_text_format(complaints, "fips: warning: ignoring %s: %s\n", setting->variable,
                             fips_text_string(&why));
            if (discard)
                discard(setting->variable);
        }
        fips_text_clear(&why);
    }
    fips_text_free(&why);
    if (settings->end <= settings->start) {
        fips_text_add(complaints, "fips: warning: ignoring FIPS_END: it is not past FIPS_START\n");
        settings->end = UINT64_MAX;
        if (discard)
            discard("FIPS_END");
    }
}

void fips_path_anchor(char *path, size_t room)
{
    char directory[PATH_MAX];
    if (!*path || *path == '/' || strcmp(path, "-") == 0 || !getcwd(directory, sizeof directory))
        return;
    size_t prefix = strlen(directory) + 1, size = strlen(path) + 1;
    if (prefix + size > room)
        return;
    memmove(path + prefix, path, size);
    memcpy(path, directory, prefix - 1);
    path[prefix - 1] = '/';
}

void fips_settings_anchor_paths(struct fips_settings *settings)
{
    fips_path_anchor(settings->output, PATH_MAX);
    fips_path_anchor(settings->monitor, PATH_MAX);
    struct fips_text list = {0}, request = {0};
    for (const char *left = settings->trial; fips_trial_list_take(&left, &request);) {
        char anchored[PATH_MAX], *equals;
        snprintf(anchored, sizeof anchored, "%s", fips_text_string(&request));
        if ((equals = fips_trial_separator(anchored)))
            fips_path_anchor(equals + 1, (size_t)(anchored + PATH_MAX - equals - 1));
        fips_trial_list_add(&list, anchored);
    }
    fips_text_free(&request);
    set_trials(settings, &list);
}
