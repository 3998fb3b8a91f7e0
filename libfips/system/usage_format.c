#include "system/usage_format.h"

#include <inttypes.h>

#include "runtime/authorship.h"
#include "runtime/run_file.h"

#define FIGURE(name) #name, offsetof(struct fips_usage_line, usage.name)

const struct fips_usage_figure fips_usage_figures[] = {
    {"fps", offsetof(struct fips_usage_line, fps), 2, "Frame rate fps"},
    {FIGURE(cpu_user_percent), 2, "CPU user %"},
    {FIGURE(cpu_system_percent), 2, "CPU system %"},
    {FIGURE(gpu_percent), 2, "GPU busy %"},
    {FIGURE(gpu_idle_percent), 2, "GPU idle %"},
    {FIGURE(frequency_mhz), 0, "GPU clock MHz"},
    {FIGURE(voltage_v), 3, "GPU voltage V"},
    {FIGURE(power_w), 3, "GPU power W"},
    {FIGURE(gpu_memory_bytes), 0, "GPU memory bytes"},
    {FIGURE(resident_bytes), 0, "Resident bytes"},
    {0},
};

/* A JSON reader may refuse a whole number past 2^63. */
static double value_of(const struct fips_usage_line *line, const struct fips_usage_figure *figure)
{
    double value = *(const double *)((const char *)line + figure->offset);
    return value < 0x1p63 ? value : NAN;
}

const char *fips_usage_file_open(struct fips_channel *channel, const char *path, const char *run,
                                 bool *in_use)
{
    struct fips_text header = {0};
    fips_text_add(&header, FIPS_USAGE_START);
    for (const struct fips_usage_figure *figure = fips_usage_figures; figure->key; figure++)
        fips_text_format(&header, "\t%s", figure->key);
    fips_text_add(&header, "\tengines\tsource\tpid\n# run ");
    fips_text_printable(&header, run, 64);
    fips_text_add(&header, "\n");
    const char *why = fips_run_file_open(channel, path, &header, in_use);
    fips_text_free(&header);
    return why;
}

int fips_usage_file_write(struct fips_channel *channel, const struct fips_usage_line *line)
{
    const struct fips_usage *usage = &line->usage;
    struct fips_text text = {0};
    fips_text_decimal(&text, line->time_s, 6, 0);
    fips_text_format(&text, "\t%" PRIu64 "\t", line->frame);
    for (const struct fips_usage_figure *figure = fips_usage_figures; figure->key; figure++) {
        if (isnan(value_of(line, figure)))
            fips_text_add(&text, "NaN");
        else
            fips_text_decimal(&text, value_of(line, figure), figure->decimals, 0);
        fips_text_add(&text, "\t");
    }
    for (size_t i = 0; i < usage->engine_count; i++) {
        fips_text_format(&text, "%s%s=", i ? "," : "", usage->engines[i].name);
        fips_text_decimal(&text, usage->engines[i].percent, 2, 0);
    }
    fips_text_format(&text, "%s\t%s\t%" PRIu32 "\n", usage->engine_count ? "" : "NaN",
                     usage->source ? fips_usage_source_words[usage->source] : "NaN", line->pid);
    int error = fips_channel_write(channel, &text);
    fips_text_free(&text);
    return error;
}

void fips_usage_add_members(struct fips_text *text, const struct fips_usage_line *line)
{
    const struct fips_usage *usage = &line->usage;
    fips_text_format(text, ",\"frame\":%" PRIu64 ",\"start_ns\":%" PRIu64 ",\"end_ns\":%" PRIu64,
                     line->frame, line->start_ns, line->end_ns);
    for (const struct fips_usage_figure *figure = fips_usage_figures; figure->key; figure++) {
        if (isnan(value_of(line, figure)))
            continue;
        fips_text_format(text, ",\"%s\":", figure->key);
        fips_text_decimal(text, value_of(line, figure), figure->decimals, 0);
    }
    for (size_t i = 0; i < usage->engine_count; i++) {
        fips_text_format(text, "%s\"%s\":", i ? "," : ",\"engines\":{", usage->engines[i].name);
        fips_text_decimal(text, usage->engines[i].percent, 2, 0);
    }
    if (usage->engine_count)
        fips_text_add(text, "}");
    if (usage->source)
        fips_text_format(text, ",\"source\":\"%s\"", fips_usage_source_words[usage->source]);
}
