#include "system/clients.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void read_info(struct fips_fdinfo *info, const struct fips_path *process, int fd)
{
    char text[8192];
    struct fips_path path = fips_path_format("%s/fdinfo/%d", process->text, fd);
    fips_file_read(&path, text, sizeof text);
    fips_fdinfo_parse(info, text);
}

/* Devices off the PCI bus have no drm-pdev, and before Linux 5.19 there is no driver either. */
static bool same_device(const struct fips_client *a, const struct fips_client *b)
{
    return strcmp(a->info.driver, b->info.driver) == 0 && strcmp(a->info.pdev, b->info.pdev) == 0 &&
           (*a->info.driver || strcmp(a->node, b->node) == 0);
}

static bool same_client(const struct fips_client *a, const struct fips_client *b)
{
    return same_device(a, b) && strcmp(a->info.client_id, b->info.client_id) == 0;
}

static void note_client(struct fips_clients *clients, const struct fips_path *process, int fd,
                        const char *node)
{
    struct fips_client found = {.fd = fd};
    snprintf(found.node, sizeof found.node, "%.15s", node);
    read_info(&found.info, process, fd);
    /* NVIDIA's driver reports no usage in fdinfo, only through NVML. */
    if (strcmp(found.info.driver, "nvidia-drm") == 0)
        return;
    for (size_t i = 0; i < clients->count; i++) {
        if (same_client(&clients->list[i], &found)) {
            clients->list[i].fd = fd;
            return;
        }
    }
    if (clients->count < FIPS_MAX_CLIENTS)
        clients->list[clients->count++] = found;
}

static void drop_closed(struct fips_clients *clients)
{
    for (size_t i = clients->count; i-- > 0;)
        if (clients->list[i].fd < 0)
            clients->list[i] = clients->list[--clients->count];
}

void fips_clients_scan(struct fips_clients *clients, const struct fips_path *process)
{
    static const char drm[] = "/dev/dri/", nvidia[] = "/dev/nvidia";
    for (size_t i = 0; i < clients->count; i++)
        clients->list[i].fd = -1;
    clients->nvidia_minors = 0;
    struct fips_path path = fips_path_format("%s/fd", process->text);
    DIR *folder = opendir(path.text);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        char target[64] = "";
        if (readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) <= 0)
            continue;
        if (strncmp(target, drm, strlen(drm)) == 0) {
            note_client(clients, process, atoi(entry->d_name), target + strlen(drm));
        } else if (strncmp(target, nvidia, strlen(nvidia)) == 0) {
            double minor = fips_number_at(target + strlen(nvidia), 0);
            if (minor < 64)
                clients->nvidia_minors |= UINT64_C(1) << (int)minor;
        }
    }
    if (folder)
        closedir(folder);
    drop_closed(clients);
}

/* v3d counts the jobs that it runs on the CPU as an engine. */
static double busiest_engine(const struct fips_usage *usage)
{
    double percent = NAN;
    for (size_t i = 0; i < usage->engine_count; i++)
        if (strcmp(usage->engines[i].name, "cpu") != 0 && !(usage->engines[i].percent <= percent))
            percent = usage->engines[i].percent;
    return percent;
}

/* Returns false if the descriptor leads elsewhere by now. */
static bool update(struct fips_client *client, const struct fips_path *process, uint64_t wall_ns)
{
    struct fips_client now = *client;
    read_info(&now.info, process, client->fd);
    if (!same_client(&now, client))
        return false;
    now.activity = fips_usage_unknown();
    if (client->was_read)
        fips_fdinfo_compare(&now.info, &client->info, wall_ns, &now.activity);
    if (busiest_engine(&now.activity) > 0)
        now.work += busiest_engine(&now.activity) * (double)wall_ns;
    *client = now;
    return true;
}

/* A program also holds the display's device, and any that its loader tried. */
static bool is_more_used(const struct fips_client *a, const struct fips_client *b)
{
    if (a->work != b->work)
        return a->work > b->work;
    if (fips_fdinfo_has_worked(&a->info) != fips_fdinfo_has_worked(&b->info))
        return fips_fdinfo_has_worked(&a->info);
    double a_bytes = a->info.memory_bytes > 0 ? a->info.memory_bytes : 0;
    double b_bytes = b->info.memory_bytes > 0 ? b->info.memory_bytes : 0;
    if (a_bytes != b_bytes)
        return a_bytes > b_bytes;
    return *a->node == 'r' && *b->node != 'r';
}

const struct fips_client *fips_clients_read(struct fips_clients *clients,
                                            const struct fips_path *process, uint64_t wall_ns,
                                            struct fips_usage *usage)
{
    const struct fips_client *chosen = NULL;
    for (struct fips_client *client = clients->list; client < clients->list + clients->count;
         client++) {
        client->was_read = update(client, process, wall_ns);
        if (client->was_read && (!chosen || is_more_used(client, chosen)))
            chosen = client;
    }
    for (size_t i = 0; chosen && i < clients->count; i++) {
        const struct fips_client *client = &clients->list[i];
        if (!client->was_read || !same_device(client, chosen))
            continue;
        for (size_t at = 0; at < client->activity.engine_count; at++)
            fips_usage_add_engine(usage, client->activity.engines[at].name,
                                  client->activity.engines[at].percent);
        if (!isnan(client->info.memory_bytes))
            usage->gpu_memory_bytes =
                client->info.memory_bytes +
                (isnan(usage->gpu_memory_bytes) ? 0 : usage->gpu_memory_bytes);
    }
    if (chosen)
        usage->frequency_mhz = chosen->info.frequency_mhz;
    fips_usage_offer_load(usage, busiest_engine(usage), FIPS_USAGE_FDINFO);
    return chosen;
}
