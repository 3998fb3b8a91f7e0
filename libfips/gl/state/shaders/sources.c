#include "gl/state/shaders/sources.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "gl/state/shaders/accesses.h"
#include "recorder/names.h"

struct code {
    uint64_t hash;
    bool is_text;
    char *name, *accesses;
};

struct fips_shader_object {
    unsigned references;
    GLenum type;
    struct code source, compiled; /* a link takes the second, even if a new source has come */
};

/* The first six are in the order of enum fips_stage, as the counters are. */
static const struct {
    GLenum type;
    const char *word;
} stages[] = {{GL_VERTEX_SHADER, "vertex"},
              {GL_TESS_CONTROL_SHADER, "tess_control"},
              {GL_TESS_EVALUATION_SHADER, "tess_evaluation"},
              {GL_GEOMETRY_SHADER, "geometry"},
              {GL_FRAGMENT_SHADER, "fragment"},
              {GL_COMPUTE_SHADER, "compute"},
              {GL_VERTEX_PROGRAM_ARB, "vertex"},
              {GL_FRAGMENT_PROGRAM_ARB, "fragment"},
              {0, "other"}};

static size_t stage_of(GLenum type)
{
    size_t stage = 0;
    while (stages[stage].type && stages[stage].type != type)
        stage++;
    return stage;
}

static void free_code(struct code *code)
{
    free(code->name);
    free(code->accesses);
}

static char *copy_string(const char *string)
{
    return string ? strdup(string) : NULL;
}

/* Hashes the text, however it was split into strings, and gives it to the capture. */
static void digest(struct fips_gl_state *state, GLenum type, struct code *code, GLsizei count,
                   const GLchar *const *strings, const GLint *lengths)
{
    struct fips_text text = {0};
    for (GLsizei i = 0; strings && i < count && strings[i]; i++)
        fips_text_bytes(
            &text, strings[i],
            strnlen(strings[i], lengths && lengths[i] >= 0 ? (size_t)lengths[i] : PTRDIFF_MAX));
    free_code(code);
    code->name = fips_source_defined_name(fips_text_string(&text));
    code->accesses = fips_accesses_find(fips_text_string(&text));
    code->hash = fips_hash(FIPS_HASH_START, text.bytes, text.length);
    code->is_text = true;
    fips_recorder_add_source(state->recorder, &(struct fips_shader_source){
                                                  code->hash, fips_text_string(&text), text.length,
                                                  FIPS_MIN(stage_of(type), FIPS_STAGE_NOT_GLSL),
                                                  state->driver.is_es});
    fips_text_free(&text);
}

/* Takes the group's lock, even if there is no such object. */
static struct fips_shader_object *lock_object(struct fips_gl_state *state, GLuint name)
{
    pthread_mutex_lock(&state->group->lock);
    return (void *)fips_map_get(&state->group->shader_objects, name);
}

void fips_shader_object_release(void *released)
{
    struct fips_shader_object *object = released;
    if (object && !--object->references) {
        free_code(&object->source);
        free_code(&object->compiled);
        free(object);
    }
}

void fips_shader_object_created(struct fips_gl_state *state, GLuint name, GLenum type)
{
    struct fips_shader_object *object = lock_object(state, name);
    if (name && !object &&
        (object = fips_map_object(&state->group->shader_objects, name, sizeof *object)))
        *object = (struct fips_shader_object){.references = 1, .type = type};
    pthread_mutex_unlock(&state->group->lock);
}

void fips_shader_object_sourced(struct fips_gl_state *state, GLuint name, GLsizei count,
                                const GLchar *const *strings, const GLint *lengths)
{
    struct fips_shader_object *object = lock_object(state, name);
    if (object)
        digest(state, object->type, &object->source, count, strings, lengths);
    pthread_mutex_unlock(&state->group->lock);
}

static void take_source(struct fips_shader_object *object)
{
    free_code(&object->compiled);
    object->compiled = object->source;
    object->compiled.name = copy_string(object->source.name);
    object->compiled.accesses = copy_string(object->source.accesses);
}

static uint64_t hash_binary(const void *binary, GLsizei length)
{
    return fips_hash(FIPS_HASH_START, binary, binary && length > 0 ? (size_t)length : 0);
}

void fips_shader_objects_loaded(struct fips_gl_state *state, GLsizei count, const GLuint *names,
                                const void *binary, GLsizei length)
{
    for (GLsizei i = 0; names && i < count; i++) {
        struct fips_shader_object *object = lock_object(state, names[i]);
        if (object) {
            free_code(&object->source);
            object->source = (struct code){.hash = hash_binary(binary, length)};
            /* Other binaries than SPIR-V need no further step. */
            take_source(object);
        }
        pthread_mutex_unlock(&state->group->lock);
    }
}

