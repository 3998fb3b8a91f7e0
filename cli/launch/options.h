/* The launcher's options, which are libfips's settings. */
#pragma once

#include "runtime/settings.h"

/* Reads the variables and then the options, and leaves the outcome in both `settings` and the
 * environment. Returns the index of PROGRAM. Exits after help or a bad option. */
int options_parse(int argc, char **argv, struct fips_settings *settings);
