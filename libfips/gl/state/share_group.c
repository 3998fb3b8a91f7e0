#include "gl/state/share_group.h"

#include <stdlib.h>

#include "gl/state/memory/storage.h"
#include "gl/state/shaders/programs.h"

struct fips_share_group *fips_share_group_create(void)
{
    struct fips_share_group *group = calloc(1, sizeof *group);
    if (group) {
        pthread_mutex_init(&group->lock, NULL);
        group->references = 1;
    }
    return group;
}

struct fips_share_group *fips_share_group_retain(struct fips_share_group *group)
{
    group->references++;
    return group;
}

void fips_share_group_release(struct fips_share_group *group)
{
    if (--group->references)
        return;
    fips_map_clear(&group->programs, fips_program_free);
    fips_map_clear(&group->arb_programs, fips_program_free);
    fips_map_clear(&group->shader_objects, fips_shader_object_release);
    fips_map_clear(&group->buffers, fips_storage_free);
    fips_map_clear(&group->textures, fips_storage_free);
    fips_map_clear(&group->renderbuffers, fips_storage_free);
    fips_map_clear(&group->combinations, NULL);
    pthread_mutex_destroy(&group->lock);
    free(group);
}
