#include "records/displays.h"

#include "base/util.h"

bool fips_is_refresh_period(double ms)
{
    static const double rates_hz[] = {30,  50,  60,  75,  90,  100, 120, 144,
                                      160, 165, 170, 175, 180, 240, 360};
    bool matches = false;
    for (size_t i = 0; i < FIPS_COUNT(rates_hz); i++)
        matches |= __builtin_fabs(ms * rates_hz[i] / 1000 - 1) < 0.01;
    return matches;
}
