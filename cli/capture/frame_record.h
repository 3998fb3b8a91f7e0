/*
 * Decodes frame records, which are nearly all of a capture. There are two decoders with one result:
 * jansson takes any JSON, and a scanner takes the plain form that libfips writes, far faster.
 */
#pragma once

#include <jansson.h>

#include "records/catalog.h"
#include "records/frame.h"

/* Large: keep it off the stack. */
struct frame_record {
    uint64_t stream;
    bool has_account, has_memory, has_memory_peak;
    struct fips_frame frame;
    struct fips_cell cells[FIPS_MAX_ROWS];
    struct fips_frame_span spans[FIPS_MAX_FRAME_SPANS];
    struct fips_reading readings[FIPS_MAX_FRAME_READINGS];
    struct fips_cpu_cell cpu_cells[FIPS_MAX_FRAME_CPU_CELLS];
};

/* False if a value has the wrong type or range. Rows are not checked against a catalog. */
bool frame_record_decode(struct frame_record *record, const json_t *object);

/* False for any line not in that plain form. Such a line may still be valid: parse it with jansson.
 */
bool frame_record_scan(struct frame_record *record, const char *text, size_t length);
