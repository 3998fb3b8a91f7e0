#include "gl/state/memory/storage.h"
#include "preload/process.h"

#include <stdlib.h>

#include "base/util.h"
#include "recorder/recorder.h"

void fips_storage_set(struct fips_storage *storage, enum fips_memory_class class, uint64_t bytes)
{
    if (storage->bytes && storage->class != class) {
        fips_recorder_change_memory(fips_the_recorder, storage->class, -(int64_t)storage->bytes);
        storage->bytes = 0;
    }
    if (bytes != storage->bytes)
        fips_recorder_change_memory(fips_the_recorder, class, (int64_t)(bytes - storage->bytes));
    *storage = (struct fips_storage){bytes, class};
}

void fips_storage_free(void *object)
{
    struct fips_storage *storage = object;
    if (storage)
        fips_storage_set(storage, storage->class, 0);
    free(storage);
}

void fips_storage_deleted(struct fips_context *context, struct fips_map *objects, GLsizei count,
                          const GLuint *names)
{
    struct fips_targets *targets = &context->targets;
    pthread_mutex_lock(&context->group->lock);
    for (GLsizei i = 0; names && i < count; i++) {
        if (!names[i])
            continue;
        fips_storage_free((void *)fips_map_remove(objects, names[i]));
        targets->classified[names[i] % FIPS_COUNT(targets->classified)] = 0;
        /* Deleting unbinds, but the slot may hold another kind of object with that number. */
        for (size_t slot = 0; slot < FIPS_TARGET_SLOTS; slot++)
            targets->slots[slot].stale |= targets->slots[slot].name == names[i];
    }
    pthread_mutex_unlock(&context->group->lock);
}
