#include "records/objects.h"

#include <inttypes.h>
#include <stdlib.h>

#include "records/vocabulary.h"

enum {
    TITLE_WIDTH = 54,
    FIGURE_WIDTH = 11
};

const char *const fips_object_type_words[] = {"texture", "buffer", "renderbuffer", NULL};

void fips_objects_keep(struct fips_objects *kept, const struct fips_objects *next)
{
    uint64_t most = FIPS_MAX(kept->most_live_bytes, next->live_bytes);
    if (next->live_bytes >= most - most / 10)
        *kept = *next;
    kept->most_live_bytes = most;
}

bool fips_objects_are_sound(struct fips_objects *objects)
{
    bool sound = objects->count <= FIPS_MAX_OBJECTS;
    for (size_t i = 0; sound && i < objects->count; i++) {
        struct fips_object *object = &objects->all[i];
        object->label[sizeof object->label - 1] = object->shape[sizeof object->shape - 1] = '\0';
        sound = object->type < FIPS_OBJECT_TYPE_COUNT && object->class < FIPS_MEMORY_TOTAL;
    }
    return sound;
}

void fips_object_title(const struct fips_object *object, struct fips_text *title)
{
    const char *purpose =
        object->class == FIPS_MEMORY_VERTEX_BUFFERS    ? "geometry "
        : object->class == FIPS_MEMORY_UNIFORM_BUFFERS ? "uniform "
        : object->class == FIPS_MEMORY_RENDER_TARGETS && object->type == FIPS_OBJECT_TEXTURE
            ? "target "
            : "";
    const char *type = fips_object_type_words[object->type];
    if (object->count > 1)
        fips_text_format(title, "%" PRIu32 " %s%ss", object->count, purpose, type);
    else
        fips_text_format(title, "%s%s %" PRIu32, purpose, type, object->name);
    if (*object->label)
        fips_text_format(title, " \"%s\"", object->label);
    if (*object->shape)
        fips_text_format(title, " %s", object->shape);
}

/* Leaves the next figure aligned, on a line of its own after a long title. */
static void print_title(struct fips_text *out, const struct fips_object *object)
{
    struct fips_text title = {0};
    fips_object_title(object, &title);
    fips_text_add(out, "    ");
    size_t used = fips_text_abridged(out, fips_text_string(&title), TITLE_WIDTH + 2 * FIGURE_WIDTH);
    if (used > TITLE_WIDTH)
        fips_text_format(out, "\n    %*s", TITLE_WIDTH, "");
    else
        fips_text_format(out, "%*s", (int)(TITLE_WIDTH - used), "");
    fips_text_free(&title);
}

static void print_heading(struct fips_text *out, const char *title, const char *first,
                          const char *second)
{
    fips_text_format(out, "  %-*s%*s%*s\n", TITLE_WIDTH + 2, title, FIGURE_WIDTH, first,
                     FIGURE_WIDTH, second);
}

static double upload_per_frame(const struct fips_object *object)
{
    return (double)object->upload_bytes / (double)FIPS_MAX(object->upload_frames, 1);
}

static int compare_uploads(const void *left, const void *right)
{
    double a = upload_per_frame(*(const struct fips_object *const *)left),
           b = upload_per_frame(*(const struct fips_object *const *)right);
    return (a < b) - (a > b);
}

static void print_streamed(struct fips_text *out, const struct fips_objects *objects)
{
    const struct fips_object *streamed[FIPS_MAX_OBJECTS];
    size_t count = 0;
    for (size_t i = 0; i < objects->count; i++)
        if (objects->all[i].is_streamed)
            streamed[count++] = &objects->all[i];
    qsort(streamed, count, sizeof(void *), compare_uploads);
    if (count)
        print_heading(out, "Uploaded again in every frame", "KiB/frame", "frames");
    for (size_t i = 0; i < count; i++) {
        print_title(out, streamed[i]);
        fips_text_decimal(out, upload_per_frame(streamed[i]) / 1024, 1, FIGURE_WIDTH);
        fips_text_format(out, "%*" PRIu64 "\n", FIGURE_WIDTH, streamed[i]->upload_frames);
    }
}

void fips_objects_print(struct fips_text *out, const struct fips_objects *objects)
{
    const struct fips_object *all = objects->all;
    struct fips_text heading = {0};
    fips_text_format(&heading, "Largest objects after frame %" PRIu64, objects->frame);
    if (objects->count)
        print_heading(out, fips_text_string(&heading), "KiB each", "KiB in all");
    fips_text_free(&heading);
    for (size_t i = 0; i < FIPS_MIN(objects->count, FIPS_OBJECTS_RANKED); i++) {
        print_title(out, &all[i]);
        fips_text_decimal(out, (double)all[i].bytes / 1024, 1, FIGURE_WIDTH);
        fips_text_decimal(out, (double)all[i].bytes * all[i].count / 1024, 1, FIGURE_WIDTH);
        fips_text_add(out, "\n");
    }
    print_streamed(out, objects);
}
