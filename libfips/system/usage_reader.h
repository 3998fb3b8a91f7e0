/*
 * Asks the kernel and NVML what a process uses. It needs no GL and no root, and works for any
 * process of the same user. A reading may take milliseconds. Use all readers from one thread at a
 * time.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "system/usage.h"

struct fips_usage_reader;

/* Loads the library that a reader will need for this renderer, for a caller that will hold a lock
 * by then. */
void fips_usage_reader_prepare(const char *renderer);

/* `renderer` is the process's GL_RENDERER, or "" if unknown; it tells the device in use from those
 * that are merely open. NULL when out of memory. */
struct fips_usage_reader *fips_usage_reader_open(uint32_t pid, const char *renderer);

/*
 * Usage since the last reading; the first has only levels, such as memory and frequency. Where no
 * source has the GPU's load, the caller may offer its own: see fips_usage_offer_load. False, with
 * all unknown, if the process is gone or `reader` is NULL.
 */
bool fips_usage_reader_read(struct fips_usage_reader *reader, uint64_t now_ns,
                            struct fips_usage *usage);

/* Makes the next reading like a first. Accepts NULL. */
void fips_usage_reader_restart(struct fips_usage_reader *reader);

/* Accepts NULL. */
void fips_usage_reader_close(struct fips_usage_reader *reader);
