/* Warns of a GL call that does not return, which the thread that is stuck in it cannot do. */
#pragma once

#include "records/catalog.h"
#include "system/breadcrumbs.h"

/* Set the first three, and zero the rest. */
struct hangs {
    /* NULL if nothing is known of the process in that slot. */
    const struct fips_catalog *(*find)(void *data, uint32_t slot);
    /* For each second of a hang, and with no seconds when the call returns. */
    void (*record)(void *data, uint32_t slot, const char *call, struct fips_hang hang);
    void *data;
    uint64_t looked_ns;
    struct sighting {
        uint32_t turn, seconds, slot;
        bool is_reported;
    } sightings[FIPS_BREADCRUMBS];
};

/* Call it several times a second. */
void hangs_look(struct hangs *hangs, const struct fips_breadcrumbs *breadcrumbs);
