/* DRM's sync objects: handles for the end of a submission. All need the GPU's lock, and return 0
 * or an error number. */
#ifndef RIG_SYNCOBJ_H
#define RIG_SYNCOBJ_H

#include <drm.h>
#include <stdint.h>

int syncobj_create(struct drm_syncobj_create *request);
int syncobj_destroy(const struct drm_syncobj_destroy *request);
int syncobj_signal(const struct drm_syncobj_array *request);
int syncobj_wait(struct drm_syncobj_wait *request);

int syncobj_signal_at(uint32_t handle, uint64_t end_ns);

#endif
