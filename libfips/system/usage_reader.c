#include "system/usage_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "records/renderers.h"
#include "system/nvml.h"
#include "system/sysfs.h"

/* Words of /proc/PID/stat after the command's name, and of statm. */
enum {
    STAT_USER_TICKS = 11,
    STAT_SYSTEM_TICKS = 12,
    STAT_START_TICKS = 19,
    STATM_RESIDENT_PAGES = 1
};

/* A game may have thousands of descriptors, so they are not gone through for every frame. */
static const uint64_t rescan_ns = 500 * FIPS_MS;

struct fips_usage_reader {
    uint32_t pid;
    struct fips_path root, process;
    bool is_software, names_nvidia;
    bool was_read;
    uint64_t read_ns, scanned_ns;
    double user_ticks, system_ticks, start_ticks;
    struct fips_clients clients;
    struct fips_sysfs sysfs;
    struct fips_nvml nvml;
};

static bool names_nvidia(const char *renderer)
{
    /* Older drivers leave the maker out: "GeForce GTX 1080/PCIe/SSE2". */
    return strstr(renderer, "NVIDIA") || strstr(renderer, "/PCIe");
}

void fips_usage_reader_prepare(const char *renderer)
{
    if (names_nvidia(renderer))
        fips_nvml_load();
}

struct fips_usage_reader *fips_usage_reader_open(uint32_t pid, const char *renderer)
{
    struct fips_usage_reader *reader = fips_pages_create(sizeof *reader);
    if (!reader)
        return NULL;
    const char *root = secure_getenv(FIPS_SYSTEM_ROOT_VARIABLE);
    reader->pid = pid;
    reader->root = fips_path_format("%s", root ? root : "");
    reader->process = fips_path_format("%s/proc/%" PRIu32, reader->root.text, pid);
    reader->is_software = fips_renderer_has(renderer, FIPS_QUIRK_SOFTWARE);
    reader->names_nvidia = names_nvidia(renderer);
    reader->start_ticks = NAN;
    return reader;
}

static double cpu_percent(double *last_ticks, double ticks, uint64_t wall_ns)
{
    double seconds = (ticks - *last_ticks) / (double)sysconf(_SC_CLK_TCK);
    *last_ticks = ticks;
    return wall_ns && seconds >= 0 ? 100 * seconds * 1e9 / (double)wall_ns : NAN;
}

static bool read_process(struct fips_usage_reader *reader, uint64_t wall_ns,
                         struct fips_usage *usage)
{
    char stat[1024];
    struct fips_path path = fips_path_format("%s/stat", reader->process.text);
    /* The command's name may hold anything, brackets too. */
    const char *words = fips_file_read(&path, stat, sizeof stat) ? strrchr(stat, ')') : NULL;
    if (!words++)
        return false;
    /* With another start time, the id has been reused. With no pages, the process has ended. */
    double start_ticks = fips_number_at(words, STAT_START_TICKS);
    if (isnan(reader->start_ticks))
        reader->start_ticks = start_ticks;
    path = fips_path_format("%s/statm", reader->process.text);
    double pages = fips_file_number(&path, STATM_RESIDENT_PAGES);
    if (start_ticks != reader->start_ticks || !(pages > 0))
        return false;
    usage->resident_bytes = pages * (double)sysconf(_SC_PAGESIZE);
    usage->cpu_user_percent =
        cpu_percent(&reader->user_ticks, fips_number_at(words, STAT_USER_TICKS), wall_ns);
    usage->cpu_system_percent =
        cpu_percent(&reader->system_ticks, fips_number_at(words, STAT_SYSTEM_TICKS), wall_ns);
    return true;
}

static void read_gpu(struct fips_usage_reader *reader, uint64_t wall_ns, struct fips_usage *usage)
{
    struct fips_clients *clients = &reader->clients;
    if (!reader->was_read || reader->read_ns - reader->scanned_ns >= rescan_ns) {
        fips_clients_scan(clients, &reader->process);
        reader->scanned_ns = reader->read_ns;
    }
    /* With two GPUs, libglvnd has both drivers open their devices. */
    if (clients->nvidia_minors && (reader->names_nvidia || !clients->count)) {
        fips_nvml_read(&reader->nvml, reader->pid, clients->nvidia_minors, wall_ns, usage);
        return;
    }
    const struct fips_client *client = fips_clients_read(clients, &reader->process, wall_ns, usage);
    if (client)
        fips_sysfs_read(&reader->sysfs, reader->root.text, client, wall_ns, usage);
    else
        *reader->sysfs.node = '\0'; /* its counters would span more than the next period */
}

bool fips_usage_reader_read(struct fips_usage_reader *reader, uint64_t now_ns,
                            struct fips_usage *usage)
{
    *usage = fips_usage_unknown();
    if (!reader)
        return false;
    uint64_t wall_ns = reader->was_read ? fips_minus_or_zero(now_ns, reader->read_ns) : 0;
    reader->read_ns = now_ns;
    bool alive = read_process(reader, wall_ns, usage);
    if (alive && !reader->is_software)
        read_gpu(reader, wall_ns, usage);
    reader->was_read = alive;
    return alive;
}

void fips_usage_reader_restart(struct fips_usage_reader *reader)
{
    if (reader)
        reader->was_read = false;
}

void fips_usage_reader_close(struct fips_usage_reader *reader)
{
    if (reader)
        fips_nvml_close(&reader->nvml);
    fips_pages_destroy(reader, sizeof *reader);
}
