#include "capture/objects.h"

#include <string.h>

#include "records/vocabulary.h"

/* Cuts between characters, so that the text stays UTF-8. */
static void copy_text(char *to, size_t size, const char *text)
{
    size_t length = strnlen(text, size - 1);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    memcpy(to, text, length);
    to[length] = '\0';
}

static bool read_object(json_t *value, struct fips_object *object)
{
    const char *type, *class, *label = "", *shape = "";
    json_int_t name = 0, count = 0, bytes = 0, frames = 0, uploaded = 0;
    int is_streamed = false;
    if (json_unpack(value, "{ss ss s?I s?I s?I s?I s?I s?b s?s s?s}", "kind", &type, "class",
                    &class, "number", &name, "count", &count, "bytes", &bytes, "upload_frames",
                    &frames, "upload_bytes", &uploaded, "every_frame", &is_streamed, "label",
                    &label, "shape", &shape) != 0 ||
        (name | count | bytes | frames | uploaded) < 0 || (name | count) > UINT32_MAX)
        return false;
    *object = (struct fips_object){.bytes = (uint64_t)bytes,
                                   .upload_frames = (uint64_t)frames,
                                   .upload_bytes = (uint64_t)uploaded,
                                   .type = (uint32_t)fips_word_find(fips_object_type_words, type),
                                   .class = (uint32_t)fips_word_find(fips_memory_words, class),
                                   .name = (uint32_t)name,
                                   .count = (uint32_t)count,
                                   .is_streamed = (uint32_t)is_streamed};
    copy_text(object->label, sizeof object->label, label);
    copy_text(object->shape, sizeof object->shape, shape);
    return true;
}

static void read_counts(const json_t *record, const char *key, uint64_t *counts)
{
    for (size_t type = 0; type < FIPS_OBJECT_TYPE_COUNT; type++) {
        json_int_t count = json_integer_value(json_array_get(json_object_get(record, key), type));
        counts[type] = count > 0 ? (uint64_t)count : 0;
    }
}

bool objects_read(const json_t *record, struct fips_objects *objects)
{
    json_t *list = NULL;
    json_int_t frame = 0, bytes = 0;
    if (json_unpack((json_t *)record, "{s?I s?I s?o}", "frame", &frame, "live_bytes", &bytes,
                    "list", &list) != 0 ||
        (frame | bytes) < 0)
        return false;
    *objects = (struct fips_objects){.frame = (uint64_t)frame,
                                     .live_bytes = (uint64_t)bytes,
                                     .count = FIPS_MIN(json_array_size(list), FIPS_MAX_OBJECTS)};
    read_counts(record, "made", objects->made);
    read_counts(record, "deleted", objects->deleted);
    for (size_t i = 0; i < objects->count; i++)
        if (!read_object(json_array_get(list, i), &objects->all[i]))
            return false;
    return fips_objects_are_sound(objects);
}
