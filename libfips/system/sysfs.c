#include "system/sysfs.h"

#include <string.h>

/* Under /sys/class/drm/NODE/device. The first that exists for a gauge is used. */
static const struct {
    enum fips_gauge gauge;
    const char *pattern;
    double scale;
} files[] = {
    /* i915 */
    {FIPS_GAUGE_MHZ, "drm/card*/gt_act_freq_mhz", 1},
    {FIPS_GAUGE_MHZ, "drm/card*/gt_cur_freq_mhz", 1},
    {FIPS_GAUGE_IDLE_MS, "drm/card*/power/rc6_residency_ms", 1},
    /* xe */
    {FIPS_GAUGE_MHZ, "tile0/gt0/freq0/act_freq", 1},
    {FIPS_GAUGE_IDLE_MS, "tile0/gt0/gtidle/idle_residency_ms", 1},
    /* amdgpu */
    {FIPS_GAUGE_BUSY_PERCENT, "gpu_busy_percent", 1},
    /* Any driver */
    {FIPS_GAUGE_MHZ, "hwmon/hwmon*/freq1_input", 1e-6},
    {FIPS_GAUGE_MHZ, "devfreq/*/cur_freq", 1e-6},
    {FIPS_GAUGE_VOLTS, "hwmon/hwmon*/in0_input", 1e-3},
    {FIPS_GAUGE_WATTS, "hwmon/hwmon*/power1_average", 1e-6},
    {FIPS_GAUGE_WATTS, "hwmon/hwmon*/power1_input", 1e-6},
    {FIPS_GAUGE_JOULES, "hwmon/hwmon*/energy1_input", 1e-6},
    /* xe's package, where it has no figure for the whole card */
    {FIPS_GAUGE_VOLTS, "hwmon/hwmon*/in1_input", 1e-3},
    {FIPS_GAUGE_JOULES, "hwmon/hwmon*/energy2_input", 1e-6},
};

static void find_files(struct fips_sysfs *sysfs, const char *root, const struct fips_client *client)
{
    *sysfs = (struct fips_sysfs){0};
    memcpy(sysfs->node, client->node, sizeof sysfs->node);
    struct fips_path device = fips_path_format("%s/sys/class/drm/%s/device", root, client->node);
    for (size_t i = 0; i < FIPS_COUNT(files); i++) {
        struct fips_gauge_file *file = &sysfs->gauges[files[i].gauge];
        if (!*file->path.text)
            *file = (struct fips_gauge_file){fips_path_find(&device, files[i].pattern),
                                             files[i].scale, NAN};
    }
    /* msm's nodes belong to the display controller, and its one GPU is a device of its own. */
    if (!*sysfs->gauges[FIPS_GAUGE_MHZ].path.text && strcmp(client->info.driver, "msm") == 0) {
        struct fips_path devfreq = fips_path_format("%s/sys/class/devfreq", root);
        sysfs->gauges[FIPS_GAUGE_MHZ].path = fips_path_find(&devfreq, "*.gpu/cur_freq");
        sysfs->gauges[FIPS_GAUGE_MHZ].scale = 1e-6;
    }
}

static double level(const struct fips_sysfs *sysfs, enum fips_gauge gauge)
{
    return fips_file_number(&sysfs->gauges[gauge].path, 0) * sysfs->gauges[gauge].scale;
}

/* Unknown across a wrap or a reset. */
static double per_second(struct fips_sysfs *sysfs, enum fips_gauge gauge, uint64_t wall_ns)
{
    double now = level(sysfs, gauge), rise = now - sysfs->gauges[gauge].last;
    sysfs->gauges[gauge].last = now;
    return wall_ns && rise >= 0 ? rise * 1e9 / (double)wall_ns : NAN;
}

void fips_sysfs_read(struct fips_sysfs *sysfs, const char *root, const struct fips_client *client,
                     uint64_t wall_ns, struct fips_usage *usage)
{
    if (strcmp(sysfs->node, client->node) != 0)
        find_files(sysfs, root, client);
    double busy_percent = level(sysfs, FIPS_GAUGE_BUSY_PERCENT);
    fips_usage_offer_load(usage, busy_percent, FIPS_USAGE_SYSFS);
    double idle_percent = per_second(sysfs, FIPS_GAUGE_IDLE_MS, wall_ns) / 10;
    if (isnan(idle_percent))
        idle_percent = 100 - busy_percent;
    if (idle_percent >= 0)
        usage->gpu_idle_percent = FIPS_MIN(idle_percent, 100);

    if (isnan(usage->frequency_mhz))
        usage->frequency_mhz = level(sysfs, FIPS_GAUGE_MHZ);
    usage->voltage_v = level(sysfs, FIPS_GAUGE_VOLTS);
    usage->power_w = per_second(sysfs, FIPS_GAUGE_JOULES, wall_ns);
    if (isnan(usage->power_w))
        usage->power_w = level(sysfs, FIPS_GAUGE_WATTS);
}
