/* Objects by GL name. Freed names are reused at once, lowest first, as that is hardest on a
 * profiler. The caller does the locking. */
#pragma once

#include "gl.h"

struct names {
    void **objects;
    GLuint capacity;
    GLuint taken_up_to; /* No name from 1 to this one is free. */
};

/* NULL for a free name. */
void *names_get(const struct names *names, GLuint name);

/* A NULL object frees the name. */
void names_set(struct names *names, GLuint name, void *object);

/* Frees the name, and returns its object if it had one. */
void *names_take(struct names *names, GLuint name);

GLuint names_add(struct names *names, void *object);
void names_free(struct names *names, void (*free_object)(void *));

/* Like calloc and realloc, but they abort on failure. */
void *allocate(size_t size);
void *reallocate(void *memory, size_t size);
