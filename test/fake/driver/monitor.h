/* What Intel's queries and AMD's monitors share: both count the work between two calls. */
#pragma once

#include "driver.h"

struct monitor {
    enum fake_vendor vendor;
    GLuint group;
    unsigned selected; /* AMD: a bit for each counter. */
    bool active, ended, unread;
    struct work_sums work; /* At the beginning while it is active, and then the difference. */
    uint64_t swaps, drains;
};

/* The current context; NULL if it lacks that vendor's extension. */
struct context *enter_vendor(const char *call, enum fake_vendor vendor);

/* For a call that is valid, but that the driver turns down. */
void refuse(struct context *context, GLenum error);

/* NULL if that is an invalid call. */
struct monitor *monitor_find(struct context *context, GLuint name, enum fake_vendor vendor);

void monitor_begin(struct context *context, struct monitor *monitor);
void monitor_end(struct context *context, struct monitor *monitor);
bool monitor_is_ready(const struct context *context, const struct monitor *monitor);

/* Counts as a wait if a result is pending. */
void monitor_wait(struct context *context, const struct monitor *monitor);
void monitor_delete(struct context *context, GLuint name, enum fake_vendor vendor);

float monitor_busy_percent(const struct monitor *monitor);

/* As Mesa does: without a NUL if it is cut short. */
void copy_name(char *to, size_t size, const char *name);
