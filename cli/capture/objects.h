/* A capture's `objects` record. */
#pragma once

#include <jansson.h>

#include "records/objects.h"

/* False if it is damaged. */
bool objects_read(const json_t *record, struct fips_objects *objects);
