#include "system/usage.h"

#include <stdio.h>
#include <string.h>

#include "base/util.h"

const char *const fips_usage_source_words[] = {"", "fdinfo", "sysfs", "nvml", "timing", NULL};

struct fips_usage fips_usage_unknown(void)
{
    return (struct fips_usage){.cpu_user_percent = NAN,
                               .cpu_system_percent = NAN,
                               .gpu_percent = NAN,
                               .gpu_idle_percent = NAN,
                               .frequency_mhz = NAN,
                               .voltage_v = NAN,
                               .power_w = NAN,
                               .gpu_memory_bytes = NAN,
                               .resident_bytes = NAN};
}

void fips_usage_offer_load(struct fips_usage *usage, double percent, enum fips_usage_source source)
{
    if (usage->source || isnan(percent))
        return;
    usage->source = source;
    usage->gpu_percent = FIPS_MIN(percent, 100);
    if (isnan(usage->gpu_idle_percent))
        usage->gpu_idle_percent = 100 - usage->gpu_percent;
}

void fips_usage_add_engine(struct fips_usage *usage, const char *name, double percent)
{
    size_t at = 0;
    while (at < usage->engine_count && strcmp(usage->engines[at].name, name) != 0)
        at++;
    if (at == FIPS_MAX_ENGINES)
        return;
    struct fips_engine_usage *engine = &usage->engines[at];
    if (at == usage->engine_count) {
        usage->engine_count++;
        snprintf(engine->name, sizeof engine->name, "%s", name);
        engine->percent = 0;
    }
    engine->percent = FIPS_MIN(engine->percent + percent, 100);
}
