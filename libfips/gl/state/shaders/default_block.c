#include "gl/state/shaders/default_block.h"

#include <stdlib.h>

struct asker {
    GLuint program;
    glGetActiveUniformsiv_function of_uniforms;
    glGetActiveUniformBlockiv_function of_block;
};

static GLint members_of(const struct asker *asker, GLint block)
{
    GLint count = 0;
    asker->of_block(asker->program, (GLuint)block, GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS, &count);
    return count;
}

/* Steps over each block, as its members are mostly numbered in a row. False if the count of the
 * others shows that they were not. */
static bool list_between_blocks(const struct asker *asker, GLint blocks, GLint all,
                                struct fips_default_block *list)
{
    GLint expected = all;
    for (GLint block = 0; block < blocks; block++)
        expected -= members_of(asker, block);
    for (GLuint index = 0; index < (GLuint)all;) {
        GLint block = -1;
        asker->of_uniforms(asker->program, 1, &index, GL_UNIFORM_BLOCK_INDEX, &block);
        if (block < 0)
            list->indices[list->count++] = index;
        index += block < 0 ? 1 : (GLuint)FIPS_MAX(members_of(asker, block), 1);
    }
    /* An array of blocks counts its members once for each element, and so proves nothing. */
    return list->count == expected;
}

static struct fips_default_block *ask(const struct fips_driver *driver, GLuint program)
{
    GLint all = 0, blocks = 0;
    driver->GetProgramiv(program, GL_ACTIVE_UNIFORMS, &all);
    struct fips_default_block *list =
        calloc(1, sizeof *list + (size_t)FIPS_MAX(all, 0) * sizeof *list->indices);
    if (!list || all <= 0)
        return list;
    struct asker asker = {
        program,
        (glGetActiveUniformsiv_function)fips_driver_function(driver, "glGetActiveUniformsiv"),
        (glGetActiveUniformBlockiv_function)fips_driver_function(driver,
                                                                 "glGetActiveUniformBlockiv")};
    if (driver->version >= (driver->is_es ? 30 : 31) && asker.of_uniforms && asker.of_block)
        driver->GetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &blocks);
    if (blocks > 0 && list_between_blocks(&asker, blocks, all, list))
        return list;
    for (list->count = 0; list->count < all; list->count++)
        list->indices[list->count] = (GLuint)list->count;
    return list;
}

const struct fips_default_block *fips_default_block_of(struct fips_gl_state *state, GLuint program)
{
    struct fips_map *known = &state->shaders.default_blocks;
    uint32_t generation = state->group->generation;
    struct fips_default_block *list = (void *)fips_map_get(known, program);
    if (list && list->generation == generation)
        return list;
    free((void *)fips_map_remove(known, program));
    list = ask(&state->driver, program);
    if (!list || !fips_map_put(known, program, (uintptr_t)list)) {
        free(list);
        return NULL;
    }
    list->generation = generation;
    return list;
}

void fips_default_blocks_forget(struct fips_gl_state *state)
{
    fips_map_clear(&state->shaders.default_blocks, free);
}
