#pragma once

#include <stdint.h>

extern double bare_sum;

void glMapGrid2d(int un, double u1, double u2, int vn, double v1, double v2);
void glMap2f(unsigned target, float u1, float u2, int ustride, int uorder, float v1, float v2,
             int vstride, int vorder, const float *points);
uint64_t glGetTextureHandleARB(unsigned texture);
