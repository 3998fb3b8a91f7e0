/* Takes the place of ioctl, and of those functions of libdrm that look in /dev and /sys. */
#include "kernel/device.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <xf86drm.h>

#include "base/settings.h"
#include "base/util.h"
#include "kernel/gpu.h"
#include "kernel/memory.h"
#include "kernel/module.h"
#include "kernel/syncobj.h"

/* No such file exists, so nothing can be opened by this name. */
#define NODE_NAME "/dev/null/rig-gpu"

static const struct module *module;
static int device_fd;

static void create_device(void)
{
    static const struct module *const modules[] = {&amdgpu_module, &i915_module};
    for (size_t i = 0; i < COUNT(modules); i++) {
        if (strcmp(modules[i]->mesa_driver, settings()->driver) == 0)
            module = modules[i];
    }
    if (!module)
        DIE("RIG_DRIVER=%s: expected iris or radeonsi", settings()->driver);
    device_fd = memory_open();

    struct drm_version version = {0};
    if (drmIoctl(device_fd, DRM_IOCTL_VERSION, &version) != 0)
        DIE("this library must be in LD_PRELOAD, to receive the driver's ioctls");
    gpu_start();
}

int device_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_device);
    return device_fd;
}

/* A caller asks twice: for the length, and then for the text. */
static void answer_text(char *to, __kernel_size_t *length, const char *text)
{
    for (size_t i = 0; to && i < *length && text[i]; i++)
        to[i] = text[i];
    *length = strlen(text);
}

static int get_version(struct drm_version *version)
{
    version->version_major = module->major;
    version->version_minor = module->minor;
    version->version_patchlevel = 0;
    answer_text(version->name, &version->name_len, module->name);
    answer_text(version->date, &version->date_len, "0");
    answer_text(version->desc, &version->desc_len, "simulated");
    return 0;
}

/* Buffers cannot be shared with another process, so there is no PRIME. */
static int get_capability(struct drm_get_cap *request)
{
    request->value = request->capability == DRM_CAP_SYNCOBJ;
    return 0;
}

static int answer(unsigned number, void *argument)
{
    if (number >= DRM_COMMAND_BASE && number < DRM_COMMAND_END)
        return module->ioctl(number - DRM_COMMAND_BASE, argument);
    switch (number) {
    case _IOC_NR(DRM_IOCTL_VERSION):
        return get_version(argument);
    case _IOC_NR(DRM_IOCTL_GET_CAP):
        return get_capability(argument);
    case _IOC_NR(DRM_IOCTL_GET_CLIENT): /* The caller's zeroes say that it has no privileges. */
        return 0;
    case _IOC_NR(DRM_IOCTL_GEM_CLOSE):
        return buffer_destroy(((struct drm_gem_close *)argument)->handle) ? 0 : EINVAL;
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE):
        return syncobj_create(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_DESTROY):
        return syncobj_destroy(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_SIGNAL):
        return syncobj_signal(argument);
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_WAIT):
        return syncobj_wait(argument);
    default:
        return UNKNOWN_REQUEST;
    }
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (_IOC_TYPE(request) != DRM_IOCTL_BASE || !memory_is_file(fd))
        return syscall(SYS_ioctl, fd, request, argument);

    gpu_lock();
    int error = answer(_IOC_NR(request), argument);
    gpu_unlock();
    if (error == UNKNOWN_REQUEST)
        DIE("%s made DRM request %#lx, which the rig does not simulate", module->mesa_driver,
            _IOC_NR(request));
    if (error)
        errno = error;
    return error ? -1 : 0;
}

/* Hides the machine's own GPUs. Mesa would open each, even to render in software. */
EXPORT int drmGetDevices2(uint32_t flags, drmDevicePtr devices[], int max_devices)
{
    (void)flags, (void)devices, (void)max_devices;
    return 0;
}

EXPORT int drmGetDevice2(int fd, uint32_t flags, drmDevicePtr *device)
{
    (void)flags;
    if (!memory_is_file(fd))
        return -ENODEV;
    /* One block, since drmFreeDevice frees one. */
    struct {
        drmDevice device;
        char *nodes[DRM_NODE_MAX];
        drmPciBusInfo bus;
        drmPciDeviceInfo ids;
    } *block = must(calloc(1, sizeof(*block)));
    block->nodes[DRM_NODE_RENDER] = NODE_NAME;
    block->ids.vendor_id = module->pci_vendor;
    block->ids.device_id = module->pci_device;
    block->device = (drmDevice){
        .nodes = block->nodes,
        .available_nodes = 1 << DRM_NODE_RENDER,
        .bustype = DRM_BUS_PCI,
        .businfo.pci = &block->bus,
        .deviceinfo.pci = &block->ids,
    };
    *device = &block->device;
    return 0;
}
