#include "gl/state/repeats.h"

#include <string.h>

#include "gl/state/draws/bindings.h"

enum {
    MOST_VALUES = 1 << 16
};

static bool is_per_texture_unit(struct fips_state_key key)
{
    return key.kind == FIPS_SETS_TEXTURE ||
           (key.kind == FIPS_SETS_SWITCH &&
            (key.first == GL_TEXTURE_1D || key.first == GL_TEXTURE_2D ||
             key.first == GL_TEXTURE_3D || key.first == GL_TEXTURE_CUBE_MAP ||
             key.first == GL_TEXTURE_RECTANGLE ||
             (key.first >= GL_TEXTURE_GEN_S && key.first <= GL_TEXTURE_GEN_Q)));
}

static uint64_t hash_key(const struct fips_repeats *repeats, struct fips_state_key key)
{
    bool is_per_array = key.kind == FIPS_SETS_ATTRIBUTE_ARRAY ||
                        (key.kind == FIPS_SETS_BUFFER && key.first == GL_ELEMENT_ARRAY_BUFFER);
    uint64_t scope = is_per_texture_unit(key) ? repeats->active_texture
                     : is_per_array           ? repeats->vertex_array
                                              : 0;
    return fips_hash_word(fips_hash_word(scope, repeats->generation << 8 | key.kind),
                          (uint64_t)key.first << 32 ^ (uint32_t)key.second);
}

enum fips_change fips_repeats_see(struct fips_repeats *repeats, const struct fips_gl_state *state,
                                  struct fips_state_key key, int setter, const void *value,
                                  size_t bytes)
{
    if (key.kind == FIPS_SETS_UNIFORM && key.first == FIPS_BOUND)
        key.first = state->shaders.program.name;
    /* GL reads no value for location -1, so the pointer may be anything. */
    if (key.kind == FIPS_SETS_UNIFORM && (key.second < 0 || !key.first))
        return FIPS_CHANGE_UNKNOWN;
    if (repeats->values.count >= MOST_VALUES)
        fips_map_clear(&repeats->values, NULL);
    /* Binding a buffer to an index also binds it to the target. */
    if (key.kind == FIPS_SETS_BUFFER && key.second != FIPS_BOUND)
        fips_map_remove(&repeats->values, hash_key(repeats, (struct fips_state_key){
                                                                key.kind, key.first, FIPS_BOUND}));
    uint64_t where = hash_key(repeats, key);
    if (bytes && !value) {
        fips_map_remove(&repeats->values, where);
        return FIPS_CHANGE_UNKNOWN;
    }
    uintptr_t hash = fips_hash_short(fips_hash(FIPS_HASH_START + (uint64_t)setter, value, bytes)),
              before = fips_map_get(&repeats->values, where);
    if (key.kind == FIPS_SETS_ACTIVE_TEXTURE)
        repeats->active_texture = hash;
    if (key.kind == FIPS_SETS_VERTEX_ARRAY)
        repeats->vertex_array = hash;
    if (hash == before)
        return FIPS_CHANGE_NONE;
    fips_map_put(&repeats->values, where, hash);
    return before ? FIPS_CHANGE_MADE : FIPS_CHANGE_UNKNOWN;
}

bool fips_call_outdates_repeats(const char *name)
{
    static const char starts[][sizeof "glBlendEquationSeparatei"] = {
        "glBindBuffers",         "glBindMultiTexture",
        "glBindSamplers",        "glBindTextureUnit",
        "glBindTextures",        "glBlendEquationSeparatei",
        "glBlendEquationi",      "glBlendFuncSeparatei",
        "glBlendFunci",          "glCallList",
        "glColorMaski",          "glDeleteBuffers",
        "glDeleteFramebuffers",  "glDeleteProgram",
        "glDeleteRenderbuffers", "glDeleteSamplers",
        "glDeleteTextures",      "glDeleteVertexArrays",
        "glDisableVertexArray",  "glDisablei",
        "glEnableVertexArray",   "glEnablei",
        "glLinkProgram",         "glPopAttrib",
        "glPopClientAttrib",     "glProgramBinary",
        "glScissorArray",        "glScissorIndexed",
        "glVertexArrayElement",  "glViewportArray",
        "glViewportIndexed"};
    for (size_t i = 0; i < FIPS_COUNT(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}
