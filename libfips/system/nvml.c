#include "system/nvml.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/util.h"

enum {
    SUCCESS = 0,
    NOT_FOUND = 6,
    INSUFFICIENT_SIZE = 7,
    CLOCK_GRAPHICS = 0,
    SPARE_ITEMS = 16,
    MOST_ITEMS = 65536
};

/* The driver takes a sample every 1/6 s to 1 s. */
static const uint64_t longest_sample_ns = FIPS_SECOND;
static const uint64_t choice_lasts_ns = FIPS_SECOND;

struct rates {
    unsigned gpu, memory;
};

struct memory {
    uint64_t total, free, used;
};

struct process {
    unsigned pid;
    uint64_t used_bytes; /* all ones if unknown */
    unsigned gpu_instance, compute_instance;
};

struct sample {
    unsigned pid;
    uint64_t time_us;
    unsigned percent[FIPS_NVML_ENGINES];
};

static const char *const engine_names[FIPS_NVML_ENGINES] = {"sm", "mem", "enc", "dec"};

static struct fips_nvml_library *const api = &fips_nvml_library;

#define CALL(function, ...) (api->function ? api->function(__VA_ARGS__) : -1)

static void load(void)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (library) {
        api->shutdown = dlsym(library, "nvmlShutdown");
        api->count = dlsym(library, "nvmlDeviceGetCount_v2");
        api->by_index = dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
        api->minor = dlsym(library, "nvmlDeviceGetMinorNumber");
        api->rates = dlsym(library, "nvmlDeviceGetUtilizationRates");
        api->memory = dlsym(library, "nvmlDeviceGetMemoryInfo");
        api->clock = dlsym(library, "nvmlDeviceGetClockInfo");
        api->power = dlsym(library, "nvmlDeviceGetPowerUsage");
        api->processes = dlsym(library, "nvmlDeviceGetGraphicsRunningProcesses_v2");
        api->samples = dlsym(library, "nvmlDeviceGetProcessUtilization");
        api->init = dlsym(library, "nvmlInit_v2");
    }
    dlerror();
}

void fips_nvml_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
}

/* Whether the device lists the process. If so, and its memory is known, `bytes` gets that. */
static bool find_process(void *device, uint32_t pid, double *bytes)
{
    unsigned count = 0;
    if (CALL(processes, device, &count, NULL) != INSUFFICIENT_SIZE || count > MOST_ITEMS)
        return false;
    count += SPARE_ITEMS;
    struct process *list = calloc(count, sizeof *list);
    bool listed = list && CALL(processes, device, &count, list) == SUCCESS, found = false;
    for (unsigned i = 0; listed && !found && i < count; i++) {
        found = list[i].pid == pid;
        if (found && list[i].used_bytes != UINT64_MAX)
            *bytes = (double)list[i].used_bytes;
    }
    free(list);
    return found;
}

/* The driver opens every GPU, so an open node settles it only if there is no other. Else the
 * process's memory decides, and that may arrive after its first context. */
static void choose_device(struct fips_nvml *nvml, uint32_t pid, uint64_t minors)
{
    unsigned count, candidates = 0;
    void *candidate = NULL, *chosen = NULL;
    double most_bytes = -1;
    if (CALL(count, &count) != SUCCESS)
        return;
    for (unsigned i = 0; i < count; i++) {
        void *device;
        unsigned minor;
        if (CALL(by_index, i, &device) != SUCCESS ||
            (CALL(minor, device, &minor) == SUCCESS && minor < 64 && !(minors >> minor & 1)))
            continue;
        candidates++;
        candidate = device;
        double bytes = 0;
        if (find_process(device, pid, &bytes) && bytes > most_bytes) {
            most_bytes = bytes;
            chosen = device;
        }
    }
    if (candidates == 1)
        chosen = candidate;
    if (chosen && chosen != nvml->device)
        *nvml = (struct fips_nvml){.tried = true, .started = true, .device = chosen};
    nvml->has_other_devices = candidates > 1;
    nvml->chosen_for_ns = 0;
}

