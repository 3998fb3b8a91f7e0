/* A stand-in for libnvidia-ml.so.1, with the layouts and statuses of nvml.h. Its answers are files
 * of numbers in the folder NVML_STATE: DEVICE.QUESTION. Without its file, a call is unsupported.
 * Each nvmlInit adds its caller's process id to the file "callers". */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SUCCESS = 0,
    UNINITIALISED = 1,
    INVALID_ARGUMENT = 2,
    UNSUPPORTED = 3,
    NOT_FOUND = 6,
    INSUFFICIENT_SIZE = 7,
    NO_DRIVER = 9
};

struct answer {
    int status;
    unsigned count;
    unsigned long long numbers[600];
};

struct process {
    unsigned pid;
    unsigned long long used;
    unsigned gpu_instance, compute_instance;
};

struct sample {
    unsigned pid;
    unsigned long long time;
    unsigned sm, mem, enc, dec;
};

static int users;

static FILE *open_state(const char *name, const char *mode)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("NVML_STATE"), name);
    return fopen(path, mode);
}

/* A handle is its device's index plus one. */
static struct answer ask(uintptr_t handle, const char *question)
{
    char name[64];
    snprintf(name, sizeof name, "%u.%s", (unsigned)handle - 1, question);
    FILE *file = open_state(name, "r");
    struct answer answer = {.status = !users ? UNINITIALISED : file ? SUCCESS : UNSUPPORTED};
    while (file && answer.count < 600 && fscanf(file, "%llu", &answer.numbers[answer.count]) == 1)
        answer.count++;
    if (file)
        fclose(file);
    return answer;
}

static int give(uintptr_t handle, const char *question, unsigned *values)
{
    struct answer answer = ask(handle, question);
    for (unsigned i = 0; i < answer.count; i++)
        values[i] = (unsigned)answer.numbers[i];
    return answer.status;
}

int nvmlInit_v2(void)
{
    FILE *callers = open_state("callers", "a");
    fprintf(callers, "%d\n", getpid());
    fclose(callers);
    bool has_driver = ask(1, "minor").count;
    users += has_driver;
    return has_driver ? SUCCESS : NO_DRIVER;
}

int nvmlShutdown(void)
{
    if (users-- == 0)
        abort();
    return SUCCESS;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    for (*count = 0; ask(*count + 1, "minor").count;)
        ++*count;
    return users ? SUCCESS : UNINITIALISED;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, uintptr_t *handle)
{
    *handle = index + 1;
    return ask(*handle, "minor").count ? SUCCESS : INVALID_ARGUMENT;
}

int nvmlDeviceGetMinorNumber(uintptr_t handle, unsigned *minor)
{
    return give(handle, "minor", minor);
}

int nvmlDeviceGetUtilizationRates(uintptr_t handle, unsigned *gpu_and_memory)
{
    return give(handle, "rates", gpu_and_memory);
}

int nvmlDeviceGetClockInfo(uintptr_t handle, int type, unsigned *mhz)
{
    return give(handle, type ? "other_clock" : "clock", mhz);
}

int nvmlDeviceGetPowerUsage(uintptr_t handle, unsigned *milliwatts)
{
    return give(handle, "power", milliwatts);
}

int nvmlDeviceGetMemoryInfo(uintptr_t handle, unsigned long long *total_free_used)
{
    struct answer answer = ask(handle, "memory");
    for (unsigned i = 0; i < answer.count; i++)
        total_free_used[i] = answer.numbers[i];
    return answer.status;
}

/* The file has pairs: pid, bytes. */
int nvmlDeviceGetGraphicsRunningProcesses_v2(uintptr_t handle, unsigned *count,
                                             struct process *list)
{
    struct answer answer = ask(handle, "processes");
    unsigned room = *count;
    *count = answer.count / 2;
    for (size_t i = 0; i < *count && *count <= room; i++)
        list[i] = (struct process){answer.numbers[2 * i], answer.numbers[2 * i + 1], ~0U, ~0U};
    return *count > room ? INSUFFICIENT_SIZE : answer.status;
}

/* The file has sixes: pid, microseconds, and the four percentages. */
int nvmlDeviceGetProcessUtilization(uintptr_t handle, struct sample *list, unsigned *count,
                                    unsigned long long since)
{
    struct answer answer = ask(handle, "samples");
    if (answer.status)
        return answer.status;
    if (!list || *count < answer.count / 6) {
        *count = answer.count / 6;
        return INSUFFICIENT_SIZE;
    }
    *count = 0;
    for (const unsigned long long *at = answer.numbers; at < answer.numbers + answer.count; at += 6)
        if (at[1] > since)
            list[(*count)++] = (struct sample){at[0], at[1], at[2], at[3], at[4], at[5]};
    return *count ? SUCCESS : NOT_FOUND;
}
