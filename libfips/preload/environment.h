/* What libfips takes from the environment at load, before the program can change it. */
#pragma once

#include "runtime/settings.h"

struct fips_environment {
    char session[64], run[64], run_folder[64];
    struct fips_text complaints; /* held back: a process that never uses GL stays silent */
};

void fips_environment_read(struct fips_environment *environment, struct fips_settings *settings);
