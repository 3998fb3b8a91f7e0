/* What is known of displays in general. */
#pragma once

#include <stdbool.h>

/* Whether it is within 1% of the period of a common refresh rate. */
bool fips_is_refresh_period(double ms);
