/* Converts what older releases recorded, so that the analysis need not know a capture's age. */
#pragma once

#include "records/catalog.h"
#include "records/frame.h"

/* Release 1 kept no account, so one is guessed from the calls in which the time passed. */
void upgrade_guess_account(struct fips_catalog *catalog, struct fips_frame *frame);
