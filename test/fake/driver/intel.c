/* INTEL_performance_query, with Mesa's names, kinds and limits. */
#include "monitor.h"

#include <string.h>

enum {
    REGISTERS = 1,
    RENDER,
    MEMORY,
    SETS = MEMORY,

    EVENT = 0x94F0,
    DURATION_RAW = 0x94F2,
    THROUGHPUT = 0x94F3,
    RAW = 0x94F4,
    TIMESTAMP = 0x94F5,
    UINT32 = 0x94F8,
    UINT64,
    FLOAT,
    DOUBLE,
    BOOL32,
    DONOT_FLUSH = 0x83F9,
};

static const char *const set_names[] = {NULL, "Pipeline Statistics Registers",
                                        "Render Metrics Basic set", "Memory Reads set"};

struct data {
    uint64_t vertices, elapsed_ns, bytes, hertz, began_ns;
    double halves;
    uint32_t draws, stalled;
    float busy;
};

#define AT(field) offsetof(struct data, field), sizeof((struct data){0}.field)

static const struct counter {
    GLuint set;
    const char *name;
    GLuint offset, size, kind, type;
} counters[] = {
    {REGISTERS, "N vertices submitted", AT(vertices), RAW, UINT64},
    {RENDER, "GPU Time Elapsed", AT(elapsed_ns), DURATION_RAW, UINT64},
    {RENDER, "GPU Busy", AT(busy), DURATION_RAW, FLOAT},
    {RENDER, "Draws Seen", AT(draws), EVENT, UINT32},
    {RENDER, "Half Draws", AT(halves), EVENT, DOUBLE},
    {RENDER, "Sampler Stalled", AT(stalled), EVENT, BOOL32},
    {RENDER, "AVG GPU Core Frequency", AT(hertz), EVENT, UINT64},
    {RENDER, "Query Begin Time", AT(began_ns), TIMESTAMP, UINT64},
    {MEMORY, "GPU Time Elapsed", AT(elapsed_ns), DURATION_RAW, UINT64},
    {MEMORY, "GTI Read Throughput", AT(bytes), THROUGHPUT, UINT64},
};

/* Ids count from 1 in each set. */
static const struct counter *counter_of(GLuint set, GLuint id)
{
    for (size_t i = 0; i < sizeof counters / sizeof *counters; i++)
        if (counters[i].set == set && --id == 0)
            return &counters[i];
    return NULL;
}

static struct context *enter_set(const char *call, GLuint set)
{
    struct context *context = enter_vendor(call, FAKE_INTEL);
    return context && require(context, set >= 1 && set <= SETS, "no such set") ? context : NULL;
}

void glGetFirstPerfQueryIdINTEL(GLuint *set)
{
    if (enter_vendor(__func__, FAKE_INTEL))
        *set = 1;
}

void glGetNextPerfQueryIdINTEL(GLuint set, GLuint *next)
{
    if (enter_set(__func__, set))
        *next = set < SETS ? set + 1 : 0;
}

void glGetPerfQueryInfoINTEL(GLuint set, GLuint name_size, char *name, GLuint *data_size,
                             GLuint *count, GLuint *instances, GLuint *capabilities)
{
    if (!enter_set(__func__, set))
        return;
    copy_name(name, name_size, set_names[set]);
    *data_size = sizeof(struct data);
    *count = *instances = *capabilities = 0;
    while (counter_of(set, *count + 1))
        ++*count;
}

void glGetPerfCounterInfoINTEL(GLuint set, GLuint id, GLuint name_size, char *name,
                               GLuint description_size, char *description, GLuint *offset,
                               GLuint *size, GLuint *kind, GLuint *type, GLuint64 *most)
{
    struct context *context = enter_set(__func__, set);
    const struct counter *counter = counter_of(set, id);
    if (!context || !require(context, counter, "no such counter"))
        return;
    copy_name(name, name_size, counter->name);
    copy_name(description, description_size, "Made up,\tand\nawkward: \033[31m\xff");
    *offset = counter->offset;
    *size = counter->size;
    *kind = counter->kind;
    *type = counter->type;
    *most = 0;
}

void glCreatePerfQueryINTEL(GLuint set, GLuint *handle)
{
    struct context *context = enter_set(__func__, set);
    if (!context)
        return;
    if (fake_count(FAKE_MONITORS_MADE) == fake_settings()->most_monitors) {
        refuse(context, GL_OUT_OF_MEMORY);
        return;
    }
    count_add(FAKE_MONITORS_MADE, 1);
    struct monitor *monitor = allocate(sizeof *monitor);
    *monitor = (struct monitor){.vendor = FAKE_INTEL, .group = set};
    *handle = names_add(&context->monitors, monitor);
}

void glDeletePerfQueryINTEL(GLuint handle)
{
    monitor_delete(enter_vendor(__func__, FAKE_INTEL), handle, FAKE_INTEL);
}

static bool another_set_has_users(const struct context *context, GLuint set)
{
    for (GLuint name = 1; name < context->monitors.capacity; name++) {
        const struct monitor *other = names_get(&context->monitors, name);
        if (other && other->unread && other->group != set && other->group != REGISTERS)
            return true;
    }
    return false;
}

void glBeginPerfQueryINTEL(GLuint handle)
{
    struct context *context = enter_vendor(__func__, FAKE_INTEL);
    struct monitor *monitor = monitor_find(context, handle, FAKE_INTEL);
    if (!monitor)
        return;
    if (monitor->group != REGISTERS && fake_settings()->unit_busy)
        refuse(context, GL_INVALID_OPERATION);
    else if (require(context,
                     monitor->group == REGISTERS || !another_set_has_users(context, monitor->group),
                     "another set has results to be read"))
        monitor_begin(context, monitor);
}

void glEndPerfQueryINTEL(GLuint handle)
{
    struct context *context = enter_vendor(__func__, FAKE_INTEL);
    monitor_end(context, monitor_find(context, handle, FAKE_INTEL));
}

void glGetPerfQueryDataINTEL(GLuint handle, GLuint flags, GLsizei size, void *data, GLuint *written)
{
    struct context *context = enter_vendor(__func__, FAKE_INTEL);
    struct monitor *monitor = monitor_find(context, handle, FAKE_INTEL);
    if (!monitor || !require(context, monitor->ended, "it has no result") ||
        !require(context, size >= (GLsizei)sizeof(struct data), "the whole set is written"))
        return;
    if (flags != DONOT_FLUSH)
        monitor_wait(context, monitor);
    *written = 0;
    if (!monitor_is_ready(context, monitor))
        return;
    uint64_t calls = monitor->work.calls;
    struct data result = {.vertices = 3 * calls,
                          .elapsed_ns = monitor->work.gpu_ns,
                          .bytes = calls << 33,
                          .hertz = 1100000000,
                          .began_ns = fake_now_ns(),
                          .halves = (double)calls / 2,
                          .draws = (uint32_t)calls,
                          .stalled = monitor_busy_percent(monitor) > 50 ? 0xffffffff : 0,
                          .busy = monitor_busy_percent(monitor)};
    memcpy(data, &result, sizeof result);
    *written = sizeof result;
    monitor->unread = false;
}
