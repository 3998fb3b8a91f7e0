/* What amdgpu says about the hardware: Van Gogh, the GPU of the Steam Deck. */
#ifndef RIG_AMDGPU_INFO_H
#define RIG_AMDGPU_INFO_H

#include <amdgpu_drm.h>

#define VAN_GOGH_PCI_DEVICE 0x163f
#define AMDGPU_CLOCK_HZ 100000000

/* Returns 0 or an error number. */
int amdgpu_answer_query(const struct drm_amdgpu_info *request);

#endif
