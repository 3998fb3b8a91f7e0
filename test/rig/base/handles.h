/* The small numbers by which a kernel names its objects. The caller does the locking. */
#ifndef RIG_HANDLES_H
#define RIG_HANDLES_H

#include <stdint.h>

struct handles {
    void **objects; /* Handle 1 is at index 0. */
    uint32_t capacity;
    uint32_t first_free; /* No index below this is free. */
};

/* The lowest free handle, which is never 0. */
uint32_t handles_add(struct handles *handles, void *object);

/* NULL if the handle is not in use. */
void *handles_find(const struct handles *handles, uint32_t handle);

/* Frees the handle, and returns what handles_find would have. */
void *handles_remove(struct handles *handles, uint32_t handle);

#endif
