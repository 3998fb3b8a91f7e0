#include "gl/state/memory/storage.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

void fips_storage_set(struct fips_recorder *recorder, struct fips_storage *storage,
                      struct fips_item_facts facts)
{
    const struct fips_item_facts *before = &storage->item.facts;
    facts.label = before->label;
    if (strcmp(facts.shape, before->shape) != 0)
        storage->resource = 0;
    if (facts.bytes != before->bytes || facts.class != before->class ||
        strcmp(facts.shape, before->shape) != 0)
        fips_recorder_change_item(recorder, &storage->item, &facts);
}

void fips_storage_relabel(struct fips_recorder *recorder, struct fips_storage *storage, char *label)
{
    struct fips_item_facts facts = storage->item.facts;
    char *before = facts.label;
    facts.label = label;
    storage->resource = 0;
    fips_recorder_change_item(recorder, &storage->item, &facts);
    free(before);
}

static void free_object(struct fips_recorder *recorder, uintptr_t object)
{
    struct fips_storage *storage = (void *)object;
    if (!storage)
        return;
    fips_storage_set(recorder, storage, (struct fips_item_facts){0});
    free(storage->item.facts.label);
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
