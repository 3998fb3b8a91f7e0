/*
 * The counters that a context can measure over a span. The code calls them meters, to tell them
 * from the API counters. This part is free of process-wide state, and serves `fips counters` too.
 */
#pragma once

#include "base/text.h"

enum {
    FIPS_MAX_METER_NAME = 96
};

/* How to reach the current context. */
struct fips_gl_source {
    const void *data;
    void (*(*function)(const void *data, const char *name))(void);
    bool (*has_extension)(const void *data, const char *name); /* without its "GL_" */
    int version;                                               /* 46 for 4.6 */
    bool is_es;
};

struct fips_meter {
    const struct fips_meter_backend *backend; /* NULL for a figure derived from others */
    char set[FIPS_MAX_METER_NAME], name[FIPS_MAX_METER_NAME];
    const char *unit;
    char *description;
    bool averaged; /* by time; otherwise it is summed */

    /* The meters that one handle measures have one `group`, and are at most `most_at_once`. */
    uint32_t group, most_at_once;
    uint32_t id, type, offset, data_size; /* as the back end needs them */
};

struct fips_offer {
    struct fips_meter_gl *gl; /* NULL if memory ran out */
    struct fips_meter *meters;
    size_t count, capacity;
};

/* Asks the current context. `held_error` is as in struct fips_meter_gl. */
void fips_offer_init(struct fips_offer *offer, const struct fips_gl_source *source,
                     unsigned *held_error);
void fips_offer_free(struct fips_offer *offer);

/* For back ends. Copies the strings, and spells the names. */
void fips_offer_add(struct fips_offer *offer, struct fips_meter meter, const char *set,
                    const char *name, const char *description);

/* "set.name" for a vendor's counter, whose name other sets may have too. */
void fips_meter_full_name(const struct fips_meter *meter, struct fips_text *name);

/* A line for each: name, unit and description, parted by tabs. */
void fips_offer_describe(const struct fips_offer *offer, struct fips_text *out);

/* "GPU Busy" becomes gpu_busy. */
void fips_meter_spell(char spelling[FIPS_MAX_METER_NAME], const char *name, size_t length);
