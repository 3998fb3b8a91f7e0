#include "gl/state/lifetime.h"

#include <stdlib.h>

#include "gl/state/draws/rows.h"
#include "gl/state/memory/resources.h"
#include "gl/state/shaders/programs.h"

struct fips_share_group *fips_share_group_create(void)
{
    struct fips_share_group *group = calloc(1, sizeof *group);
    if (!group)
        return NULL;
    pthread_mutex_init(&group->lock, NULL);
    fips_texture_unwatch(group, 0);
    return group;
}

void fips_share_group_release(struct fips_share_group *group, struct fips_recorder *recorder)
{
    if (--group->references)
        return;
    fips_map_clear(&group->programs, fips_program_free);
    fips_map_clear(&group->arb_programs, fips_program_free);
    fips_map_clear(&group->shader_objects, fips_shader_object_release);
    fips_storage_clear(recorder, &group->buffers);
    fips_storage_clear(recorder, &group->textures);
    fips_storage_clear(recorder, &group->renderbuffers);
    fips_map_clear(&group->combinations, NULL);
    pthread_mutex_destroy(&group->lock);
    free(group);
}

void fips_state_free(struct fips_gl_state *state)
{
    fips_map_clear(&state->rows, NULL);
    fips_map_clear(&state->shaders.pipelines, free);
    fips_map_clear(&state->shaders.default_blocks, free);
    fips_map_clear(&state->scope.groups.known, NULL);
    fips_map_clear(&state->scope.framebuffers, free);
    fips_map_clear(&state->scope.dispatch_passes, NULL);
    fips_map_clear(&state->scope.stacks, NULL);
    fips_jit_map_free(&state->scope.jit_map);
    fips_map_clear(&state->vertex_array_labels, free);
    fips_draw_rows_free(state);
    fips_counts_free(&state->counts);
}
