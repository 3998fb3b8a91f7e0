/* fips under fips. A process has one libfips, so the inner launcher takes what it starts. */
#pragma once

/* Tells the outer launcher, if there is one, and drops the variables that name its files. Call
 * before reading the settings. */
void nesting_leave_outer_run(void);
