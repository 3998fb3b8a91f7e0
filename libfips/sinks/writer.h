/* Writes this process's JSON Lines records to whichever there are of the capture file, the
 * launcher's ring and a subscriber. All calls need the recorder's lock. */
#pragma once

#include "records/json.h"
#include "runtime/channel.h"
#include "system/ring.h"

/* Is offered each record whole, as it ends. */
struct fips_subscriber {
    bool (*wants)(void *data, const char *type);
    void (*take)(void *data, const char *type, const char *record, size_t length);
    void *data;
};

struct fips_writer {
    struct fips_text text; /* the records not yet flushed, and then the open one */
    const char *path, *open_type;
    size_t open_start;
    struct fips_channel file;
    uint32_t stream; /* tells this process's records from others', since process ids repeat */
    struct fips_ring_writer ring;
    struct fips_subscriber subscriber; /* zeroed for none */
    struct fips_text *redirect;        /* while this is set, records go there and nowhere else */
};

/* `path`, which must last, is "" for no file. Warns on failure. */
void fips_writer_open(struct fips_writer *writer, const char *path, const char *run);

/* Ended records are buffered until this is called, or until there are 64 KiB. What a pipe has no
 * room for stays buffered. */
void fips_writer_flush(struct fips_writer *writer);

/* Waits for a slow reader to take the rest. */
void fips_writer_close(struct fips_writer *writer);

/* Opens a record, and returns the text to add its members to. NULL if nobody would read it: it must
 * then not be ended. */
struct fips_text *fips_writer_begin(struct fips_writer *writer, const char *type);
void fips_writer_end(struct fips_writer *writer);
