/* The sink that writes this process's records (docs/reference/capture-format.md). */
#pragma once

#include "base/map.h"
#include "recorder/sink.h"
#include "sinks/writer.h"

/* Set the catalog, open the writer and zero the rest. Then begin the stream. */
struct fips_capture {
    const struct fips_catalog *catalog;
    struct fips_writer writer;
    uint64_t frames, written_until_ns;
    struct fips_map written_sources;
    struct fips_memory written_memory;
};

extern const struct fips_sink_calls fips_capture_sink;

/* Writes the process record. Call it again for a reader that joins later: the next frame then
 * repeats what frames leave out while it does not change. */
void fips_capture_begin_stream(struct fips_capture *capture);

/* `is_marker` if it comes from the program, and so begins no scene. False if nobody takes records.
 */
bool fips_capture_write_mark(struct fips_capture *capture, uint64_t frame, uint64_t at_ns,
                             const char *text, bool is_marker);
