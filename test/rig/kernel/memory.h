/* The GPU's memory: buffers in one sparse file, whose descriptor also stands for the device. A
 * driver maps a buffer by its offset in the device's file, so its mmap needs no help from us. */
#ifndef RIG_MEMORY_H
#define RIG_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

struct buffer {
    uint64_t offset; /* In the file. */
    uint64_t size;
    char *bytes;
    uint64_t busy_until_ns;
};

/* Returns the descriptor. */
int memory_open(void);

/* Whether `fd` is that descriptor or a copy of it. */
bool memory_is_file(int fd);

/* These need the GPU's lock. */
uint32_t buffer_create(uint64_t size);
/* NULL if there is no such handle. */
struct buffer *buffer_find(uint32_t handle);
bool buffer_destroy(uint32_t handle);

#endif
