/* Reads a capture's `trace` record. */
#pragma once

#include <jansson.h>

#include "records/catalog.h"

/* False if it is damaged, or refers to what the catalog lacks. */
bool traces_apply(struct fips_catalog *catalog, const json_t *record);
