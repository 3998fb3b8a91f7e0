/* Gets this process's periods written: by the launcher while there is one, else right here. */
#pragma once

#include "system/periods.h"

/* NULL after a warning. */
struct fips_periods *fips_monitor_output_open(void);

/* Call when a count has advanced. */
void fips_monitor_output_announce(void);

/* At exit, in place of the last announcement. */
void fips_monitor_output_close(void);

/* In the child of a fork. */
void fips_monitor_output_forget(void);
