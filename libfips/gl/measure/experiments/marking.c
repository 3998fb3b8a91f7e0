#include "gl/measure/experiments/marking.h"

#include <stdlib.h>

struct fips_draw_target fips_marking_target(const struct fips_draw_target *target)
{
    return (struct fips_draw_target){.size = target->size,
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
    kit->state->driver.GetIntegerv(GL_COLOR_WRITEMASK, marking->blending.mask);
    set_blending(kit, marking->counts ? &darker : &black);
    fips_kit_switch(kit, GL_BLEND, true);
    if (!kit->state->driver.is_es)
        fips_kit_switch(kit, GL_COLOR_LOGIC_OP, false);
    if (kit->state->driver.is_compatibility)
        fips_kit_switch(kit, GL_INDEX_LOGIC_OP, false);
}

void fips_marking_end(const struct fips_marking *marking, const struct fips_kit *kit)
{
    set_blending(kit, &marking->blending);
}

static size_t area(struct fips_size size)
{
    return (size_t)size.width * size.height;
}

static void forget(struct fips_marked_pass *marked)
{
    fips_pages_destroy(marked->touched, area(marked->size));
    free(marked->background);
    *marked = (struct fips_marked_pass){0};
}

/* A new pass takes the place of the one with the fewest marks. */
static struct fips_marked_pass *find_pass(struct fips_marking *marking,
                                          const struct fips_draw_target *target)
{
    struct fips_marked_pass *least = marking->passes;
    for (struct fips_marked_pass *it = least; it < marking->passes + FIPS_MARKED_PASSES; it++) {
        if (it->pass == target->pass && fips_size_equal(it->size, target->size))
            return it;
        least = it->pixels < least->pixels ? it : least;
    }
    forget(least);
    uint8_t *touched = fips_pages_create(area(target->size));
    if (touched)
        *least = (struct fips_marked_pass){target->pass, target->size, .touched = touched};
    return touched ? least : NULL;
}

bool fips_marking_collect(struct fips_marking *marking, struct fips_kit *kit, GLuint framebuffer,
                          const struct fips_draw_target *target, bool is_shown)
{
    size_t pixels = area(target->size);
    struct fips_draw_target own = fips_marking_target(target);
    struct fips_marked_pass *marked = find_pass(marking, target);
    uint8_t *rgba = marked ? fips_pages_create(4 * pixels) : NULL;
    bool is_read = rgba && fips_target_read(kit, framebuffer, &own, 0, GL_UNSIGNED_BYTE, rgba);
    for (size_t i = 0; is_read && i < pixels; i++) {
        marking->fragments += UINT8_MAX - rgba[4 * i];
        if (rgba[4 * i] != UINT8_MAX && !marked->touched[i]) {
            marked->touched[i] = 1;
            marked->pixels++;
            marking->pixels++;
        }
    }
    if (is_read && is_shown && !marking->counts &&
        fips_target_read(kit, kit->draw_framebuffer, target, 0, GL_UNSIGNED_BYTE, rgba)) {
        free(marked->background);
        marked->background =
            fips_thumbnail_create(fips_picture_size(target->size), rgba, target->size);
    }
    fips_pages_destroy(rgba, 4 * pixels);
    return is_read;
}

void fips_marking_take(struct fips_marking *marking, struct fips_picture *picture)
{
    struct fips_marked_pass *most = marking->passes, *end = most + FIPS_MARKED_PASSES;
    *picture = (struct fips_picture){0};
    for (struct fips_marked_pass *it = most; it < end; it++) {
        most = it->pixels > most->pixels ? it : most;
        picture->has_other_passes |= it != marking->passes && it->pixels;
    }
    if (most->touched && !marking->counts) {
        picture->pass = most->pass;
        picture->size = most->size;
        picture->pixels = most->pixels;
        picture->marks = fips_picture_shrink_marks(most->touched, most->size);
        picture->background = most->background;
        most->background = NULL;
    }
    for (struct fips_marked_pass *it = marking->passes; it < end; it++)
        forget(it);
    marking->pixels = marking->fragments = 0;
}
