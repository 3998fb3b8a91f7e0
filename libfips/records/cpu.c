#include "records/cpu.h"

#include <stddef.h>

const char *const fips_sampling_words[] = {"off", "on", "refused", "failed", NULL};
const char *const fips_code_owner_words[] = {"program", "runtime", "driver", "fips", NULL};