void fips_shader_object_specialized(struct fips_gl_state *state, GLuint name, const GLchar *entry,
                                    GLuint count, const GLuint *indices, const GLuint *values)
{
    struct fips_shader_object *object = lock_object(state, name);
    if (object && !object->source.is_text && entry) {
        size_t size = indices && values ? count * sizeof(GLuint) : 0;
        object->source.hash = fips_hash(
            fips_hash(fips_hash(object->source.hash, entry, strlen(entry)), indices, size), values,
            size);
    }
    pthread_mutex_unlock(&state->group->lock);
}

void fips_attachments_change(struct fips_map *attachments, struct fips_share_group *group,
                             GLuint name, bool attached)
{
    struct fips_shader_object *object = (void *)fips_map_get(&group->shader_objects, name);

    if (!attached)
        fips_shader_object_release((void *)fips_map_remove(attachments, name));
    else if (object && !fips_map_get(attachments, name) &&
             fips_map_put(attachments, name, (uintptr_t)object))
        object->references++;
}

void fips_shader_object_deleted(struct fips_gl_state *state, GLuint name)
{
    if (lock_object(state, name))
        fips_shader_object_release((void *)fips_map_remove(&state->group->shader_objects, name));
    pthread_mutex_unlock(&state->group->lock);
}

void fips_count_compile(struct fips_gl_state *state, GLenum type, unsigned compiles, uint64_t ns)
{
    union fips_counters *counters = &state->counts.counters;
    counters->shaders_compiled += compiles;
    counters->compile_ns += ns;
    size_t stage = stage_of(type);
    if (stage < FIPS_STAGE_NOT_GLSL) {
        counters->all[FIPS_COUNTER_AT(vertex_shaders_compiled) + stage] += compiles;
        counters->all[FIPS_COUNTER_AT(vertex_compile_ns) + stage] += ns;
    }
}

void fips_shader_object_compiled(struct fips_gl_state *state, uint64_t cpu_ns, GLuint name,
                                 unsigned compiles)
{
    struct fips_shader_object *object = lock_object(state, name);
    if (object && compiles)
        take_source(object);
    fips_count_compile(state, object ? object->type : 0, compiles, cpu_ns);
    pthread_mutex_unlock(&state->group->lock);
}

/* The hash is a sum, so it does not depend on the order of attaching or on GL's names. The last
 * stage that has a name gives it. */
static struct fips_identity identify(const struct fips_map_entry *entries, size_t count)
{
    struct fips_text sources = {0}, accesses = {0};
    const char *name = NULL;
    uint64_t hash = 0;
    for (size_t stage = 0; stage < FIPS_COUNT(stages); stage++) {
        for (size_t i = 0; i < count; i++) {
            const struct fips_shader_object *object = (void *)entries[i].value;
            if (!object || stage_of(object->type) != stage)
                continue;
            hash +=
                fips_hash(object->compiled.hash, stages[stage].word, strlen(stages[stage].word));
            name = object->compiled.name ? object->compiled.name : name;
            if (object->compiled.accesses)
                fips_text_add(&accesses, object->compiled.accesses);
            if (object->compiled.is_text)
                fips_text_format(&sources, "%s%s:%016" PRIx64, sources.length ? " " : "",
                                 stages[stage].word, object->compiled.hash);
        }
    }
    return (struct fips_identity){hash ? fips_hash_short(hash) : 0, copy_string(name),
                                  sources.bytes, .accesses = accesses.bytes};
}

struct fips_identity fips_identity_of_attachments(const struct fips_map *attachments)
{
    return identify(attachments->entries, attachments->capacity);
}

struct fips_identity fips_identity_of_source(struct fips_gl_state *state, GLenum type,
                                             GLsizei count, const GLchar *const *strings,
                                             const GLint *lengths)
{
    struct fips_shader_object object = {.type = type};
    digest(state, type, &object.compiled, count, strings, lengths);
    struct fips_identity identity =
        identify(&(struct fips_map_entry){.value = (uintptr_t)&object}, 1);
    free_code(&object.compiled);
    return identity;
}

struct fips_identity fips_identity_of_binary(const void *binary, GLsizei length)
{
    return (struct fips_identity){.hash = fips_hash_short(hash_binary(binary, length))};
}

void fips_identity_free(struct fips_identity *identity)
{
    free(identity->name);
    free(identity->sources);
    free(identity->uniforms);
    free(identity->accesses);
}
