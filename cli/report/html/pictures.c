#include "report/html/pictures.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "capture/results.h"
#include "cli.h"
#include "report/experiments.h"
#include "report/html/findings.h"
#include "report/html/image.h"
#include "report/moments.h"
#include "report/scenes.h"

enum {
    MAX_PICTURES = 256,
    MAX_COMPARISONS = 32,
    MAX_PAGE_PIXELS = MAX_PICTURES * 320 * 180,
    MAX_TARGET_SIDE = 1 << 16,
    FULL_MARK = 63,
    NO_BACKGROUND = 110 /* a grey */
};

struct picture {
    struct fips_subject subject;
    uint64_t frame, draws, repeats;
    const char *reason;
    const json_t *marks, *rgb; /* the rest is read only with marks */
    uint64_t pass, pixels, target_width, target_height, width, height;
};

void pictures_init(struct pictures *pictures, const struct fips_catalog *catalog)
{
    *pictures = (struct pictures){catalog, must(json_array()), must(json_array())};
}

void pictures_free(struct pictures *pictures)
{
    json_decref(pictures->shown);
    json_decref(pictures->comparisons);
}

static const char *string_at(const json_t *record, const char *key)
{
    return json_string_value(json_object_get(record, key));
}

static bool read_pixels(const struct fips_catalog *catalog, const json_t *record,
                        struct picture *picture)
{
    picture->rgb = json_object_get(record, "rgb");
    return image_read_size(record, &picture->width, &picture->height) &&
           image_has_digits(picture->marks, picture->width * picture->height) &&
           (!picture->rgb ||
            image_has_digits(picture->rgb, 4 * picture->width * picture->height)) &&
           moment_integer(record, "pass", &picture->pass) && picture->pass <= catalog->last_name &&
           moment_integer(record, "pixels", &picture->pixels) &&
           moment_integer(record, "target_width", &picture->target_width) &&
           moment_integer(record, "target_height", &picture->target_height) &&
           picture->target_width >= picture->width && picture->target_width <= MAX_TARGET_SIDE &&
           picture->target_height >= picture->height && picture->target_height <= MAX_TARGET_SIDE &&
           picture->pixels <= picture->target_width * picture->target_height;
}

static bool read_record(const struct fips_catalog *catalog, const json_t *record,
                        struct picture *picture)
{
    const char *word = string_at(record, "refusal");
    int refusal = fips_word_find(fips_refusal_words, word ? word : "");
    *picture = (struct picture){.reason = refusal < 0 ? word : fips_refusal_reasons[refusal],
                                .marks = json_object_get(record, "marks")};
    return results_read_subject(catalog, record, &picture->subject) &&
           moment_integer(record, "frame", &picture->frame) &&
           moment_integer(record, "draws", &picture->draws) &&
           moment_integer(record, "repeats", &picture->repeats) &&
           (!picture->marks || read_pixels(catalog, record, picture));
}

/* Marks are magenta, on a background without its colours, so that they cannot be mistaken for it.
 * Even one pixel in 63 shows. Dark tones are lifted, since many targets hold linear light. */
static void paint(uint8_t rgb[3], unsigned mark)
{
    static const double magenta[3] = {255, 30, 170};
    double light = (0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2]) / 255;
    double grey = 20 + 180 * light * (2 - light);
    double weight = mark ? 0.4 + 0.3 * mark / FULL_MARK : 0;
    for (int i = 0; i < 3; i++)
        rgb[i] = (uint8_t)(weight * magenta[i] + (1 - weight) * grey);
}

