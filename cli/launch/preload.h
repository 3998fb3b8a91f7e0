/* Finds libfips beside or relative to this command, and puts it into LD_PRELOAD. */
#pragma once

#include <stdbool.h>

/* False after a complaint. The path it chose may be valid only while this process lives. */
bool preload_arrange(bool *has_32_bit_library);
