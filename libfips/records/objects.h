/* The largest textures, buffers and renderbuffers that were live at the end of one frame, and those
 * that the program keeps uploading. Valid when zeroed. */
#pragma once

#include "base/text.h"

enum fips_object_type {
    FIPS_OBJECT_TEXTURE,
    FIPS_OBJECT_BUFFER,
    FIPS_OBJECT_RENDERBUFFER,
    FIPS_OBJECT_TYPE_COUNT
};

extern const char *const fips_object_type_words[];

enum {
    FIPS_OBJECTS_RANKED = 10, /* by size, and again by what is uploaded */
    FIPS_MAX_OBJECTS = 2 * FIPS_OBJECTS_RANKED,
    FIPS_SHAPE_BYTES = 72
};

struct fips_object {
    uint64_t bytes;                       /* of one */
    uint64_t upload_frames, upload_bytes; /* since it was made; the most of any one */
    uint32_t type, class;                 /* enum fips_object_type, enum fips_memory_class */
    uint32_t name;                        /* the lowest GL name */
    uint32_t count;                       /* of those that differ only in their GL names */
    uint32_t is_streamed;                 /* uploaded in every frame; its count is then 1 */
    char label[256], shape[FIPS_SHAPE_BYTES];
};

struct fips_objects {
    uint64_t frame;
    uint64_t live_bytes;      /* of all objects, listed or not */
    uint64_t most_live_bytes; /* of the lists that fips_objects_keep has seen */
    /* Of all objects with storage, since the process began. */
    uint64_t made[FIPS_OBJECT_TYPE_COUNT], deleted[FIPS_OBJECT_TYPE_COUNT];
    uint64_t count;
    struct fips_object all[FIPS_MAX_OBJECTS]; /* largest first */
};

/* A report shows the last list from near the peak: a program may free its level before it ends. */
void fips_objects_keep(struct fips_objects *kept, const struct fips_objects *next);

/* For a list from outside this process. Also terminates its strings. */
bool fips_objects_are_sound(struct fips_objects *objects);

/* `target texture 3 "bloom" 64x64 RGBA8`. Not yet printable. */
void fips_object_title(const struct fips_object *object, struct fips_text *title);

void fips_objects_print(struct fips_text *out, const struct fips_objects *objects);
