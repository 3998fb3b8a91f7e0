/* AMD_performance_monitor. A monitor takes one group only, as iris demands. */
#include <stdlib.h>
#include <string.h>

#include "analysis/readings.h"
#include "gl/driver/hw_counters/backend.h"

enum {
    NAME_BYTES = 256,
    MAX_IDS = 16384,
    MAX_ENTRY_WORDS = 4
};

static uint32_t size_of(GLenum type)
{
    if (type == GL_UNSIGNED_INT64_AMD)
        return 8;
    return type == GL_UNSIGNED_INT || type == GL_FLOAT || type == GL_PERCENTAGE_AMD ? 4 : 0;
}

static void list_counter(struct fips_hw_counter_list *list, struct fips_hw_counter counter,
                         const char *group_name)
{
    /* A name that is cut short comes without its NUL. */
    char name[NAME_BYTES + 1] = "";
    list->gl->GetPerfMonitorCounterStringAMD(counter.group, counter.id, NAME_BYTES, NULL, name);
    list->gl->GetPerfMonitorCounterInfoAMD(counter.group, counter.id, GL_COUNTER_TYPE_AMD,
                                           &counter.type);
    counter.averaged = counter.type == GL_PERCENTAGE_AMD || counter.type == GL_FLOAT;
    counter.unit = counter.type == GL_PERCENTAGE_AMD ? "percent"
                   : counter.averaged                ? "level"
                                                     : "events";
    struct fips_text description = {0};
    fips_text_format(&description, "%s, of the group %s (%u at once).", name, group_name,
                     counter.most_at_once);
    if (size_of(counter.type))
        fips_hw_counter_list_add(list, counter, group_name, name, fips_text_string(&description));
    fips_text_free(&description);
}

static void list_group(struct fips_hw_counter_list *list, GLuint group, GLuint *ids)
{
    char name[NAME_BYTES + 1] = "";
    GLint count = 0, most_at_once = 0;
    list->gl->GetPerfMonitorGroupStringAMD(group, NAME_BYTES, NULL, name);
    list->gl->GetPerfMonitorCountersAMD(group, &count, &most_at_once, MAX_IDS, ids);
    for (GLint i = 0; most_at_once > 0 && i < FIPS_MIN(count, MAX_IDS); i++)
        list_counter(list,
                     (struct fips_hw_counter){.backend = &fips_amd_backend,
                                              .group = group,
                                              .most_at_once = (uint32_t)most_at_once,
                                              .id = ids[i]},
                     name);
}

static void enumerate(struct fips_hw_counter_list *list, const struct fips_gl_source *source)
{
    if (!source->has_extension(source->data, "AMD_performance_monitor"))
        return;
    GLuint *groups = calloc(2 * (size_t)MAX_IDS, sizeof *groups);
    GLint count = 0;
    if (groups)
        list->gl->GetPerfMonitorGroupsAMD(&count, MAX_IDS, groups);
    for (GLint i = 0; i < FIPS_MIN(count, MAX_IDS); i++)
        list_group(list, groups[i], groups + MAX_IDS);
    free(groups);
}

static void destroy(struct fips_hw_counter_run run, GLuint monitor)
{
    run.gl->DeletePerfMonitorsAMD(1, &monitor);
}

static GLuint create(struct fips_hw_counter_run run)
{
    GLuint monitor = 0, ids[FIPS_MAX_HW_COUNTERS];
    for (size_t i = 0; i < run.count; i++)
        ids[i] = run.counters[i].id;
    fips_hw_counter_attempt_begin(run.gl);
    run.gl->GenPerfMonitorsAMD(1, &monitor);
    if (monitor)
        run.gl->SelectPerfMonitorCountersAMD(monitor, GL_TRUE, run.counters->group,
                                             (GLint)run.count, ids);
    if (fips_hw_counter_attempt_succeeded(run.gl))
        return monitor;
    if (monitor)
        destroy(run, monitor);
    return 0;
}

static void begin(struct fips_hw_counter_run run, GLuint monitor)
{
    run.gl->BeginPerfMonitorAMD(monitor);
}

static void end(struct fips_hw_counter_run run, GLuint monitor)
{
    run.gl->EndPerfMonitorAMD(monitor);
}

static double value_of(GLenum type, const GLuint *words)
{
    union {
        uint64_t wide;
        float single;
    } value = {0};
    memcpy(&value, words, size_of(type));
    return type == GL_UNSIGNED_INT64_AMD ? (double)value.wide
           : type == GL_UNSIGNED_INT     ? (double)*words
                                         : value.single;
}

static bool read_result(struct fips_hw_counter_run run, GLuint monitor, double *values)
{
    GLuint available = 0, words[FIPS_MAX_HW_COUNTERS * MAX_ENTRY_WORDS] = {0};
    GLint written = 0;
    run.gl->GetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof available,
                                         &available, &written);
    if (!available)
        return false;
    run.gl->GetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD, sizeof words, words,
                                         &written);
    /* Each entry is a group, a counter and a value, in any order and with no padding. */
    size_t length = FIPS_MIN((size_t)written, sizeof words) / sizeof *words;
    for (size_t at = 0; at + 2 < length && words[at] == run.counters->group;) {
        size_t i = 0;
        while (i < run.count && run.counters[i].id != words[at + 1])
            i++;
        size_t next = i < run.count ? at + 2 + size_of(run.counters[i].type) / sizeof *words : 0;
        if (!next || next > length)
            break;
        values[i] = value_of(run.counters[i].type, &words[at + 2]);
        at = next;
    }
    return true;
}

const struct fips_hw_counter_backend fips_amd_backend = {true,  enumerate, create,     destroy,
                                                         begin, end,       read_result};