/* A process that did nothing has no samples. */
static void take_samples(struct fips_nvml *nvml, uint32_t pid, const struct sample *samples,
                         unsigned count)
{
    double sums[FIPS_NVML_ENGINES] = {0}, own = 0;
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        nvml->newest_sample_us = FIPS_MAX(nvml->newest_sample_us, sample->time_us);
        own += sample->pid == pid;
        for (int i = 0; sample->pid == pid && i < FIPS_NVML_ENGINES; i++)
            sums[i] += sample->percent[i];
    }
    for (int i = 0; i < FIPS_NVML_ENGINES; i++)
        nvml->percent[i] = sums[i] / FIPS_MAX(own, 1);
    nvml->knows_process |= own > 0;
    nvml->has_samples = true;
    nvml->unsampled_ns = 0;
}

/* Returns whether nvml->percent holds the process's own figures. */
static bool follow_process(struct fips_nvml *nvml, uint32_t pid, uint64_t wall_ns)
{
    unsigned count = 0;
    struct sample *samples = NULL;
    int status = CALL(samples, nvml->device, NULL, &count, nvml->newest_sample_us);
    if ((status == INSUFFICIENT_SIZE || status == SUCCESS) && count <= MOST_ITEMS) {
        count += SPARE_ITEMS;
        samples = calloc(count, sizeof *samples);
        status =
            samples ? CALL(samples, nvml->device, samples, &count, nvml->newest_sample_us) : -1;
    }
    /* A period may fall between two samples: then the last one stands. */
    nvml->unsampled_ns += wall_ns;
    if (samples && status == SUCCESS && count) {
        take_samples(nvml, pid, samples, count);
    } else if (nvml->unsampled_ns > longest_sample_ns) {
        static const struct sample none;
        take_samples(nvml, pid, &none, 0);
    }
    free(samples);
    return (status == SUCCESS || status == NOT_FOUND) && nvml->has_samples && nvml->knows_process;
}

void fips_nvml_read(struct fips_nvml *nvml, uint32_t pid, uint64_t minors, uint64_t wall_ns,
                    struct fips_usage *usage)
{
    if (api->is_exiting)
        return;
    if (!nvml->tried) {
        nvml->tried = true;
        fips_nvml_load();
        nvml->started = api->init && api->init() == SUCCESS;
    }
    nvml->chosen_for_ns += wall_ns;
    if (nvml->started &&
        (!nvml->device || (nvml->has_other_devices && nvml->chosen_for_ns >= choice_lasts_ns)))
        choose_device(nvml, pid, minors);
    if (!nvml->device)
        return;

    struct memory memory;
    if (find_process(nvml->device, pid, &usage->gpu_memory_bytes))
        nvml->knows_process = nvml->lists_process = true;
    else if (!nvml->lists_process && CALL(memory, nvml->device, &memory) == SUCCESS)
        usage->gpu_memory_bytes = (double)memory.used;

    if (follow_process(nvml, pid, wall_ns)) {
        for (int i = 0; i < FIPS_NVML_ENGINES; i++)
            fips_usage_add_engine(usage, engine_names[i], nvml->percent[i]);
        fips_usage_offer_load(usage, nvml->percent[0], FIPS_USAGE_NVML);
    }
    struct rates rates;
    if (CALL(rates, nvml->device, &rates) == SUCCESS) {
        fips_usage_offer_load(usage, rates.gpu, FIPS_USAGE_NVML);
        usage->gpu_idle_percent = (double)fips_minus_or_zero(100, rates.gpu);
    }
    unsigned value;
    if (CALL(clock, nvml->device, CLOCK_GRAPHICS, &value) == SUCCESS)
        usage->frequency_mhz = value;
    if (CALL(power, nvml->device, &value) == SUCCESS)
        usage->power_w = value / 1e3;
}

void fips_nvml_close(struct fips_nvml *nvml)
{
    if (nvml->started && api->shutdown && !api->is_exiting)
        api->shutdown();
    *nvml = (struct fips_nvml){0};
}
