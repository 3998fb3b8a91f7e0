/* Reads the PM4 packets of GFX10.3, and gives the GPU those that take time or write to memory. */
#ifndef RIG_AMDGPU_PM4_H
#define RIG_AMDGPU_PM4_H

#include <stdint.h>

/* Runs an indirect buffer of so many 32-bit words, and those to which it chains. */
void amdgpu_run_packets(uint64_t address, uint32_t words);

#endif
