#include "kernel/amdgpu_vm.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>

#include "base/util.h"
#include "kernel/memory.h"
#include "kernel/module.h"

/* The bits above these repeat the highest, and some packets have no room for them. */
#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

struct mapping {
    uint64_t start, end;
    char *bytes;
};

static void *mappings;

/* Those that overlap are equal, so that the tree finds an address by its range. */
static int compare(const void *a, const void *b)
{
    const struct mapping *first = a, *second = b;
    return (first->start >= second->end) - (first->end <= second->start);
}

static struct mapping *find(uint64_t start, uint64_t size)
{
    struct mapping **node = tfind(&(struct mapping){start, start + size, NULL}, &mappings, compare);
    return node ? *node : NULL;
}

static int map(const struct drm_amdgpu_gem_va *request, uint64_t start)
{
    const struct buffer *buffer = buffer_find(request->handle);
    if (!buffer)
        return ENOENT;
    if (find(start, request->map_size))
        return EINVAL;
    struct mapping *mapping = must(malloc(sizeof(*mapping)));
    *mapping =
        (struct mapping){start, start + request->map_size, buffer->bytes + request->offset_in_bo};
    must(tsearch(mapping, &mappings, compare));
    return 0;
}

static int unmap(uint64_t start)
{
    struct mapping *mapping = find(start, 1);
    if (!mapping)
        return ENOENT;
    tdelete(mapping, &mappings, compare);
    free(mapping);
    return 0;
}

int amdgpu_vm_change(const struct drm_amdgpu_gem_va *request)
{
    uint64_t start = request->va_address & ADDRESS_MASK;
    if (request->operation == AMDGPU_VA_OP_MAP && !(request->flags & AMDGPU_VM_PAGE_PRT))
        return map(request, start);
    if (request->operation == AMDGPU_VA_OP_UNMAP)
        return unmap(start);
    return UNKNOWN_REQUEST; /* For sparse buffers and textures. */
}

void *amdgpu_vm_resolve(uint64_t address)
{
    address &= ADDRESS_MASK;
    const struct mapping *mapping = find(address, 1);
    if (!mapping)
        DIE("a submission uses address %#" PRIx64 ", where nothing is mapped", address);
    return mapping->bytes + (address - mapping->start);
}
