#include "names.h"

#include <stdlib.h>
#include <string.h>

void *reallocate(void *memory, size_t size)
{
    void *moved = realloc(memory, size);
    if (!moved)
        abort();
    return moved;
}

void *allocate(size_t size)
{
    return memset(reallocate(NULL, size), 0, size);
}

void *names_get(const struct names *names, GLuint name)
{
    return name < names->capacity ? names->objects[name] : NULL;
}

void names_set(struct names *names, GLuint name, void *object)
{
    if (name >= names->capacity) {
        GLuint capacity = 2 * name;
        names->objects = reallocate(names->objects, capacity * sizeof(void *));
        while (names->capacity < capacity)
            names->objects[names->capacity++] = NULL;
    }
    names->objects[name] = object;
    if (!object && name <= names->taken_up_to)
        names->taken_up_to = name - 1;
}

void *names_take(struct names *names, GLuint name)
{
    void *object = names_get(names, name);
    if (object)
        names_set(names, name, NULL);
    return object;
}

GLuint names_add(struct names *names, void *object)
{
    GLuint name = names->taken_up_to + 1;
    while (names_get(names, name))
        name++;
    names_set(names, name, object);
    names->taken_up_to = name;
    return name;
}

void names_free(struct names *names, void (*free_object)(void *))
{
    for (GLuint name = 1; name < names->capacity; name++)
        if (names->objects[name])
            free_object(names->objects[name]);
    free(names->objects);
}
