#include "report/html/usage.h"

#include <string.h>

struct addition {
    struct usage_chart *chart;
    struct usage_point *point;
    double ns;
};

static void halve(struct usage_chart *chart)
{
    chart->halvings++;
    chart->point_count /= 2;
    for (size_t i = 0; i < chart->point_count; i++) {
        struct usage_point merged = chart->points[2 * i];
        const struct usage_point *later = &chart->points[2 * i + 1];
        merged.frame = later->frame;
        merged.records += later->records;
        for (size_t series = 0; series < chart->series_count; series++) {
            merged.sums[series] += later->sums[series];
            merged.known_ns[series] += later->known_ns[series];
        }
        chart->points[i] = merged;
    }
}

static struct usage_point *open_point(struct usage_chart *chart)
{
    if (chart->point_count && !(chart->points[chart->point_count - 1].records >> chart->halvings))
        return &chart->points[chart->point_count - 1];
    if (chart->point_count == MAX_USAGE_POINTS)
        halve(chart);
    chart->points[chart->point_count] = (struct usage_point){0};
    return &chart->points[chart->point_count++];
}

static void add_figure(void *data, const char *key, const char *title, double value)
{
    const struct addition *addition = data;
    struct usage_chart *chart = addition->chart;
    size_t at = 0;
    while (at < chart->series_count && strcmp(chart->series[at].key, key) != 0)
        at++;
    if (at == MAX_USAGE_SERIES)
        return;
    if (at == chart->series_count) {
        struct usage_series *series = &chart->series[chart->series_count++];
        snprintf(series->key, sizeof series->key, "%s", key);
        snprintf(series->title, sizeof series->title, "%s", title);
    }
    addition->point->sums[at] += value * addition->ns;
    addition->point->known_ns[at] += addition->ns;
}

bool usage_chart_add(struct usage_chart *chart, const json_t *record)
{
    struct usage_period period;
    if (!usage_period_read(record, &period))
        return false;
    struct usage_point *point = open_point(chart);
    point->frame = period.frame;
    point->records++;
    usage_each_figure(record, add_figure,
                      &(struct addition){chart, point, (double)(period.end_ns - period.start_ns)});
    const char *source = json_string_value(json_object_get(record, "source"));
    chart->is_estimated |= source && strcmp(source, "timing") == 0;
    return true;
}

/* "frames" has the last frame of each point, and each series a value or null for it. */
json_t *usage_chart_describe(const struct usage_chart *chart)
{
    const struct usage_point *end = chart->points + chart->point_count;
    json_t *frames = json_array(), *all = json_array();
    for (const struct usage_point *point = chart->points; point < end; point++)
        json_array_append_new(frames, json_real((double)point->frame));
    for (size_t i = 0; i < chart->series_count; i++) {
        json_t *values = json_array();
        for (const struct usage_point *point = chart->points; point < end; point++)
            json_array_append_new(values, point->known_ns[i] > 0
                                              ? json_real(point->sums[i] / point->known_ns[i])
                                              : json_null());
        json_array_append_new(all, json_pack("{ss ss so}", "key", chart->series[i].key, "title",
                                             chart->series[i].title, "values", values));
    }
    return json_pack("{so so sb}", "frames", frames, "series", all, "estimated",
                     chart->is_estimated);
}
