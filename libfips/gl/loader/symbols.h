/*
 * Finds functions by reading the symbol tables of loaded objects. Unlike dlsym, this sees libraries
 * opened with RTLD_LOCAL, and leaves an error that the program has yet to fetch from dlerror alone.
 */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef void (*fips_function)(void);
typedef void *(*fips_dlsym_function)(void *handle, const char *name);

/* Global, because dlsym and dlclose are called before anything of ours has been set up. */
extern __attribute__((visibility("hidden"))) struct fips_loader {
    const struct link_map *_Atomic own_object;
    _Atomic size_t startup_objects;
    _Atomic fips_dlsym_function libc_dlsym, next_dlsym;
    _Atomic unsigned unloads;
    _Atomic bool any_bound; /* some wrapper has been given its real function */
} fips_loader;

/* The object that holds the address, or NULL. */
const struct link_map *fips_object_at(const void *address);
const struct link_map *fips_own_object(void);

/* True for the program, and for interposers preloaded ahead of libfips. */
bool fips_object_precedes_us(const struct link_map *object);

/* The nearest of those objects that defines the function, or NULL. */
const struct link_map *fips_provider_before_us(const char *name);

/* NULL unless the object itself defines that function. Accepts a NULL object. */
fips_function fips_symbol_in(const struct link_map *object, const char *name);

/* The first definition loaded after libfips. `certain`, if given, says whether the loader would
 * have chosen it too. */
fips_function fips_symbol_after_us(const char *name, bool *certain);

/* Call early: objects loaded by then are taken to be in the global scope. */
void fips_symbols_note_startup(void);

/* Whether the address is in a loaded object's code. */
bool fips_address_is_code(const void *address);

struct fips_code {
    uintptr_t start, size;
};

/* The code of every loaded object. Free the result with free(). */
struct fips_code *fips_code_list(size_t *count);
