#include "gl/state/draws/uniforms.h"

#include <stdlib.h>
#include <string.h>

#include "gl/state/draws/bindings.h"
#include "gl/state/draws/samplers.h"

enum {
    MOST_PROGRAMS = 4096,
    LISTED_UNIFORMS = 4,
    NAME_BYTES = 256
};

static struct fips_uniforms *uniforms_of(struct fips_gl_state *state, int64_t program)
{
    struct fips_map *all = &state->by_draw->uniforms;
    uint64_t name = program == FIPS_BOUND ? state->shaders.program.name : (uint64_t)program;
    struct fips_uniforms *uniforms = (void *)fips_map_get(all, name);
    if (uniforms)
        return uniforms;
    /* Most of them will have been deleted by now. The others are learnt again in a frame. */
    if (all->count == MOST_PROGRAMS) {
        fips_map_clear(all, free);
        state->by_draw->uniforms_in_use = NULL;
    }
    return fips_map_object(all, name, sizeof *uniforms);
}

struct fips_uniforms *fips_uniforms_in_use(struct fips_gl_state *state)
{
    return uniforms_of(state, FIPS_BOUND);
}

/* These look only at bits, since the program may trap floating-point exceptions. An array's word
 * may be a float, or an integer, whose exponent then reads as that of a tiny float or of a NaN. */
static bool word_has_fraction(uint32_t bits)
{
    int exponent = (int)(bits >> 23 & 0xff) - 127;
    return exponent > -127 && exponent < 23 && (exponent < 0 || bits << (9 + exponent));
}

static bool double_has_fraction(uint64_t bits)
{
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    return exponent > -1023 && exponent < 52 && (exponent < 0 || bits << (12 + exponent));
}

static uint64_t hash_value(GLint location, size_t bytes, const void *array, const double scalars[4])
{
    uint64_t hash = (uint64_t)location;
    bool has_fraction = false;
    for (size_t i = 0; i < bytes / sizeof(uint32_t); i++) {
        uint32_t word = 0;
        uint64_t bits = 0;
        if (array)
            memcpy(&word, (const char *)array + i * sizeof word, sizeof word);
        else
            memcpy(&bits, &scalars[i], sizeof bits);
        hash = fips_hash_word(hash, bits | word);
        has_fraction |= array ? word_has_fraction(word) : double_has_fraction(bits);
    }
    return hash << 1 | has_fraction;
}

void fips_uniform_set(struct fips_gl_state *state, int64_t program, GLint location, size_t bytes,
                      const void *array, const double scalars[4])
{
    struct fips_uniforms *uniforms =
        location >= 0 && state->list_mode != GL_COMPILE ? uniforms_of(state, program) : NULL;
    if (!uniforms)
        return;
    unsigned slot = (unsigned)location % FIPS_UNIFORM_SLOTS;
    uint64_t value = hash_value(location, bytes, array, scalars), old = uniforms->values[slot];
    if (uniforms->changing >> slot & 1)
        uniforms->hashes[old & 1] ^= old;
    else if (old && old != value && uniforms->drawn_in == state->slicer.frame)
        uniforms->changing |= 1U << slot;
    if (uniforms->changing >> slot & 1)
        uniforms->hashes[value & 1] ^= value;
    uniforms->values[slot] = value;
}

/* 0 for a matrix, a sampler and similar types. */
static int components_of(GLenum type)
{
    static const GLenum pairs[] = {GL_FLOAT_VEC2, GL_INT_VEC2, GL_BOOL_VEC2, GL_UNSIGNED_INT_VEC2};
    for (size_t i = 0; i < FIPS_COUNT(pairs); i++)
        if (type - pairs[i] <= 2)
            return (int)(type - pairs[i]) + 2;
    return type == GL_FLOAT || type == GL_INT || type == GL_BOOL || type == GL_UNSIGNED_INT;
}

static void add_number(struct fips_text *text, double value)
{
    double size = __builtin_fabs(value);
    fips_text_add(text, value < 0 ? " -" : " ");
    if (size < 1e15)
        fips_text_decimal(text, size, size == (double)(int64_t)size ? 0 : 3, 0);
    else
        fips_text_add(text, "?");
}

void fips_uniforms_describe(struct fips_gl_state *state, struct fips_text *text)
{
    const struct fips_uniforms *uniforms = fips_uniforms_in_use(state);
    struct fips_uniform_reader reader;
    if (!uniforms || !fips_state_may_ask(state) || !fips_uniform_reader_open(&reader, state, false))
        return;
    for (GLint index = 0, listed = 0; index < reader.list->count && listed < LISTED_UNIFORMS;
         index++) {
        char name[NAME_BYTES] = "";
        GLint size = 0;
        GLenum type = 0;
        reader.active_uniform(reader.program, reader.list->indices[index], sizeof name, NULL, &size,
                              &type, name);
        GLint location = components_of(type) ? reader.location(reader.program, name) : -1;
        if (location < 0 || !(uniforms->changing >> location % FIPS_UNIFORM_SLOTS & 1))
            continue;
        GLfloat values[4] = {0};
        reader.floats(reader.program, location, values);
        fips_text_format(text, "%s%s =", text->length ? "; " : "", name);
        for (int i = 0; i < components_of(type); i++)
            add_number(text, values[i]);
        listed++;
    }
}
