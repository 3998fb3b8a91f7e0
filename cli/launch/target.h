/* What the program to be run is, as far as that decides whether a preload can reach it. */
#pragma once

#include <stdbool.h>

struct target {
    char *path;
    int bits; /* 32 or 64; 0 for a script */
    bool is_static, is_setuid, uses_vulkan;
};

/* Looks the name up as a shell would. Returns 0, or an exit code after a complaint. */
int target_inspect(struct target *target, const char *name);

/* For a run in which no process made a context current. */
void target_explain_silence(const struct target *target, bool has_32_bit_library, bool failed);
