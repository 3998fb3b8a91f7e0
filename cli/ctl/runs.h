/* Finds the running program that fips ctl or fips top should connect to. */
#pragma once

#include "runtime/sockets.h"

struct run {
    char folder[PATH_MAX];
    uint32_t pid;
};

/* `pid` is the program's or its launcher's; 0 stands for the only run. False after a complaint. */
bool run_find(struct run *run, uint32_t pid);
