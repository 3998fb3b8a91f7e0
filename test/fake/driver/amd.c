/* AMD_performance_monitor, with Mesa's limits and those of its drivers. */
#include "monitor.h"

#include <string.h>

enum {
    GL_UNSIGNED_INT = 0x1405,
    COUNTER_TYPE = 0x8BC0,
    UNSIGNED_INT64 = 0x8BC2,
    PERCENTAGE = 0x8BC3,
    RESULT_AVAILABLE = 0x8BC4,
    RESULT = 0x8BC6,

    /* Ids are opaque. */
    CORE_GROUP = 0,
    MEMORY_GROUP = 70,
    FIRST_COUNTER = 100,
    MOST_ACTIVE = 2,
};

enum counter {
    DRAWS,
    ELAPSED,
    BUSY,
    RATIO,
    BYTES,
    COUNTERS
};

static const struct {
    const char *name;
    GLuint group;
    GLenum type;
} counters[] = {
    [DRAWS] = {"draws-seen", CORE_GROUP, GL_UNSIGNED_INT},
    [ELAPSED] = {"GPU-time-elapsed", CORE_GROUP, UNSIGNED_INT64},
    [BUSY] = {"GPU-busy", CORE_GROUP, PERCENTAGE},
    [RATIO] = {"hit-ratio", CORE_GROUP, GL_FLOAT},
    [BYTES] = {"bytes-read", MEMORY_GROUP, UNSIGNED_INT64},
};

static bool is_counter(struct context *context, GLuint group, GLuint id)
{
    return context &&
           require(context,
                   id - FIRST_COUNTER < COUNTERS && counters[id - FIRST_COUNTER].group == group,
                   "no such counter");
}

void glGetPerfMonitorGroupsAMD(GLint *count, GLsizei room, GLuint *groups)
{
    if (!enter_vendor(__func__, FAKE_AMD))
        return;
    *count = 2;
    for (GLint i = 0; i < *count && i < room; i++)
        groups[i] = i ? MEMORY_GROUP : CORE_GROUP;
}

void glGetPerfMonitorCountersAMD(GLuint group, GLint *count, GLint *most, GLsizei room, GLuint *ids)
{
    if (!enter_vendor(__func__, FAKE_AMD))
        return;
    *count = 0;
    *most = MOST_ACTIVE;
    for (GLuint i = 0; i < COUNTERS; i++)
        if (counters[i].group == group && ++*count <= room)
            ids[*count - 1] = FIRST_COUNTER + i;
}

void glGetPerfMonitorGroupStringAMD(GLuint group, GLsizei size, GLsizei *length, char *name)
{
    if (enter_vendor(__func__, FAKE_AMD))
        copy_name(name, size, group == CORE_GROUP ? "Core" : "Memory");
}

void glGetPerfMonitorCounterStringAMD(GLuint group, GLuint id, GLsizei size, GLsizei *length,
                                      char *name)
{
    if (is_counter(enter_vendor(__func__, FAKE_AMD), group, id))
        copy_name(name, size, counters[id - FIRST_COUNTER].name);
}

void glGetPerfMonitorCounterInfoAMD(GLuint group, GLuint id, GLenum what, void *data)
{
    struct context *context = enter_vendor(__func__, FAKE_AMD);
    if (is_counter(context, group, id) && require(context, what == COUNTER_TYPE, "no such state"))
        *(GLenum *)data = counters[id - FIRST_COUNTER].type;
}

void glGenPerfMonitorsAMD(GLsizei count, GLuint *names)
{
    struct context *context = enter_vendor(__func__, FAKE_AMD);
    for (GLsizei i = 0; context && i < count; i++) {
        count_add(FAKE_MONITORS_MADE, 1);
        struct monitor *monitor = allocate(sizeof *monitor);
        monitor->vendor = FAKE_AMD;
        names[i] = names_add(&context->monitors, monitor);
    }
}

void glDeletePerfMonitorsAMD(GLsizei count, GLuint *names)
{
    for (GLsizei i = 0; i < count; i++)
        monitor_delete(enter_vendor(__func__, FAKE_AMD), names[i], FAKE_AMD);
}

void glSelectPerfMonitorCountersAMD(GLuint name, GLboolean enable, GLuint group, GLint count,
                                    GLuint *ids)
{
    struct context *context = enter_vendor(__func__, FAKE_AMD);
    struct monitor *monitor = monitor_find(context, name, FAKE_AMD);
    if (!monitor ||
        !require(context, !monitor->selected || monitor->group == group, "iris takes one group"))
        return;
    monitor->group = group;
    monitor->ended = false; /* Its result is gone. */
    for (GLint i = 0; i < count; i++)
        if (is_counter(context, group, ids[i]))
            monitor->selected |= 1U << (ids[i] - FIRST_COUNTER);
}

void glBeginPerfMonitorAMD(GLuint name)
{
    struct context *context = enter_vendor(__func__, FAKE_AMD);
    struct monitor *monitor = monitor_find(context, name, FAKE_AMD);
    if (monitor && fake_settings()->unit_busy)
        refuse(context, GL_INVALID_OPERATION);
    else if (monitor && require(context, __builtin_popcount(monitor->selected) <= MOST_ACTIVE,
                                "too many counters"))
        monitor_begin(context, monitor);
}

void glEndPerfMonitorAMD(GLuint name)
{
    struct context *context = enter_vendor(__func__, FAKE_AMD);
    monitor_end(context, monitor_find(context, name, FAKE_AMD));
}

/* Returns the words written. */
static size_t write_entry(const struct monitor *monitor, enum counter counter, GLuint *words)
{
    uint64_t wide = counter == ELAPSED ? monitor->work.gpu_ns : monitor->work.calls << 33;
    float single = monitor_busy_percent(monitor) / (counter == RATIO ? 1024.0F : 1.0F);
    words[0] = monitor->group;
    words[1] = FIRST_COUNTER + counter;
    if (counters[counter].type == UNSIGNED_INT64) {
        memcpy(&words[2], &wide, sizeof wide);
        return 4;
    }
    words[2] = (GLuint)monitor->work.calls;
    if (counter != DRAWS)
        memcpy(&words[2], &single, sizeof single);
    return 3;
}

/* Like Mesa's, it pays no heed to `size`. */
void glGetPerfMonitorCounterDataAMD(GLuint name, GLenum what, GLsizei size, GLuint *data,
                                    GLint *written)
{
    struct context *context = enter_vendor(__func__, FAKE_AMD);
    struct monitor *monitor = monitor_find(context, name, FAKE_AMD);
    if (!monitor || !require(context, what == RESULT || what == RESULT_AVAILABLE, "no such state"))
        return;
    size_t words = 1;
    *data = monitor->selected && monitor_is_ready(context, monitor);
    if (*data && what == RESULT) {
        words = 0;
        for (int counter = COUNTERS - 1; counter >= 0; counter--)
            if (monitor->selected >> counter & 1)
                words += write_entry(monitor, counter, data + words);
    }
    *written = (GLint)(words * sizeof *data);
}
