/*
 * Keeps libfips out of the program's heap (base/heap.h). The linker sends the library's own calls
 * of these functions here; see libfips/meson.build.
 *
 * So libfips must not free what the C library has allocated, as realpath(path, NULL), asprintf and
 * getline do.
 */
#include <string.h>

#include "preload/process.h"

void *__wrap_malloc(size_t size)
{
    return fips_heap_allocate(&fips_heap, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fips_heap_allocate_zeroed(&fips_heap, count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return fips_heap_resize(&fips_heap, memory, size);
}

void __wrap_free(void *memory)
{
    fips_heap_release(&fips_heap, memory);
}

char *__wrap_strndup(const char *string, size_t most)
{
    size_t length = strnlen(string, most);
    char *copy = fips_heap_allocate(&fips_heap, length + 1);
    if (copy) {
        memcpy(copy, string, length);
        copy[length] = '\0';
    }
    return copy;
}

char *__wrap_strdup(const char *string)
{
    return __wrap_strndup(string, strlen(string));
}

void __wrap_qsort(void *items, size_t count, size_t size,
                  int (*compare)(const void *, const void *))
{
    fips_heap_sort(&fips_heap, items, count, size, compare);
}
