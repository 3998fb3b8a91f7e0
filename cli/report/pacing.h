/* The JSON form of a verdict's pacing, which `fips report` and `fips diff` share. */
#pragma once

#include <jansson.h>

#include "analysis/pacing.h"

static inline json_t *pacing_describe(const struct fips_pacing *pacing)
{
    const char *kind = fips_pacing_words[pacing->kind];
    if (pacing->period_ms <= 0)
        return json_pack("{ss sn sn sn}", "kind", kind, "target_fps", "missed_percent", "spare_ms");
    return json_pack("{ss sf sf sf}", "kind", kind, "target_fps", 1000 / pacing->period_ms,
                     "missed_percent", 100 * pacing->missed_share, "spare_ms", pacing->spare_ms);
}
