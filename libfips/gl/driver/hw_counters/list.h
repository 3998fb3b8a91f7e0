/*
 * The hardware counters that a context can measure over a span: pipeline statistics and vendors'
 * counters. `fips counters` uses this too.
 */
#pragma once

#include "base/text.h"

enum {
    FIPS_MAX_HW_COUNTER_NAME = 96
};

/* How to reach the current context. */
struct fips_gl_source {
    const void *data;
    void (*(*function)(const void *data, const char *name))(void);
    bool (*has_extension)(const void *data, const char *name); /* without its "GL_" */
    int version;                                               /* 46 for 4.6 */
    bool is_es;
};

struct fips_hw_counter {
    const struct fips_hw_counter_backend *backend; /* NULL for a figure derived from others */
    char set[FIPS_MAX_HW_COUNTER_NAME], name[FIPS_MAX_HW_COUNTER_NAME];
    const char *unit;
    char *description;
    bool averaged; /* by time; otherwise it is summed */

    /* The counters that one handle measures have one `group`, and are at most `most_at_once`. */
    uint32_t group, most_at_once;
    uint32_t id, type, offset, data_size; /* as the back end needs them */
};

struct fips_hw_counter_list {
    struct fips_hw_counter_gl *gl; /* NULL if memory ran out */
    struct fips_hw_counter *counters;
    size_t count, capacity;
};

/* Asks the current context. `held_error` is as in struct fips_hw_counter_gl. */
void fips_hw_counter_list_init(struct fips_hw_counter_list *list,
                               const struct fips_gl_source *source, unsigned *held_error);
void fips_hw_counter_list_free(struct fips_hw_counter_list *list);

/* For back ends. Copies the strings, and passes the names through fips_hw_counter_spell. */
void fips_hw_counter_list_add(struct fips_hw_counter_list *list, struct fips_hw_counter counter,
                              const char *set, const char *name, const char *description);

/* "set.name" for a vendor's counter, whose name other sets may have too. */
void fips_hw_counter_full_name(const struct fips_hw_counter *counter, struct fips_text *name);

/* A line for each: name, unit and description, separated by tabs. */
void fips_hw_counter_list_describe(const struct fips_hw_counter_list *list, struct fips_text *out);

/* "GPU Busy" becomes gpu_busy. */
void fips_hw_counter_spell(char spelling[FIPS_MAX_HW_COUNTER_NAME], const char *name,
                           size_t length);
