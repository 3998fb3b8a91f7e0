/* Frame records by way of jansson. */
#include "capture/frame_keys.h"

/* A missing value is 0. */
static bool decode_integer(const json_t *value, uint64_t *integer)
{
    *integer = (uint64_t)json_integer_value(value);
    return !value || (json_is_integer(value) && json_integer_value(value) >= 0);
}

static bool decode_array(const struct frame_key *key, struct frame_record *record,
                         const json_t *array)
{
    uint64_t values[MAX_KEY_WIDTH] = {0};
    for (size_t i = 0; i < key->width; i++)
        if (!decode_integer(json_array_get(array, i), &values[i]))
            return false;
    return json_is_array(array) && frame_key_store(key, record, values);
}

static bool decode_value(const struct frame_key *key, struct frame_record *record,
                         const json_t *value)
{
    uint64_t integer;
    int word;
    switch (key->type) {
    case KEY_INTEGER:
        return decode_integer(value, &integer) && frame_key_store(key, record, &integer);
    case KEY_FLAG:
        return json_is_boolean(value) &&
               frame_key_store(key, record, &(uint64_t){json_is_true(value)});
    case KEY_WORD:
        word = fips_word_find(key->words, json_string_value(value));
        return word >= 0 && frame_key_store(key, record, &(uint64_t){(uint64_t)word});
    case KEY_ARRAY:
        return decode_array(key, record, value);
    case KEY_TABLE:
        for (size_t i = 0; i < json_array_size(value); i++)
            if (!decode_array(key, record, json_array_get(value, i)))
                return false;
        return json_is_array(value);
    case KEY_COUNTERS:
        for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
            if (!decode_integer(json_object_get(value, fips_counter_words[i]),
                                &record->frame.counters.all[i]))
                return false;
        return json_is_object(value);
    }
    return false;
}

bool frame_record_decode(struct frame_record *record, const json_t *object)
{
    frame_record_clear(record);
    for (const struct frame_key *key = frame_keys; key < frame_keys + frame_key_count; key++) {
        const json_t *value = json_object_get(object, key->name);
        if (value ? !decode_value(key, record, value) : key->is_required)
            return false;
    }
    return true;
}
