/* GL functions that have no hooks, with each kind of parameter. Each shows what it was given. */
#include "bare_driver.h"

double bare_sum;

void glMapGrid2d(int un, double u1, double u2, int vn, double v1, double v2)
{
    bare_sum = un + 10 * u1 + 100 * u2 + 1e3 * vn + 1e4 * v1 + 1e5 * v2;
}

void glMap2f(unsigned target, float u1, float u2, int ustride, int uorder, float v1, float v2,
             int vstride, int vorder, const float *points)
{
    bare_sum = target + 10. * u1 + 100. * u2 + 1e3 * ustride + 1e4 * uorder + 1e5 * v1 + 1e6 * v2 +
               1e7 * vstride + 1e8 * vorder + 1e9 * *points;
}

uint64_t glGetTextureHandleARB(unsigned texture)
{
    return (uint64_t)texture << 40 | 7;
}
