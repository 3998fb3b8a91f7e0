#include "base/settings.h"

#include <pthread.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"

static struct settings values;

static double number(const char *variable)
{
    const char *text = getenv(variable);
    if (!text)
        return 0;
    char *rest;
    double value = strtod(text, &rest);
    if (rest == text || *rest || !(value >= 0))
        DIE("%s=%s: expected a number, 0 or more", variable, text);
    return value;
}

static uint64_t microseconds_as_ns(const char *variable)
{
    return (uint64_t)(number(variable) * 1e3 + 1e-3); /* 0.29 * 1e3 is just under 290. */
}

static enum vsync_wait read_wait(void)
{
    static const char *const names[] = {
        [WAIT_AT_FIRST_USE] = "first-use",
        [WAIT_IN_SWAP] = "swap",
        [WAIT_AFTER_FLUSH] = "after-flush",
    };
    const char *name = getenv("RIG_WAIT");
    for (size_t wait = 0; wait < COUNT(names); wait++) {
        if (!name || strcmp(name, names[wait]) == 0)
            return wait;
    }
    DIE("RIG_WAIT=%s: expected first-use, swap or after-flush", name);
}

/* A copy, since the program may change its environment. */
static const char *text(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? must(strdup(value)) : NULL;
}

static void read_settings(void)
{
    double hz = number("RIG_HZ");
    values = (struct settings){
        .driver = text("RIG_DRIVER"),
        .ledger = text("RIG_LEDGER"),
        .draw_ns = microseconds_as_ns("RIG_DRAW_US"),
        .instance_ns = microseconds_as_ns("RIG_INSTANCE_US"),
        .timestamp_ns = microseconds_as_ns("RIG_TIMESTAMP_US"),
        .submit_gpu_ns = microseconds_as_ns("RIG_SUBMIT_GPU_US"),
        .submit_cpu_ns = microseconds_as_ns("RIG_SUBMIT_CPU_US"),
        .uptime_ns = number("RIG_UPTIME_S") * SECOND_NS,
        .refresh_ns = hz > 0 ? SECOND_NS / hz : 0,
        .wait = read_wait(),
        .poll_blocks = number("RIG_POLL_BLOCKS") > 0,
        .clock_drains = number("RIG_CLOCK_DRAINS") > 0,
    };
    if (!values.driver)
        DIE("RIG_DRIVER is not set; test/gpu_rig.py makes the whole environment");
}

const struct settings *settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &values;
}
