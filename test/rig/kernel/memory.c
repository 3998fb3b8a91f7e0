#include "kernel/memory.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "base/handles.h"
#include "base/util.h"

/* No part of the file is used twice, so a write that is due after its buffer was destroyed harms
 * nothing. Only pages in use take memory. */
#define FILE_SIZE (UINT64_C(256) << 30)

static struct stat identity;
static char *bytes;
static uint64_t used;
static struct handles buffers;

int memory_open(void)
{
    int fd = memfd_create("rig-gpu", MFD_CLOEXEC);
    if (fd < 0 || ftruncate(fd, FILE_SIZE) != 0 || fstat(fd, &identity) != 0)
        DIE("cannot create the GPU's memory");
    bytes = mmap(NULL, FILE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, fd, 0);
    if (bytes == MAP_FAILED)
        DIE("cannot map the GPU's memory");
    /* A core dump would read every page into being. */
    madvise(bytes, FILE_SIZE, MADV_DONTDUMP);
    return fd;
}

bool memory_is_file(int fd)
{
    struct stat file;
    return bytes && fstat(fd, &file) == 0 && file.st_dev == identity.st_dev &&
           file.st_ino == identity.st_ino;
}

uint32_t buffer_create(uint64_t size)
{
    uint64_t page = getpagesize();
    size = (size + page - 1) / page * page;
    if (size > FILE_SIZE - used)
        DIE("the program has used up the GPU's memory");
    struct buffer *buffer = must(malloc(sizeof(*buffer)));
    *buffer = (struct buffer){.offset = used, .size = size, .bytes = bytes + used};
    used += size;
    return handles_add(&buffers, buffer);
}

struct buffer *buffer_find(uint32_t handle)
{
    return handles_find(&buffers, handle);
}

bool buffer_destroy(uint32_t handle)
{
    struct buffer *buffer = handles_remove(&buffers, handle);
    if (!buffer)
        return false;
    madvise(buffer->bytes, buffer->size, MADV_REMOVE);
    free(buffer);
    return true;
}
