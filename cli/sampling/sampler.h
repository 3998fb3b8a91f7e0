/* Samples the functions of the programs that the launcher starts. */
#pragma once

#include "records/catalog.h"
#include "sampling/profile.h"

struct sampler;

/* Call it on the thread that is about to start the program. NULL unless `outcome` is
 * FIPS_SAMPLING_ON. The other calls may then be on another thread. */
struct sampler *sampler_create(uint64_t hz, enum fips_sampling *outcome);

/* Accepts NULL. The profiles refer to its functions until then. */
void sampler_destroy(struct sampler *sampler);

uint64_t sampler_period_ns(const struct sampler *sampler);

/* The longest pause between two readings that loses no sample. */
uint64_t sampler_patience_ns(const struct sampler *sampler);

/* A process whose samples are wanted. */
struct sampled {
    struct profile *profile; /* NULL for any other */
    const struct fips_catalog *catalog;
};

/* Adds the samples that have come to the profiles of their processes. */
void sampler_read(struct sampler *sampler, struct sampled (*find)(void *data, uint32_t pid),
                  void *data);

/* Adds the stack of a thread that is asleep, if the kernel lets us read it. */
void sampler_see_wait(struct sampler *sampler, struct sampled process, uint32_t tid);
