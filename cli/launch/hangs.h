/* Warns of a GL call that does not return, which the thread that is stuck in it cannot do. */
#pragma once

#include "records/catalog.h"
#include "system/breadcrumbs.h"

/* Valid when zeroed. */
struct hangs {
    uint64_t looked_ns;
    struct sighting {
        uint32_t turn, seconds;
        bool is_reported;
    } sightings[FIPS_BREADCRUMBS];
};

/* NULL if nothing is known of the process in that slot. */
typedef const struct fips_catalog *(*catalog_finder)(void *data, uint32_t slot);

/* Call it several times a second. */
void hangs_look(struct hangs *hangs, const struct fips_breadcrumbs *breadcrumbs,
                catalog_finder find, void *data);
