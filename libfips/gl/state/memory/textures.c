#include "gl/state/memory/textures.h"

#include <stdio.h>

#include "base/util.h"
#include "gl/driver/formats.h"
#include "gl/state/api_counters/transfers.h"

enum {
    LEVELS = 16,
    MAX_EXTENT = 1 << (LEVELS - 1),
    ALL_FACES = 0x3f
};

struct level {
    uint64_t face_bytes;
    uint16_t width, height, depth;
    uint8_t faces; /* a bit for each that has an image */
};

/* A renderbuffer is kept as a texture of one level. */
struct texture {
    struct fips_storage storage;
    GLuint name;
    GLenum target, format, type;
    bool is_render_target, is_immutable;
    GLsizei samples;
    struct level levels[LEVELS];
};

const size_t fips_texture_record_size = sizeof(struct texture);

/* Takes the group's lock, even if it returns NULL. */
static struct texture *lock_texture(struct fips_gl_state *state, struct fips_map *objects,
                                    GLenum target, GLuint name)
{
    target = fips_is_cube_face(target) ? GL_TEXTURE_CUBE_MAP : target;
    if (!name)
        name = fips_bound_object(state, target);
    pthread_mutex_lock(&state->group->lock);
    if (fips_target_is_proxy(target) || (!name && (!target || target == GL_RENDERBUFFER)))
        return NULL;
    /* Each target has a default texture named 0. */
    struct texture *texture =
        fips_map_object(objects, name ? name : (uint64_t)target << 32, sizeof *texture);
    if (texture)
        texture->name = name;
    if (texture && !texture->target)
        texture->target = target ? target : fips_target_of_texture(&state->targets, name);
    return texture;
}

/* "1024x512 RGBA8", of the largest level. */
static void describe_shape(const struct texture *texture, char *shape, size_t size)
{
    const struct level *level = texture->levels;
    while (level < texture->levels + LEVELS - 1 && !level->faces)
        level++;
    *shape = '\0';
    if (!level->faces)
        return;
    char depth[8] = "", samples[16] = "", format[32];
    if (level->depth > 1)
        snprintf(depth, sizeof depth, "x%u", level->depth);
    if (texture->samples > 1)
        snprintf(samples, sizeof samples, ", %u samples", (uint8_t)texture->samples);
    fips_format_name(texture->format, format, sizeof format);
    snprintf(shape, size, "%ux%u%s%s %s%s", level->width, level->height, depth,
             texture->target == GL_TEXTURE_CUBE_MAP ? " cube" : "", format, samples);
}

static void account_and_unlock(struct fips_gl_state *state, struct texture *texture)
{
    if (texture) {
        struct fips_item_facts facts = {
            .type =
                texture->target == GL_RENDERBUFFER ? FIPS_OBJECT_RENDERBUFFER : FIPS_OBJECT_TEXTURE,
            .class = texture->is_render_target ? FIPS_MEMORY_RENDER_TARGETS : FIPS_MEMORY_TEXTURES,
            .name = texture->name};
        for (const struct level *level = texture->levels; level < texture->levels + LEVELS; level++)
            facts.bytes += level->face_bytes * (unsigned)__builtin_popcount(level->faces);
        describe_shape(texture, facts.shape, sizeof facts.shape);
        fips_storage_set(state->recorder, &texture->storage, facts);
        if (texture->is_render_target) {
            state->group->render_target_generation++;
            fips_pass_reselect(state);
        }
    }
    pthread_mutex_unlock(&state->group->lock);
}

static bool is_possible(const struct fips_image *image)
{
    return (unsigned)image->width <= MAX_EXTENT && (unsigned)image->height <= MAX_EXTENT &&
           (unsigned)image->depth <= MAX_EXTENT;
}

static void set_level(struct texture *texture, int index, const struct fips_image *image,
                      uint8_t faces)
{
    struct level *level = &texture->levels[index];
    *level = (struct level){.width = (uint16_t)image->width,
                            .height = (uint16_t)image->height,
                            .depth = (uint16_t)image->depth,
                            .faces = level->faces | faces};
    texture->samples = image->samples;
    level->face_bytes =
        fips_image_bytes(image->format, texture->type, level->width, level->height, level->depth) *
        (unsigned)FIPS_MAX(image->samples, 1);
}

/* Fills levels from 1 by halving level 0. Layers do not shrink. */
static void set_smaller_levels(struct texture *texture, int count)
{
    const struct level *base = texture->levels;
    struct fips_image image = {.format = texture->format,
                               .width = base->width,
                               .height = base->height,
                               .depth = base->depth};
    bool halves_height = texture->target != GL_TEXTURE_1D_ARRAY,
         halves_depth = texture->target == GL_TEXTURE_3D;
    for (int index = 1; index < FIPS_MIN(count, LEVELS); index++) {
        if (image.width <= 1 && (image.height <= 1 || !halves_height) &&
            (image.depth <= 1 || !halves_depth))
            break;
        image.width = FIPS_MAX(image.width >> 1, 1);
        image.height = FIPS_MAX(image.height >> halves_height, 1);
        image.depth = FIPS_MAX(image.depth >> halves_depth, 1);
        set_level(texture, index, &image, base->faces);
    }
}

