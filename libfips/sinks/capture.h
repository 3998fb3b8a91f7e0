/* Writes this process's records to the capture, if there is one (docs/capture-format.md). All calls
 * need the process lock. */
#pragma once

#include "model/catalog.h"
#include "model/frame.h"
#include "recorder/thumbnail.h"

void fips_capture_start(const struct fips_catalog *catalog);

/* A name may be written again, when its label changes. */
void fips_capture_name(const struct fips_catalog *catalog, uint32_t id);
void fips_capture_row(const struct fips_catalog *catalog, uint32_t id);
void fips_capture_source(uint64_t hash, const char *text, size_t length);
void fips_capture_frame(const struct fips_frame *frame);
void fips_capture_thumbnail(const struct fips_thumbnail *thumbnail);
void fips_capture_merge_startup(bool keep);

/* In the child of a fork, without the lock. */
void fips_capture_forget(void);
