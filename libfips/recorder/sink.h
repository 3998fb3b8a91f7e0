/* A sink takes what the recorder makes: a live table, a capture, a monitor. It is a table of
 * callbacks, any of which may be NULL. They are called in the order that the sinks were added, with
 * the recorder's lock held. */
#pragma once

#include "recorder/thumbnail.h"
#include "records/catalog.h"
#include "records/frame.h"
#include "records/shaders.h"

struct fips_sink_calls {
    /* The catalog has a new entry. A name or a thread comes again when it changes. */
    void (*name)(void *sink, uint32_t id);
    void (*row)(void *sink, uint32_t id);
    void (*thread)(void *sink, uint32_t id);
    void (*source)(void *sink, const struct fips_shader_source *source);

    /* The largest objects, now and then. */
    void (*objects)(void *sink, const struct fips_objects *objects);

    /* What the passes of two frames read and wrote. It may come before or after those frames. */
    void (*trace)(void *sink, const struct fips_trace *trace);

    /* The driver has warned of something new, or its count has grown. */
    void (*warning)(void *sink, const struct fips_warning *warning);

    /* The program has inserted a string marker. */
    void (*mark)(void *sink, uint64_t frame, uint64_t now_ns, const char *text);

    /* One frame has ended and the next has not begun: the moment to pause or resume. */
    void (*between_frames)(void *sink, uint64_t next_number, uint64_t now_ns);

    /* A pause has ended a stretch of recorded frames. */
    void (*pause)(void *sink, uint64_t next_number);

    /* A recorded frame begins. */
    void (*frame_begins)(void *sink, uint64_t number, uint64_t now_ns);

    /* A recorded frame has all its results. Frames come in order, some frames after they end. */
    void (*frame)(void *sink, const struct fips_frame *frame);

    /* Frame numbers begin again: the frames so far were the program loading, and their work belongs
     * to the frame 0 that follows. `keep` is false if that is not recorded. */
    void (*restart)(void *sink, bool keep);

    /* Thumbnails are costly, so none is taken unless a sink keeps them. */
    void (*thumbnail)(void *sink, const struct fips_thumbnail *thumbnail);
    bool (*keeps_thumbnails)(void *sink);

    /* The last call. It goes to the sinks in reverse order, so each may still use earlier ones. */
    void (*stop)(void *sink);
};

enum {
    FIPS_MAX_SINKS = 8
};

struct fips_sinks {
    struct fips_sink {
        const struct fips_sink_calls *calls;
        void *data;
    } all[FIPS_MAX_SINKS];
    size_t count;
};

/* Makes that call of every sink that has it. The arguments follow the sink's own data. */
#define FIPS_TELL_SINKS(sinks, call, ...)                                                          \
    for (const struct fips_sink *sink = (sinks)->all; sink < (sinks)->all + (sinks)->count;        \
         sink++)                                                                                   \
        if (sink->calls->call)                                                                     \
    sink->calls->call(sink->data, __VA_ARGS__)
