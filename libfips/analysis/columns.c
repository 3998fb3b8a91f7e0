#include "analysis/columns.h"

#include <math.h>

#define FIELD(name) #name, offsetof(struct fips_line, name)

enum {
    DATA = FIPS_IN_JSON | FIPS_IN_CSV,
    SCREENS = FIPS_IN_TEXT | FIPS_IN_TOP | FIPS_IN_PAGE
};

/* Scripts rely on these names and on their order in CSV: add only at the end. The text table and
 * top always begin with `percent`, so it is not marked for them. */
const struct fips_column fips_columns[] = {
    {FIELD(gpu_ms), "GPU ms", FIPS_UNIT_MS, DATA | SCREENS | FIPS_IN_TEXT_TREE | FIPS_NEEDS_GPU},
    {FIELD(self_gpu_ms), "self ms", FIPS_UNIT_MS, FIPS_IN_CSV | FIPS_IN_TEXT_TREE | FIPS_NEEDS_GPU},
    {FIELD(percent), "GPU %", FIPS_UNIT_PERCENT, DATA | FIPS_IN_PAGE | FIPS_NEEDS_GPU},
    {FIELD(cpu_ms), "CPU ms", FIPS_UNIT_MS, DATA | SCREENS | FIPS_NEEDS_CPU},
    {FIELD(calls), "calls", FIPS_UNIT_PER_FRAME, DATA | SCREENS | FIPS_IN_TEXT_TREE},
    {FIELD(timed_frames), NULL, FIPS_UNIT_COUNT, DATA},
    {FIELD(few_frames), NULL, FIPS_UNIT_FLAG, DATA},
    {FIELD(percent_low), NULL, FIPS_UNIT_PERCENT, DATA | FIPS_NEEDS_GPU},
    {FIELD(percent_high), NULL, FIPS_UNIT_PERCENT, DATA | FIPS_NEEDS_GPU},
    {FIELD(wall_ms), "wall ms", FIPS_UNIT_MS, DATA | FIPS_IN_TEXT_TREE | FIPS_NEEDS_WALL},
    {0},
};

double fips_column_value(const struct fips_column *column, const struct fips_line *line)
{
    const void *field = (const char *)line + column->offset;
    if ((column->traits & FIPS_NEEDS_GPU && !line->has_gpu) ||
        (column->traits & FIPS_NEEDS_CPU && !line->has_cpu) ||
        (column->traits & FIPS_NEEDS_WALL && !line->has_wall))
        return NAN;
    if (column->unit == FIPS_UNIT_FLAG)
        return *(const bool *)field;
    return column->unit == FIPS_UNIT_COUNT ? (double)*(const uint64_t *)field
                                           : *(const double *)field;
}
