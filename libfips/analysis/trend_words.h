#pragma once

#include "analysis/summary.h"
#include "base/text.h"

/* "frame_ms", "gpu_ms" or "memory_bytes". */
const char *fips_trend_what(const struct fips_trend *trend);

/* "Textures grow by 60 MiB a second: 229 of 512x512 RGBA8, none deleted." Not yet printable. */
void fips_trend_describe(const struct fips_trend *trend, const struct fips_source *source,
                         struct fips_text *text);
