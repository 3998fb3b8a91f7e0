#include "gl/intercept/registry.h"

#include <stdlib.h>

#include "gl/state/lifetime.h"

static struct fips_registration *find(struct fips_registry *registry, void *handle)
{
    return (struct fips_registration *)fips_map_get(&registry->by_handle, (uintptr_t)handle);
}

static void unregister(struct fips_registry *registry, struct fips_registration *registration,
                       struct fips_registration **removed)
{
    fips_map_remove(&registry->by_handle, (uintptr_t)registration->handle);
    registration->destroyed = true;
    registration->next = *removed;
    *removed = registration;
}

static struct fips_registration *add(struct fips_registry *registry, void *display, void *handle,
                                     void *share_handle)
{
    struct fips_registration *sharer = find(registry, share_handle);
    struct fips_registration *registration =
        fips_map_object(&registry->by_handle, (uintptr_t)handle, sizeof *registration);
    if (!registration)
        return NULL;
    *registration =
        (struct fips_registration){.display = display,
                                   .handle = handle,
                                   .references = 1,
                                   .group = sharer ? sharer->group : fips_share_group_create()};
    if (!registration->group) {
        free((void *)fips_map_remove(&registry->by_handle, (uintptr_t)handle));
        return NULL;
    }
    registration->group->references++;
    return registration;
}

struct fips_registration *fips_registry_add(struct fips_registry *registry, void *display,
                                            void *handle, void *share_handle)
{
    pthread_mutex_lock(&registry->lock);
    /* XCloseDisplay destroys contexts without a call that we see, and their handles are reused. */
    struct fips_registration *stale = find(registry, handle), *removed = NULL;
    if (stale)
        unregister(registry, stale, &removed);
    add(registry, display, handle, share_handle);
    pthread_mutex_unlock(&registry->lock);
    return removed;
}

struct fips_registration *fips_registry_remove(struct fips_registry *registry, void *display,
                                               void *handle)
{
    pthread_mutex_lock(&registry->lock);
    struct fips_registration *registration = find(registry, handle), *removed = NULL;
    if (registration && registration->display == display)
        unregister(registry, registration, &removed);
    for (size_t i = 0; !handle && i < registry->by_handle.capacity;) {
        registration = (void *)registry->by_handle.entries[i].value;
        if (registration && registration->display == display)
            unregister(registry, registration, &removed); /* another may move into its place */
        else
            i++;
    }
    pthread_mutex_unlock(&registry->lock);
    return removed;
}

struct fips_registration *fips_registry_find(struct fips_registry *registry, void *display,
                                             void *handle)
{
    pthread_mutex_lock(&registry->lock);
    struct fips_registration *registration = find(registry, handle);
    if (!registration)
        registration = add(registry, display, handle, NULL);
    if (registration)
        registration->references++;
    pthread_mutex_unlock(&registry->lock);
    return registration;
}

void fips_registry_forget(struct fips_registry *registry)
{
    *registry =
        (struct fips_registry){.lock = PTHREAD_MUTEX_INITIALIZER, .inherited = registry->by_handle};
}
