#include "base/handles.h"

#include <string.h>

#include "base/util.h"

uint32_t handles_add(struct handles *handles, void *object)
{
    uint32_t index = handles->first_free;
    while (index < handles->capacity && handles->objects[index])
        index++;
    if (index == handles->capacity) {
        handles->capacity = 2 * index + 1;
        handles->objects = must(realloc(handles->objects, handles->capacity * sizeof(void *)));
        memset(handles->objects + index, 0, (handles->capacity - index) * sizeof(void *));
    }
    handles->objects[index] = object;
    handles->first_free = index + 1;
    return index + 1;
}

void *handles_find(const struct handles *handles, uint32_t handle)
{
    return handle > 0 && handle <= handles->capacity ? handles->objects[handle - 1] : NULL;
}

void *handles_remove(struct handles *handles, uint32_t handle)
{
    void *object = handles_find(handles, handle);
    if (object) {
        handles->objects[handle - 1] = NULL;
        if (handle - 1 < handles->first_free)
            handles->first_free = handle - 1;
    }
    return object;
}
