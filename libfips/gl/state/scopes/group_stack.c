#include "gl/state/scopes/group_stack.h"

#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/util.h"
#include "recorder/names.h"

static uint32_t find_group(struct fips_groups *groups, struct fips_recorder *recorder,
                           const char *text, size_t length, const char *file, int line)
{
    uint64_t place = (uint64_t)line << 32 ^ groups->innermost;
    uint64_t key = fips_hash(fips_random(&place), text, length);
    /* A script's strings come and go, so the file's address says nothing. */
    file = file && *file ? basename(file) : NULL;
    if (file)
        key = fips_hash(fips_random(&key), file, strnlen(file, FIPS_MAX_LABEL_BYTES));
    uint32_t group = (uint32_t)fips_map_get(&groups->known, key);
    if (group)
        return group;

    char label[FIPS_MAX_LABEL_BYTES + 1], detail[FIPS_MAX_LABEL_BYTES + 1] = "";
    snprintf(label, sizeof label, "%.*s", (int)length, text);
    if (file)
        snprintf(detail, sizeof detail, "%s:%d", file, line);
    group = fips_name_find(
        recorder,
        &(struct fips_new_name){
            .kind = FIPS_NAME_GROUP, .parent = groups->innermost, .label = label, .detail = detail},
        0);
    if (group && groups->known.count < 2 * (size_t)FIPS_MAX_GROUPS)
        fips_map_put(&groups->known, key, group);
    return group ? group : groups->innermost;
}

/* The time that the thread has not been running, since some moment. Its CPU clock costs a system
 * call, so in between it is taken to run. */
static uint64_t off_cpu_ns(struct fips_groups *groups, uint64_t now_ns)
{
    const uint64_t reading_period_ns = 200 * FIPS_US;
    if (now_ns - groups->reading.at_ns >= reading_period_ns) {
        groups->reading.at_ns = now_ns;
        groups->reading.off_cpu_ns = now_ns - fips_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        groups->reading.tid = (uint32_t)syscall(SYS_gettid);
    }
    return groups->reading.off_cpu_ns;
}

void fips_groups_push(struct fips_groups *groups, struct fips_recorder *recorder, const char *text,
                      int length, const char *file, int line)
{
    if (groups->depth++ >= FIPS_MAX_GROUP_DEPTH)
        return;
    text = text ? text : "";
    size_t limit =
        length < 0 ? FIPS_MAX_LABEL_BYTES : FIPS_MIN((size_t)length, FIPS_MAX_LABEL_BYTES);
    uint32_t group = find_group(groups, recorder, text, strnlen(text, limit), file, line);
    uint64_t now_ns = fips_now_ns();
    groups->open[groups->depth - 1] = (struct fips_open_group){
        groups->innermost, file != NULL, now_ns, file ? off_cpu_ns(groups, now_ns) : 0};
    groups->innermost = group;
}

void fips_groups_pop(struct fips_groups *groups, struct fips_recorder *recorder)
{
    if (!groups->depth || --groups->depth >= FIPS_MAX_GROUP_DEPTH)
        return;
    const struct fips_open_group *open = &groups->open[groups->depth];
    uint64_t now_ns = fips_now_ns();
    struct fips_cpu_cell cell = {FIPS_CPU_REGION, groups->innermost, .count = 1,
                                 .ns = now_ns - open->begun_ns};
    if (open->is_region) {
        cell.wait_ns =
            FIPS_MIN(fips_minus_or_zero(off_cpu_ns(groups, now_ns), open->off_cpu_ns), cell.ns);
        cell.thread = groups->reading.tid;
    }
    if (groups->innermost != open->outer)
        fips_recorder_add_cpu_cell(recorder, &cell);
    groups->innermost = open->outer;
}
