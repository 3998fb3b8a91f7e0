/* The library's side of system/session.h. */
#pragma once

#include "model/totals.h"
#include "system/periods.h"

/* A slot in the launcher's memory; NULL without a launcher, or if it has none left. The strings
 * must last. */
struct fips_run *fips_launcher_attach(const char *path, const char *run);

/* Whether a launcher will print this process's final report. */
bool fips_launcher_will_report(void);

/* Where to put periods for the launcher to write; NULL if it will not. */
struct fips_periods *fips_launcher_periods(void);

/* These two need periods. The second takes a look in /proc. */
void fips_launcher_wake(void);
bool fips_launcher_is_alive(void);
