/* The GPU's virtual addresses. All of these need the GPU's lock. */
#ifndef RIG_AMDGPU_VM_H
#define RIG_AMDGPU_VM_H

#include <amdgpu_drm.h>
#include <stdint.h>

/* Maps or unmaps a buffer. Returns what a module's `ioctl` does. */
int amdgpu_vm_change(const struct drm_amdgpu_gem_va *request);

/* Ends the program if nothing is mapped there. */
void *amdgpu_vm_resolve(uint64_t address);

#endif
