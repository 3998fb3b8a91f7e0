/* INTEL_performance_query. A group is a query set, which is always measured whole. */
#include <stdlib.h>
#include <string.h>

#include "gl/driver/hw_counters/backend.h"

enum {
    NAME_BYTES = 256,
    DESCRIPTION_BYTES = 1024,
    MAX_SETS = 1024,
    MAX_DATA_BYTES = 1 << 20
};

static uint32_t size_of(GLenum type)
{
    if (type == GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL ||
        type == GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL)
        return 8;
    return type == GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL ||
                   type == GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL ||
                   type == GL_PERFQUERY_COUNTER_DATA_BOOL32_INTEL
               ? 4
               : 0;
}

/* The extension has no units, and Mesa's kinds mislead: "GPU Busy" is a raw duration in percent, a
 * frequency is an event, and a throughput in whole bytes or a raw integer is a total. */
static void classify(struct fips_hw_counter *counter, GLenum kind, const char *name, GLuint64 most)
{
    bool is_float = counter->type == GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL;
    bool is_fraction = is_float || counter->type == GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL;
    const char *level = NULL;
    if (counter->type == GL_PERFQUERY_COUNTER_DATA_BOOL32_INTEL)
        level = "share of time";
    else if (kind == GL_PERFQUERY_COUNTER_DURATION_NORM_INTEL ||
             (is_float && (kind == GL_PERFQUERY_COUNTER_DURATION_RAW_INTEL || most == 100)))
        level = "percent";
    else if (is_fraction && kind == GL_PERFQUERY_COUNTER_THROUGHPUT_INTEL)
        level = "rate";
    else if (strstr(name, "Frequency"))
        level = "frequency";
    else if (is_float || (is_fraction && kind == GL_PERFQUERY_COUNTER_RAW_INTEL))
        level = "level";
    counter->averaged = level;
    counter->unit = level                                             ? level
                    : kind == GL_PERFQUERY_COUNTER_DURATION_RAW_INTEL ? "duration"
                    : kind == GL_PERFQUERY_COUNTER_THROUGHPUT_INTEL   ? "bytes"
                                                                      : "events";
}

static void list_set(struct fips_hw_counter_list *list, GLuint set)
{
    char set_name[NAME_BYTES + 1] = "";
    GLuint data_size = 0, count = 0, instances, capabilities;
    list->gl->GetPerfQueryInfoINTEL(set, NAME_BYTES, set_name, &data_size, &count, &instances,
                                    &capabilities);
    for (GLuint id = 1; id <= count && data_size <= MAX_DATA_BYTES; id++) {
        char name[NAME_BYTES + 1] = "", description[DESCRIPTION_BYTES + 1] = "";
        struct fips_hw_counter counter = {.backend = &fips_intel_backend,
                                          .group = set,
                                          .most_at_once = UINT32_MAX,
                                          .data_size = data_size};
        GLuint size, kind = 0;
        GLuint64 most = 0;
        list->gl->GetPerfCounterInfoINTEL(set, id, NAME_BYTES, name, DESCRIPTION_BYTES, description,
                                          &counter.offset, &size, &kind, &counter.type, &most);
        classify(&counter, kind, name, most);
        /* A moment in time can be neither summed nor averaged. */
        if (kind != GL_PERFQUERY_COUNTER_TIMESTAMP_INTEL && size_of(counter.type) &&
            (uint64_t)counter.offset + size_of(counter.type) <= data_size)
            fips_hw_counter_list_add(list, counter, set_name, name, description);
    }
}

static void enumerate(struct fips_hw_counter_list *list, const struct fips_gl_source *source)
{
    if (!source->has_extension(source->data, "INTEL_performance_query"))
        return;
    GLuint set = 0;
    fips_hw_counter_attempt_begin(list->gl);
    list->gl->GetFirstPerfQueryIdINTEL(&set);
    if (!fips_hw_counter_attempt_succeeded(list->gl))
        return;
    for (int sets = 0; set && sets < MAX_SETS; sets++) {
        list_set(list, set);
        list->gl->GetNextPerfQueryIdINTEL(set, &set);
    }
}

static GLuint create(struct fips_hw_counter_run run)
{
    GLuint handle = 0;
    fips_hw_counter_attempt_begin(run.gl);
    run.gl->CreatePerfQueryINTEL(run.counters->group, &handle);
    return fips_hw_counter_attempt_succeeded(run.gl) ? handle : 0;
}

static void destroy(struct fips_hw_counter_run run, GLuint handle)
{
    run.gl->DeletePerfQueryINTEL(handle);
}

static void begin(struct fips_hw_counter_run run, GLuint handle)
{
    run.gl->BeginPerfQueryINTEL(handle);
}

static void end(struct fips_hw_counter_run run, GLuint handle)
{
    run.gl->EndPerfQueryINTEL(handle);
}

static double value_of(const struct fips_hw_counter *counter, const char *data)
{
    union {
        uint32_t narrow;
        uint64_t wide;
        float single;
        double fraction;
    } value = {0};
    memcpy(&value, data + counter->offset, size_of(counter->type));
    switch (counter->type) {
    case GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL:
        return value.narrow;
    case GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL:
        return (double)value.wide;
    case GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL:
        return value.single;
    case GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL:
        return value.fraction;
    default:
        return value.narrow != 0;
    }
}

static bool read_result(struct fips_hw_counter_run run, GLuint handle, double *values)
{
    /* Mesa writes the whole set, whatever size it is told. */
    char *data = calloc(1, run.counters->data_size);
    GLuint written = 0;
    if (data)
        run.gl->GetPerfQueryDataINTEL(handle, GL_PERFQUERY_DONOT_FLUSH_INTEL,
                                      (GLsizei)run.counters->data_size, data, &written);
    for (size_t i = 0; written && i < run.count; i++)
        if (run.counters[i].offset < written)
            values[i] = value_of(&run.counters[i], data);
    free(data);
    return written;
}

const struct fips_hw_counter_backend fips_intel_backend = {true,  enumerate, create,     destroy,
                                                           begin, end,       read_result};
