/* Writes JSON Lines records for this process, if anything takes them. All calls need the process
 * lock. */
#pragma once

#include "base/text.h"

#pragma GCC visibility push(hidden)
/* The open record ends here, for values that the calls below cannot write. */
extern struct fips_text fips_written;
#pragma GCC visibility pop

void fips_writer_start(const char *run);

/* What tells this process's records from others': process ids repeat. */
uint32_t fips_writer_stream(void);

bool fips_writer_has_file(void);

/* A second taker of records, besides the file. It is offered each one whole, as it ends. */
struct fips_tap {
    bool (*wants)(const char *type);
    void (*take)(const char *type, const char *record, size_t length);
};

/* NULL for none. */
void fips_writer_tap(const struct fips_tap *tap);

/* Until this is called with NULL, records go to `text` and nowhere else. */
void fips_writer_divert(struct fips_text *text);

/* False if nobody would read the record; it must then not be written or ended. */
bool fips_write_begin(const char *type);
void fips_write_end(void);

/* Zeros, false and empty strings are left out. */
void fips_write_integer(const char *key, uint64_t value);
void fips_write_flag(const char *key, bool value);
void fips_write_string(const char *key, const char *value);

void fips_write_key(const char *key);
void fips_write_array(const uint64_t *values, size_t count);

/* Ended records are gathered until this is called, or until there are 64 KiB. */
void fips_writer_flush(void);

void fips_writer_stop(void);

/* In the child of a fork: what is gathered is the parent's to write. */
void fips_writer_forget(void);
