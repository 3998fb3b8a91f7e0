/* The library's side of profile/session.h. */
#pragma once

#include "profile/totals.h"

/* A slot in the launcher's memory; NULL without a launcher, or if it has none left. */
struct fips_run *fips_launcher_attach(const char *path, const char *run);

/* Whether a launcher will print this process's final report. */
bool fips_launcher_will_report(void);
