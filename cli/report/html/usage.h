/* A run's usage records, averaged down to what a chart can show. Valid when zeroed. */
#pragma once

#include "report/moments.h"

enum {
    MAX_USAGE_POINTS = 512,
    MAX_USAGE_SERIES = 32
};

struct usage_chart {
    struct usage_series {
        char key[64], title[MAX_FIGURE_TITLE_BYTES];
    } series[MAX_USAGE_SERIES];
    struct usage_point {
        uint64_t frame, records;
        double sums[MAX_USAGE_SERIES], known_ns[MAX_USAGE_SERIES];
    } points[MAX_USAGE_POINTS];
    size_t series_count, point_count;
    unsigned halvings; /* a point holds 2 to this power of records */
    bool is_estimated; /* the GPU's load comes from our own timing */
};

/* False if the record is damaged. */
bool usage_chart_add(struct usage_chart *chart, const json_t *record);

json_t *usage_chart_describe(const struct usage_chart *chart);
