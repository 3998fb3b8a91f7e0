/* Decodes a frame record straight from its text. Accepts only known keys, each once, and no
 * escapes. */
#include "capture/frame_keys.h"

enum {
    MAX_DIGITS = 18 /* these always fit jansson's signed integers */
};

struct cursor {
    const char *at, *end;
};

static void skip_spaces(struct cursor *cursor)
{
    while (cursor->at < cursor->end && *cursor->at == ' ')
        cursor->at++;
}

/* A bracket, a comma or a colon. */
static bool take_mark(struct cursor *cursor, char mark)
{
    if (cursor->at == cursor->end || *cursor->at != mark)
        return false;
    cursor->at++;
    skip_spaces(cursor);
    return true;
}

static bool take_text(struct cursor *cursor, const char *text)
{
    const char *at = cursor->at;
    for (; *text; text++, at++)
        if (at == cursor->end || *at != *text)
            return false;
    cursor->at = at;
    return true;
}

static bool take_string(struct cursor *cursor, const char *string)
{
    struct cursor ahead = *cursor;
    if (!take_text(&ahead, "\"") || !take_text(&ahead, string) || !take_text(&ahead, "\""))
        return false;
    *cursor = ahead;
    return true;
}

static bool take_integer(struct cursor *cursor, uint64_t *integer)
{
    const char *first = cursor->at, *at = first;
    uint64_t value = 0;
    for (; at < cursor->end && at - first < MAX_DIGITS && *at >= '0' && *at <= '9'; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    cursor->at = at;
    *integer = value;
    return at > first && (*first != '0' || at == first + 1);
}

/* Keys mostly come in the order of their table, so the search starts after the last one found. */
static size_t next_index(size_t index, size_t count)
{
    return index + 1 < count ? index + 1 : 0;
}

static bool scan_counters(struct cursor *cursor, union fips_counters *counters)
{
    if (!take_mark(cursor, '{'))
        return false;
    if (take_mark(cursor, '}'))
        return true;
    size_t index = 0;
    do {
        for (int tries = 0; !take_string(cursor, fips_counter_words[index]); tries++) {
            if (tries == FIPS_COUNTER_COUNT)
                return false;
            index = next_index(index, FIPS_COUNTER_COUNT);
        }
        if (!take_mark(cursor, ':') || !take_integer(cursor, &counters->all[index]))
            return false;
    } while (take_mark(cursor, ','));
    return take_mark(cursor, '}');
}

static bool scan_array(struct cursor *cursor, const struct frame_key *key,
                       struct frame_record *record)
{
    uint64_t values[MAX_KEY_WIDTH] = {0};
    size_t count = 0;
    if (!take_mark(cursor, '['))
        return false;
    do {
        if (count == key->width || !take_integer(cursor, &values[count++]))
            return false;
    } while (take_mark(cursor, ','));
    return take_mark(cursor, ']') && frame_key_store(key, record, values);
}

static bool scan_table(struct cursor *cursor, const struct frame_key *key,
                       struct frame_record *record)
{
    if (!take_mark(cursor, '['))
        return false;
    if (take_mark(cursor, ']'))
        return true;
    do {
        if (!scan_array(cursor, key, record))
            return false;
    } while (take_mark(cursor, ','));
    return take_mark(cursor, ']');
}

static bool scan_value(struct cursor *cursor, const struct frame_key *key,
                       struct frame_record *record)
{
    uint64_t value = 0;
    switch (key->type) {
    case KEY_INTEGER:
        return take_integer(cursor, &value) && frame_key_store(key, record, &value);
    case KEY_FLAG:
        value = take_text(cursor, "true");
        return (value || take_text(cursor, "false")) && frame_key_store(key, record, &value);
    case KEY_WORD:
        while (key->words[value] && !take_string(cursor, key->words[value]))
            value++;
        return key->words[value] && frame_key_store(key, record, &value);
    case KEY_ARRAY:
        return scan_array(cursor, key, record);
    case KEY_TABLE:
        return scan_table(cursor, key, record);
    case KEY_COUNTERS:
        return scan_counters(cursor, &record->frame.counters);
    }
    return false;
}

static bool has_required_keys(uint64_t seen)
{
    for (size_t i = 0; i < frame_key_count; i++)
        if (frame_keys[i].is_required && !(seen >> i & 1))
            return false;
    return true;
}

bool frame_record_scan(struct frame_record *record, const char *text, size_t length)
{
    struct cursor cursor = {text, text + length};
    if (!take_mark(&cursor, '{') || !take_string(&cursor, "type") || !take_mark(&cursor, ':') ||
        !take_string(&cursor, "frame"))
        return false;
    frame_record_clear(record);
    uint64_t seen = 0;
    size_t index = 0;
    while (take_mark(&cursor, ',')) {
        for (size_t tries = 0; !take_string(&cursor, frame_keys[index].name); tries++) {
            if (tries == frame_key_count)
                return false;
            index = next_index(index, frame_key_count);
        }
        if (seen >> index & 1 || !take_mark(&cursor, ':') ||
            !scan_value(&cursor, &frame_keys[index], record))
            return false;
        seen |= UINT64_C(1) << index;
    }
    return take_mark(&cursor, '}') && cursor.at == cursor.end && has_required_keys(seen);
}
