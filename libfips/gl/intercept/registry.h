/* The contexts that exist, by handle. Any thread may call these. */
#pragma once

#include "gl/state/share_group.h"

/* A context lives on while it is current, even after the program has destroyed it. */
struct fips_registration {
    void *display; /* NULL under GLX, whose handles do not belong to a display */
    void *handle;
    atomic_uint references;
    atomic_bool destroyed;
    struct fips_share_group *group;
    struct fips_context *context; /* made when first current */
    bool unusable;                /* making it failed */
};

void fips_context_created(void *display, void *handle, void *share_handle);

/* These come before the real call: after it, another thread could be given the same handle. */
void fips_context_destroying(void *display, void *handle);
void fips_display_terminating(void *display);

/* Takes a reference, registering a context whose creation we missed. NULL when out of memory. */
struct fips_registration *fips_registry_find(void *display, void *handle);
void fips_registry_release(struct fips_registration *registration);

/* In the child of a fork, which inherits no usable context. */
void fips_registry_forget(void);
