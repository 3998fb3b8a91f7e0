/* A stand-in for one of the kernel's GPU drivers. */
#ifndef RIG_MODULE_H
#define RIG_MODULE_H

#include <stdint.h>

enum {
    /* From `ioctl`, for a request that the stand-in was not written for. */
    UNKNOWN_REQUEST = -1
};

struct module {
    const char *mesa_driver;
    const char *name;
    int major, minor; /* Of its interface. */
    uint16_t pci_vendor, pci_device;

    /* Called with the GPU's lock, for the driver's own requests. `command` counts from
     * DRM_COMMAND_BASE. Returns 0, an error number, or UNKNOWN_REQUEST. */
    int (*ioctl)(unsigned command, void *argument);
};

extern const struct module i915_module;

#endif
