/* Converts what older releases recorded, so that the analysis need not know a capture's age. */
#pragma once

#include "records/catalog.h"
#include "records/frame.h"

/* Release 1 kept no account. One is guessed from the calls in which the time passed, but
 * `has_account` stays false, so that no report shows it or draws a verdict from it. */
void upgrade_frame(const struct fips_catalog *catalog, struct fips_frame *frame);
