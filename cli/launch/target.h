/* Inspects the program's file for what decides whether LD_PRELOAD works on it. */
#pragma once

#include <stdbool.h>

struct target {
    char *path;
    int bits; /* 32 or 64; 0 for a script */
    bool is_static, is_setuid, uses_vulkan;
};

/* Looks the name up as a shell would. Returns 0, or an exit code after a complaint. */
int target_inspect(struct target *target, const char *name);

/* Prints the likely reason why no process made a GL context current. */
void target_explain_silence(const struct target *target, bool has_32_bit_library, bool failed);