void fips_textures_created(struct fips_gl_state *state, GLenum target, GLsizei count,
                           const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++)
        account_and_unlock(state, lock_texture(state, &state->group->textures, target, names[i]));
}

void fips_texture_level_stored(struct fips_gl_state *state, GLint level, GLenum type, GLsizei bytes,
                               const struct fips_image *image)
{
    struct texture *texture =
        lock_texture(state, &state->group->textures, image->target, image->name);
    if (texture && !texture->is_immutable && (unsigned)level < LEVELS && is_possible(image)) {
        texture->format = image->format;
        /* Only GLES sizes an unsized format by the data's type. */
        texture->type = state->driver.is_es ? type : 0;
        unsigned face =
            fips_is_cube_face(image->target) ? image->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X : 0;
        set_level(texture, level, image, (uint8_t)(1U << face));
        if (bytes >= 0)
            texture->levels[level].face_bytes = (uint64_t)bytes;
    }
    account_and_unlock(state, texture);
}

void fips_texture_stored(struct fips_gl_state *state, GLsizei levels,
                         const struct fips_image *image)
{
    struct texture *texture =
        lock_texture(state, &state->group->textures, image->target, image->name);
    if (texture && !texture->is_immutable && levels > 0 && is_possible(image)) {
        bool has_samples = image->samples > 1 || texture->target == GL_TEXTURE_2D_MULTISAMPLE ||
                           texture->target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
        for (int index = 0; index < LEVELS; index++)
            texture->levels[index] = (struct level){0};
        texture->format = image->format;
        texture->is_immutable = !has_samples; /* glTexImage2DMultisample may come again */
        texture->is_render_target |= has_samples;
        set_level(texture, 0, image, texture->target == GL_TEXTURE_CUBE_MAP ? ALL_FACES : 1);
        set_smaller_levels(texture, levels);
    }
    account_and_unlock(state, texture);
}

void fips_texture_mipmapped(struct fips_gl_state *state, GLenum target, GLuint name)
{
    struct texture *texture = lock_texture(state, &state->group->textures, target, name);
    if (texture && !texture->is_immutable)
        set_smaller_levels(texture, LEVELS);
    account_and_unlock(state, texture);
}

void fips_renderbuffer_stored(struct fips_gl_state *state, const struct fips_image *image)
{
    struct texture *texture =
        lock_texture(state, &state->group->renderbuffers, GL_RENDERBUFFER, image->name);
    if (texture && is_possible(image)) {
        texture->is_render_target = true;
        texture->format = image->format;
        set_level(texture, 0, image, 1);
    }
    account_and_unlock(state, texture);
}

void fips_texture_read(struct fips_gl_state *state, GLenum target, GLuint name, GLint index,
                       GLenum format, GLenum type)
{
    const struct texture *texture = lock_texture(state, &state->group->textures, target, name);
    if (texture && (unsigned)index < LEVELS) {
        const struct level *level = &texture->levels[index];
        int faces = fips_is_cube_face(target) ? 1 : __builtin_popcount(level->faces);
        if (format)
            fips_count_pixel_readback(state, level->width, level->height, level->depth * faces,
                                      format, type);
        else
            fips_count_readback(state, (GLsizeiptr)level->face_bytes * faces);
    }
    pthread_mutex_unlock(&state->group->lock);
}

void fips_texture_attached(struct fips_gl_state *state, GLuint name, GLint level)
{
    struct texture *texture = lock_texture(state, &state->group->textures, 0, name);
    bool changes = texture && !texture->is_render_target;
    if (texture) {
        texture->is_render_target = true;
        state->group->has_written_textures = true;
        texture->storage.written_levels |= 1U << (unsigned)level % LEVELS;
    }
    account_and_unlock(state, changes ? texture : NULL);
}

struct fips_texture_facts fips_texture_describe(struct fips_gl_state *state, GLuint name)
{
    struct fips_texture_facts facts = {0};
    pthread_mutex_lock(&state->group->lock);
    const struct texture *texture = (void *)fips_map_get(&state->group->textures, name);
    if (texture)
        facts = (struct fips_texture_facts){texture->target, texture->format,
                                            texture->storage.written_levels};
    pthread_mutex_unlock(&state->group->lock);
    return facts;
}

void fips_attachment_size(struct fips_gl_state *state, bool is_renderbuffer, GLuint name,
                          GLint level, uint32_t size[3])
{
    struct fips_share_group *group = state->group;
    pthread_mutex_lock(&group->lock);
    const struct texture *texture =
        (void *)fips_map_get(is_renderbuffer ? &group->renderbuffers : &group->textures, name);
    if (texture && (unsigned)level < LEVELS && texture->levels[level].faces) {
        size[0] = texture->levels[level].width;
        size[1] = texture->levels[level].height;
        size[2] = texture->levels[level].depth;
    }
    pthread_mutex_unlock(&group->lock);
}
