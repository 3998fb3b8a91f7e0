#include "report/html/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report/html/graph.h"
#include "report/html/pictures.h"
#include "report/html/thumbnails.h"
#include "report/html/usage.h"
#include "report/moments.h"

enum {
    MAX_MARKS = 500
};

struct timeline {
    struct thumbnails thumbnails;
    struct pictures pictures;
    json_t *whys, *pass_pictures;
    struct usage_chart usage;
    json_t *marks;
    uint64_t mark_count, damaged;
    bool has_loading; /* the selection includes frame 0, the program's start-up */
};

struct timeline *timeline_create(const struct report *report)
{
    struct timeline *timeline = must(calloc(1, sizeof *timeline));
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, report->sources, 1, &(struct fips_view){0}));
    thumbnails_init(&timeline->thumbnails, &summary);
    fips_summary_free(&summary);
    pictures_init(&timeline->pictures, report->sources->catalog);
    timeline->whys = pictures_describe_whys(report);
    timeline->pass_pictures = json_array();
    timeline->marks = json_array();
    timeline->has_loading = !report->capture->options.start;
    return timeline;
}

void timeline_destroy(struct timeline *timeline)
{
    thumbnails_free(&timeline->thumbnails);
    pictures_free(&timeline->pictures);
    json_decref(timeline->whys);
    json_decref(timeline->pass_pictures);
    json_decref(timeline->marks);
    free(timeline);
}

static bool add_mark(struct timeline *timeline, const json_t *record, bool is_loading)
{
    struct mark mark;
    if (!mark_read(record, &mark))
        return false;
    if (timeline->mark_count++ < MAX_MARKS)
        json_array_append_new(
            timeline->marks,
            json_pack("{sf ss}", "frame", is_loading ? 0 : (double)mark.frame, "text", mark.text));
    return true;
}

void timeline_add(struct timeline *timeline, const char *type, const json_t *record,
                  bool is_loading)
{
    if (strcmp(type, "mark") == 0 && (!is_loading || timeline->has_loading))
        timeline->damaged += !add_mark(timeline, record, is_loading);
    else if (strcmp(type, "usage") == 0 && !is_loading)
        timeline->damaged += !usage_chart_add(&timeline->usage, record);
    else if (strcmp(type, "thumbnail") == 0 && !is_loading)
        timeline->damaged += !thumbnails_add(&timeline->thumbnails, record);
    else if (strcmp(type, "picture") == 0 && !is_loading)
        timeline->damaged += !pictures_add(&timeline->pictures, record);
    else if (strcmp(type, "pass_picture") == 0 && !is_loading)
        timeline->damaged += !graph_add_picture(timeline->pass_pictures, record);
    else if (strcmp(type, "comparison") == 0)
        timeline->damaged += !pictures_add_comparison(&timeline->pictures, record);
}

json_t *timeline_describe(const struct timeline *timeline, const char *path)
{
    moments_complain(path, timeline->damaged);
    return must(json_pack("{so so s{sO sf} sO sO sO sO}", "film",
                          thumbnails_describe(&timeline->thumbnails), "usage",
                          usage_chart_describe(&timeline->usage), "marks", "shown", timeline->marks,
                          "count", (double)timeline->mark_count, "pictures",
                          timeline->pictures.shown, "comparisons", timeline->pictures.comparisons,
                          "whys", timeline->whys, "pass_pictures", timeline->pass_pictures));
}
