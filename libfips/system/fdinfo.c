#include "system/fdinfo.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

/* A prefix comes before any shorter one that it starts with. */
static const struct {
    const char *prefix;
    enum fips_engine_key key;
} engine_keys[] = {
    {"drm-engine-capacity-", FIPS_ENGINE_CAPACITY},
    {"drm-engine-", FIPS_ENGINE_NS},
    {"drm-cycles-", FIPS_ENGINE_CYCLES},
    {"drm-total-cycles-", FIPS_ENGINE_TOTAL_CYCLES},
    {"drm-maxfreq-", FIPS_ENGINE_MAX_HZ},
    {"drm-curfreq-", FIPS_ENGINE_CURRENT_HZ},
};

/* Three views of the same buffers, best first. drm-memory- is amdgpu's old name for resident. */
static const char *const memory_keys[] = {"drm-resident-", "drm-memory-", "drm-total-"};

static const struct {
    const char *word;
    uint64_t factor;
} units[] = {{"", 1},   {"ns", 1},     {"KiB", 1 << 10}, {"MiB", 1 << 20},
             {"Hz", 1}, {"KHz", 1000}, {"MHz", 1000000}};

static const char *after_prefix(const char *key, const char *prefix)
{
    return strncmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : NULL;
}

static bool parse_quantity(const char *value, uint64_t *quantity)
{
    if (*value < '0' || *value > '9')
        return false;
    char *unit;
    uint64_t number = strtoull(value, &unit, 10);
    unit += strspn(unit, " \t");
    for (size_t i = 0; i < FIPS_COUNT(units); i++)
        if (strcmp(unit, units[i].word) == 0)
            return !__builtin_mul_overflow(number, units[i].factor, quantity);
    return false;
}

/* engine_count if there is none. */
static size_t find_engine(const struct fips_fdinfo *info, const char *name)
{
    size_t at = 0;
    while (at < info->engine_count && strcmp(info->engines[at].name, name) != 0)
        at++;
    return at;
}

/* NULL if there is no room, or the name has characters that the monitor's file cannot hold. */
static struct fips_fdinfo_engine *engine_named(struct fips_fdinfo *info, const char *name)
{
    size_t at = find_engine(info, name);
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    if (at == FIPS_MAX_ENGINES || !length || name[length] || length >= FIPS_ENGINE_NAME_BYTES)
        return NULL;
    if (at == info->engine_count)
        memcpy(info->engines[info->engine_count++].name, name, length + 1);
    return &info->engines[at];
}

static void take_quantity(struct fips_fdinfo *info, double *memory_bytes, const char *key,
                          uint64_t quantity)
{
    for (size_t i = 0; i < FIPS_COUNT(engine_keys); i++) {
        const char *name = after_prefix(key, engine_keys[i].prefix);
        if (!name)
            continue;
        struct fips_fdinfo_engine *engine = engine_named(info, name);
        if (engine) {
            engine->values[engine_keys[i].key] = quantity;
            engine->has[engine_keys[i].key] = true;
        }
        if (engine_keys[i].key == FIPS_ENGINE_CURRENT_HZ && isnan(info->frequency_mhz))
            info->frequency_mhz = (double)quantity / 1e6;
        return;
    }
    for (size_t i = 0; i < FIPS_COUNT(memory_keys); i++)
        if (after_prefix(key, memory_keys[i]))
            memory_bytes[i] = (isnan(memory_bytes[i]) ? 0 : memory_bytes[i]) + (double)quantity;
}

void fips_fdinfo_parse(struct fips_fdinfo *info, char *text)
{
    *info = (struct fips_fdinfo){.memory_bytes = NAN, .frequency_mhz = NAN};
    double memory_bytes[FIPS_COUNT(memory_keys)] = {NAN, NAN, NAN};
    /* A last line without its end was cut short. */
    for (char *key = text, *end; (end = strchr(key, '\n')); key = end + 1) {
        *end = '\0';
        char *value = strchr(key, ':');
        if (!value)
            continue;
        *value++ = '\0';
        value += strspn(value, " \t");
        uint64_t quantity;
        if (strcmp(key, "drm-driver") == 0)
            snprintf(info->driver, sizeof info->driver, "%s", value);
        else if (strcmp(key, "drm-pdev") == 0)
            snprintf(info->pdev, sizeof info->pdev, "%s", value);
        else if (strcmp(key, "drm-client-id") == 0)
            snprintf(info->client_id, sizeof info->client_id, "%s", value);
        else if (parse_quantity(value, &quantity))
            take_quantity(info, memory_bytes, key, quantity);
    }
    for (size_t i = 0; i < FIPS_COUNT(memory_keys) && isnan(info->memory_bytes); i++)
        info->memory_bytes = memory_bytes[i];
}

static double advance(struct fips_fdinfo_engine *now, const struct fips_fdinfo_engine *before,
                      enum fips_engine_key key)
{
    now->values[key] = FIPS_MAX(now->values[key], before->values[key]);
    return (double)(now->values[key] - before->values[key]);
}

/* How many of the engine's instances were busy, on average. */
static double busy_instances(struct fips_fdinfo_engine *now,
                             const struct fips_fdinfo_engine *before, double wall_ns)
{
    double ns = advance(now, before, FIPS_ENGINE_NS);
    double cycles = advance(now, before, FIPS_ENGINE_CYCLES);
    double total_cycles = advance(now, before, FIPS_ENGINE_TOTAL_CYCLES);
    if (now->has[FIPS_ENGINE_NS])
        return ns / wall_ns;
    if (!now->has[FIPS_ENGINE_CYCLES])
        return NAN;
    /* This clock, unlike the client's counters, did not start from zero. */
    if (now->has[FIPS_ENGINE_TOTAL_CYCLES])
        return before->has[FIPS_ENGINE_TOTAL_CYCLES] && total_cycles > 0 ? cycles / total_cycles
                                                                         : NAN;
    uint64_t hz = now->values[FIPS_ENGINE_CURRENT_HZ] ? now->values[FIPS_ENGINE_CURRENT_HZ]
                                                      : now->values[FIPS_ENGINE_MAX_HZ];
    return hz ? cycles / ((double)hz * wall_ns / 1e9) : NAN;
}

void fips_fdinfo_compare(struct fips_fdinfo *now, const struct fips_fdinfo *before,
                         uint64_t wall_ns, struct fips_usage *usage)
{
    /* amdgpu lists an engine from its first use. */
    static const struct fips_fdinfo_engine unused;
    for (size_t i = 0; i < now->engine_count; i++) {
        struct fips_fdinfo_engine *engine = &now->engines[i];
        size_t at = find_engine(before, engine->name);
        double busy = busy_instances(
            engine, at < before->engine_count ? &before->engines[at] : &unused, (double)wall_ns);
        double capacity = (double)FIPS_MAX(engine->values[FIPS_ENGINE_CAPACITY], 1);
        if (wall_ns && !isnan(busy))
            fips_usage_add_engine(usage, engine->name, 100 * busy / capacity);
    }
}

bool fips_fdinfo_has_worked(const struct fips_fdinfo *info)
{
    for (size_t i = 0; i < info->engine_count; i++)
        if (info->engines[i].values[FIPS_ENGINE_NS] || info->engines[i].values[FIPS_ENGINE_CYCLES])
            return true;
    return false;
}
