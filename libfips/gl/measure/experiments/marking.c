#include "gl/measure/experiments/marking.h"

#include <stdlib.h>

#include "gl/measure/experiments/previews.h"

enum {
    BLOCK_SIDE = 4 /* llvmpipe shades whole blocks of pixels, and GPUs whole quads */
};

struct fips_draw_target fips_marking_target(const struct fips_draw_target *target)
{
    return (struct fips_draw_target){.size = target->size,
                                     .region = target->region,
                                     .samples = target->samples,
                                     .colours = {GL_RGBA8},
                                     .depth_stencil = target->depth_stencil,
                                     .planes = target->planes};
}

/* For the first draw buffer only, where the others can differ. An advanced equation can only be
 * set for colour and alpha at once. */
static void set_blending(const struct fips_kit *kit, const struct fips_blending *blending)
{
    const GLenum *factors = (const GLenum *)blending->factors;
    GLenum colour = (GLenum)blending->equations[0], alpha = (GLenum)blending->equations[1];
    const GLint *mask = blending->mask;
    if (kit->BlendFuncSeparatei)
        kit->BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    else
        kit->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    if (kit->BlendEquationi && colour == alpha)
        kit->BlendEquationi(0, colour);
    else if (kit->BlendEquationi)
        kit->BlendEquationSeparatei(0, colour, alpha);
    else if (colour == alpha)
        kit->BlendEquation(colour);
    else
        kit->BlendEquationSeparate(colour, alpha);
    if (kit->ColorMaski)
        kit->ColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    else
        kit->ColorMask(mask[0], mask[1], mask[2], mask[3]);
}

void fips_marking_begin(struct fips_marking *marking, struct fips_kit *kit)
{
    static const struct fips_blending black = {
        {GL_ZERO, GL_ZERO, GL_ZERO, GL_ZERO}, {GL_FUNC_ADD, GL_FUNC_ADD}, {1, 1, 1, 1}};
    static const struct fips_blending darker = {
        {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
        {GL_FUNC_REVERSE_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT},
        {1, 1, 1, 1}};
    marking->blending = (struct fips_blending){
        {fips_kit_integer(kit, GL_BLEND_SRC_RGB), fips_kit_integer(kit, GL_BLEND_DST_RGB),
         fips_kit_integer(kit, GL_BLEND_SRC_ALPHA), fips_kit_integer(kit, GL_BLEND_DST_ALPHA)},
        {fips_kit_integer(kit, GL_BLEND_EQUATION_RGB),
         fips_kit_integer(kit, GL_BLEND_EQUATION_ALPHA)}};
    kit->driver->GetIntegerv(GL_COLOR_WRITEMASK, marking->blending.mask);
    set_blending(kit, marking->counts ? &darker : &black);
    fips_kit_switch(kit, GL_BLEND, true);
    if (!kit->driver->is_es)
        fips_kit_switch(kit, GL_COLOR_LOGIC_OP, false);
    if (kit->driver->is_compatibility)
        fips_kit_switch(kit, GL_INDEX_LOGIC_OP, false);
}

void fips_marking_end(const struct fips_marking *marking, const struct fips_kit *kit)
{
    set_blending(kit, &marking->blending);
}

static void add_marks(const uint8_t *rgba, struct fips_box box, struct fips_pixel_set *set,
                      struct fips_task_result *result)
{
    for (size_t y = box.y; y < box.y + box.height; y++) {
        for (size_t x = box.x; x < box.x + box.width; x++, rgba += 4) {
            unsigned fragments = UINT8_MAX - *rgba;
            if (!fragments)
                continue;
            fips_pixel_set_add(set, x, y);
            result->facts.fragments += fragments;
            result->corner_fragments += x < BLOCK_SIDE && y < BLOCK_SIDE ? fragments : 0;
        }
    }
}

bool fips_marking_collect(const struct fips_marking *marking, struct fips_kit *kit,
                          GLuint framebuffer, const struct fips_draw_target *target, bool is_shown,
                          struct fips_task_result *result)
{
    size_t bytes = (size_t)target->region.width * target->region.height * 4;
    struct fips_draw_target own = fips_marking_target(target);
    struct fips_pixel_set *set = fips_pixel_set_for(&result->pixels, target->image, target->size);
    uint8_t *rgba = set ? fips_pages_create(bytes) : NULL;
    bool is_read = rgba && fips_output_read(kit, framebuffer, &own, FIPS_OUTPUT_COLOUR0, rgba);
    if (is_read) {
        set->pass = target->pass;
        add_marks(rgba, target->region, set, result);
    }
    if (is_read && is_shown && !marking->counts && fips_size_equal(set->size, target->size)) {
        free(set->background);
        set->background =
            fips_preview_read(kit, kit->draw_framebuffer, target, fips_picture_size(target->size));
    }
    fips_pages_destroy(rgba, bytes);
    return is_read;
}
