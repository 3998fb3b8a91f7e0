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
    struct fips_context *context;   /* made when first current */
    bool unusable;                  /* making it failed */
    struct fips_registration *next; /* in a list of removed ones */
};

struct fips_registry {
    pthread_mutex_t lock;
    struct fips_map by_handle;
    struct fips_map inherited; /* from before a fork; kept so that leak checkers stay quiet */
};

/* These two return a list of what they have removed, with the registry's references. Releasing
 * those is left to the caller: it may call the driver or the loader, so it must not hold a lock. */
struct fips_registration *fips_registry_add(struct fips_registry *registry, void *display,
                                            void *handle, void *share_handle);

/* A NULL `handle` means every context of the display. */
struct fips_registration *fips_registry_remove(struct fips_registry *registry, void *display,
                                               void *handle);

/* Takes a reference, registering a context whose creation we missed. NULL when out of memory. */
struct fips_registration *fips_registry_find(struct fips_registry *registry, void *display,
                                             void *handle);

/* In the child of a fork, which inherits no usable context. */
void fips_registry_forget(struct fips_registry *registry);
