#include "monitor.h"

#include <stdlib.h>
#include <string.h>

struct context *enter_vendor(const char *call, enum fake_vendor vendor)
{
    struct context *context = enter(call, ANY_API);
    return context && require(context, fake_settings()->vendors & vendor, "no extension") ? context
                                                                                          : NULL;
}

void refuse(struct context *context, GLenum error)
{
    if (!context->error)
        context->error = error;
}

void fake_raise(GLenum error)
{
    refuse(current_context(), error);
}

struct monitor *monitor_find(struct context *context, GLuint name, enum fake_vendor vendor)
{
    struct monitor *monitor = context ? names_get(&context->monitors, name) : NULL;
    return context && require(context, monitor && monitor->vendor == vendor, "no such handle")
               ? monitor
               : NULL;
}

bool monitor_is_ready(const struct context *context, const struct monitor *monitor)
{
    return monitor->ended && (context->drains > monitor->drains ||
                              context->swaps > monitor->swaps + fake_settings()->latency_frames);
}

void monitor_wait(struct context *context, const struct monitor *monitor)
{
    if (monitor->ended && !monitor_is_ready(context, monitor)) {
        count_add(FAKE_WAITS, 1);
        timeline_drain(context);
    }
}

void monitor_begin(struct context *context, struct monitor *monitor)
{
    if (!require(context, !context->monitor_active, "a monitor is active") ||
        !require(context, !context->open_list, "a list is open"))
        return;
    monitor_wait(context, monitor);
    spend(FAKE_MEASURING, fake_settings()->query_cpu_ns);
    context->monitor_active = monitor->active = monitor->unread = true;
    monitor->ended = false;
    monitor->work = context->work;
}

void monitor_end(struct context *context, struct monitor *monitor)
{
    if (!monitor || !require(context, monitor->active, "it was not begun"))
        return;
    context->monitor_active = monitor->active = false;
    monitor->ended = true;
    monitor->work = (struct work_sums){context->work.calls - monitor->work.calls,
                                       context->work.gpu_ns - monitor->work.gpu_ns,
                                       context->work.busy - monitor->work.busy};
    monitor->swaps = context->swaps;
    monitor->drains = context->drains;
}

void monitor_delete(struct context *context, GLuint name, enum fake_vendor vendor)
{
    struct monitor *monitor = monitor_find(context, name, vendor);
    if (!monitor || !require(context, !monitor->active, "it is active"))
        return;
    monitor_wait(context, monitor);
    names_set(&context->monitors, name, NULL);
    free(monitor);
}

float monitor_busy_percent(const struct monitor *monitor)
{
    return monitor->work.gpu_ns ? (float)monitor->work.busy / (float)monitor->work.gpu_ns : 0;
}

void copy_name(char *to, size_t size, const char *name)
{
    memcpy(to, name, size < strlen(name) + 1 ? size : strlen(name) + 1);
}
