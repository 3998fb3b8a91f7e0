#include "gl/state/memory/storage.h"

#include <stdlib.h>

#include "base/util.h"

void fips_storage_set(struct fips_recorder *recorder, struct fips_storage *storage,
                      enum fips_memory_class class, uint64_t bytes)
{
    if (storage->bytes && storage->class != class) {
        fips_recorder_change_memory(recorder, storage->class, -(int64_t)storage->bytes);
        storage->bytes = 0;
    }
    if (bytes != storage->bytes)
        fips_recorder_change_memory(recorder, class, (int64_t)(bytes - storage->bytes));
    storage->bytes = bytes;
    storage->class = class;
}

static void free_object(struct fips_recorder *recorder, uintptr_t object)
{
    struct fips_storage *storage = (void *)object;
    if (!storage)
        return;
    fips_storage_set(recorder, storage, storage->class, 0);
    free(storage->label);
    free(storage);
}

void fips_storage_clear(struct fips_recorder *recorder, struct fips_map *objects)
{
    for (size_t i = 0; i < objects->capacity; i++)
        free_object(recorder, objects->entries[i].value);
    fips_map_clear(objects, NULL);
}

void fips_storage_deleted(struct fips_gl_state *state, struct fips_map *objects, GLsizei count,
                          const GLuint *names)
{
    struct fips_targets *targets = &state->targets;
    pthread_mutex_lock(&state->group->lock);
    for (GLsizei i = 0; names && i < count; i++) {
        if (!names[i])
            continue;
        free_object(state->recorder, fips_map_remove(objects, names[i]));
        targets->classified[names[i] % FIPS_COUNT(targets->classified)] = 0;
        /* Deleting unbinds, but the slot may hold another kind of object with that number. */
        for (size_t slot = 0; slot < FIPS_TARGET_SLOTS; slot++)
            targets->slots[slot].stale |= targets->slots[slot].name == names[i];
    }
    pthread_mutex_unlock(&state->group->lock);
}