static void describe_pixels(const struct fips_catalog *catalog, const struct picture *picture,
                            json_t *object)
{
    size_t count = picture->width * picture->height;
    uint8_t *rgb = picture->rgb ? image_decode(picture->rgb)
                                : memset(must(malloc(3 * count)), NO_BACKGROUND, 3 * count);
    uint64_t left = picture->width, top = picture->height, right = 0, bottom = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned mark = image_digit_value(json_string_value(picture->marks)[i]);
        paint(rgb + 3 * i, mark);
        if (!mark)
            continue;
        left = FIPS_MIN(left, i % picture->width);
        right = FIPS_MAX(right, i % picture->width + 1);
        top = FIPS_MIN(top, i / picture->width);
        bottom = i / picture->width + 1;
    }
    struct fips_text pass = {0};
    fips_keys[FIPS_BY_PASS].title(NULL, catalog, (uint32_t)picture->pass, &pass);
    json_object_update_new(
        object, json_pack("{so si si s[iiii] sf ss s[ii] sb}", "png",
                          image_encode_png(rgb, picture->width, picture->height), "width",
                          (int)picture->width, "height", (int)picture->height, "box", (int)left,
                          (int)top, (int)right, (int)bottom, "pixels", (double)picture->pixels,
                          "pass", fips_text_string(&pass), "target", (int)picture->target_width,
                          (int)picture->target_height, "has_background", picture->rgb != NULL));
    json_object_set_new(object, "pass_id", json_integer((json_int_t)picture->pass));
    fips_text_free(&pass);
    free(rgb);
}

bool pictures_add(struct pictures *pictures, const json_t *record)
{
    struct picture picture;
    if (!read_record(pictures->catalog, record, &picture))
        return false;
    pictures->pixels += picture.width * picture.height;
    if (json_array_size(pictures->shown) == MAX_PICTURES || pictures->pixels > MAX_PAGE_PIXELS)
        return true;
    struct fips_row row = {.op = FIPS_OP_SHADER, .shader = picture.subject.name};
    json_t *key = picture.subject.by == FIPS_BY_OP ? findings_op_key(pictures->catalog, &row)
                                                   : json_integer(picture.subject.name);
    json_t *object = must(
        json_pack("{ss so sf sf sf ss sb}", "by", fips_by_words[picture.subject.by], "key", key,
                  "frame", (double)picture.frame, "draws", (double)picture.draws, "repeats",
                  (double)picture.repeats, "reason", picture.reason, "has_other_passes",
                  json_is_true(json_object_get(record, "has_other_passes"))));
    if (picture.marks)
        describe_pixels(pictures->catalog, &picture, object);
    json_array_append_new(pictures->shown, object);
    return true;
}

/* The latest trials matter most, so the oldest give way. */
bool pictures_add_comparison(struct pictures *pictures, const json_t *record)
{
    static const char *const keys[] = {"before", "after", "difference"};
    uint64_t trial, width, height;
    bool is_sound =
        moment_integer(record, "trial", &trial) && image_read_size(record, &width, &height);
    for (size_t i = 0; is_sound && i < FIPS_COUNT(keys); i++)
        is_sound = image_has_digits(json_object_get(record, keys[i]), 4 * width * height);
    if (!is_sound)
        return false;
    json_t *object = must(json_pack("{sf}", "trial", (double)trial));
    for (size_t i = 0; i < FIPS_COUNT(keys); i++) {
        uint8_t *rgb = image_decode(json_object_get(record, keys[i]));
        json_object_set_new(object, keys[i], image_encode_png(rgb, width, height));
        free(rgb);
    }
    if (json_array_size(pictures->comparisons) == MAX_COMPARISONS)
        json_array_remove(pictures->comparisons, 0);
    json_array_append_new(pictures->comparisons, object);
    return true;
}

static void add_whys(json_t *whys, const struct run_scene *scene, enum fips_by by)
{
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, &scene->source, 1, &(struct fips_view){.by = by}));
    for (size_t i = 0; i < summary.line_count; i++) {
        const struct fips_line *line = &summary.lines[i];
        json_t *why = by == FIPS_BY_OP || (line->name && line->name->kind == FIPS_NAME_DRAW)
                          ? experiments_describe_why(&summary, line)
                          : NULL;
        if (!why)
            continue;
        json_object_update_new(why, json_pack("{ss so sf}", "by", fips_by_words[by], "key",
                                              findings_line_key(&summary, line), "frame",
                                              (double)scene->scene.start));
        json_array_append_new(whys, why);
    }
    fips_summary_free(&summary);
}

json_t *pictures_describe_whys(const struct report *report)
{
    size_t count;
    struct run_scene *scenes = scenes_list(report->sources, 1, &count);
    json_t *whys = json_array();
    for (size_t i = 0; report->sources->catalog->results.last_why && i < count; i++) {
        add_whys(whys, &scenes[i], FIPS_BY_OP);
        add_whys(whys, &scenes[i], FIPS_BY_DRAW);
    }
    free(scenes);
    return whys;
}
