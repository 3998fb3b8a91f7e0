/* Finds libfips beside or relative to this command, and puts it into LD_PRELOAD. */
#pragma once

#include <stdbool.h>

/* False after a complaint. The path it chose may be valid only while this process lives.
 * `run_folder` may be NULL. */
bool preload_arrange(const char *run_folder, bool *has_32_bit_library);
