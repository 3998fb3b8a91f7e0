/* The keys of a frame record and where each is stored, for both of its decoders. */
#pragma once

#include "capture/frame_record.h"

enum frame_key_type {
    KEY_INTEGER,
    KEY_FLAG,
    KEY_WORD,     /* one of `words` */
    KEY_ARRAY,    /* of integers */
    KEY_TABLE,    /* an array of arrays of integers */
    KEY_COUNTERS, /* an object of integers */
};

enum {
    MAX_KEY_WIDTH = 8
};

struct frame_key {
    const char *name;
    enum frame_key_type type;
    bool is_required;
    size_t offset; /* in the record, for a key without `store` */
    size_t width;  /* integers in an array or in a table's line; missing ones are 0 */
    const char *const *words;
    /* Takes the integer, word index, array or line of a table. False if it is out of range. */
    bool (*store)(struct frame_record *record, const uint64_t *values);
};

/* In the order that libfips writes them. Fewer than 64. */
extern const struct frame_key frame_keys[];
extern const size_t frame_key_count;

void frame_record_clear(struct frame_record *record);

/* For any key but the counters. */
bool frame_key_store(const struct frame_key *key, struct frame_record *record,
                     const uint64_t *values);
