/* The one DRM device that a process on the rig can find. */
#ifndef RIG_DEVICE_H
#define RIG_DEVICE_H

/* A descriptor that lasts as long as the process. The first call starts the GPU. */
int device_open(void);

#endif
