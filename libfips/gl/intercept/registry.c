#include "gl/intercept/registry.h"

#include <stdlib.h>

#include "gl/intercept/context.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards `registrations` */
static struct fips_map registrations;

void fips_registry_release(struct fips_registration *registration)
{
    if (!registration || --registration->references)
        return;
    fips_context_destroy(registration->context);
    fips_share_group_release(registration->group);
    free(registration);
}

static struct fips_registration *find(void *handle)
{
    return (struct fips_registration *)fips_map_get(&registrations, (uintptr_t)handle);
}

static void unregister(struct fips_registration *registration)
{
    fips_map_remove(&registrations, (uintptr_t)registration->handle);
    registration->destroyed = true;
    fips_registry_release(registration);
}

static struct fips_registration *add(void *display, void *handle, void *share_handle)
{
    struct fips_registration *sharer = find(share_handle);
    struct fips_share_group *group =
        sharer ? fips_share_group_retain(sharer->group) : fips_share_group_create();
    if (!group)
        return NULL;
    struct fips_registration *registration =
        fips_map_object(&registrations, (uintptr_t)handle, sizeof *registration);
    if (!registration) {
        fips_share_group_release(group);
        return NULL;
    }
    registration->display = display;
    registration->handle = handle;
    registration->references = 1;
    registration->group = group;
    return registration;
}

void fips_context_created(void *display, void *handle, void *share_handle)
{
    if (!handle)
        return;
    pthread_mutex_lock(&lock);
    /* XCloseDisplay destroys contexts behind our back, and their handles come round again. */
    struct fips_registration *stale = find(handle);
    if (stale)
        unregister(stale);
    add(display, handle, share_handle);
    pthread_mutex_unlock(&lock);
}

void fips_context_destroying(void *display, void *handle)
{
    pthread_mutex_lock(&lock);
    struct fips_registration *registration = find(handle);
    if (registration && registration->display == display)
        unregister(registration);
    pthread_mutex_unlock(&lock);
}

void fips_display_terminating(void *display)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; display && i < registrations.capacity;) {
        struct fips_registration *registration = (void *)registrations.entries[i].value;
        if (registration && registration->display == display)
            unregister(registration); /* another may have moved into its place */
        else
            i++;
    }
    pthread_mutex_unlock(&lock);
}

struct fips_registration *fips_registry_find(void *display, void *handle)
{
    pthread_mutex_lock(&lock);
    struct fips_registration *registration = find(handle);
    if (!registration)
        registration = add(display, handle, NULL);
    if (registration)
        registration->references++;
    pthread_mutex_unlock(&lock);
    return registration;
}

void fips_registry_forget(void)
{
    /* The old table stays reachable, or a leak checker in the child would blame the program. */
    static volatile struct fips_map inherited;
    inherited = registrations;
    (void)inherited;
    registrations = (struct fips_map){0};
    pthread_mutex_init(&lock, NULL);
}
