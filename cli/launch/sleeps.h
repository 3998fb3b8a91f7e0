/* Looks in /proc at what a process's render thread is waiting in. The analysis needs that to tell a
 * program that is idle from one that has stalled. The thread is neither stopped nor signalled. */
#pragma once

#include "system/breadcrumbs.h"
#include "system/sightings.h"

/* Call it about twenty times a second. */
/* True if the thread is asleep outside GL. */
bool sleeps_look(struct fips_sightings *sightings, uint32_t pid,
                 const struct fips_breadcrumbs *breadcrumbs);
