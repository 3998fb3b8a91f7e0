#include "gl/state/shaders/programs.h"

#include <stdlib.h>
#include <string.h>

#include "gl/state/shaders/binary_uniforms.h"
#include "recorder/names.h"

static bool program_flag(const struct fips_gl_state *state, GLuint name, GLenum flag)
{
    GLint value = 0;
    state->driver.GetProgramiv(name, flag, &value);
    return value;
}

void fips_program_free(void *object)
{
    struct fips_program *program = object;
    if (!program)
        return;
    fips_map_clear(&program->attachments, fips_shader_object_release);
    fips_identity_free(&program->identity);
    free(program->label);
    free(program);
}

uint32_t fips_program_publish(struct fips_recorder *recorder, struct fips_program *program,
                              enum fips_name_kind kind, GLuint name)
{
    const struct fips_identity *identity = &program->identity;
    if (!program->shader)
        program->shader = fips_shader_add(
            recorder,
            &(struct fips_new_name){.kind = kind,
                                    .number = name,
                                    .hash = identity->hash,
                                    .label_is_from_source = !program->label && identity->name,
                                    .label = program->label ? program->label : identity->name,
                                    .sources = identity->sources,
                                    .uniforms = identity->uniforms});
    return program->shader;
}

static void ask_uniforms(struct fips_gl_state *state, GLuint name)
{
    char *uniforms = fips_uniforms_of_binary(state, name);
    struct fips_program *program = fips_program_lock(state, name);
    free(program ? program->identity.uniforms : uniforms);
    if (program)
        program->identity.uniforms = uniforms;
    pthread_mutex_unlock(&state->group->lock);
}

static void ask_link_status(struct fips_gl_state *state, GLuint name)
{
    if (!name || !state->driver.has_programs || !fips_state_may_ask(state) ||
        !state->driver.IsProgram(name))
        return;
    bool linked = program_flag(state, name, GL_LINK_STATUS);
    bool separable = state->driver.has_pipelines && program_flag(state, name, GL_PROGRAM_SEPARABLE);
    struct fips_program *program = fips_program_lock(state, name);
    if (program) {
        program->link = linked ? FIPS_LINKED : FIPS_LINK_FAILED;
        program->separable = separable;
    }
    bool lacks_source = linked && program && program->identity.hash && !program->identity.sources;
    pthread_mutex_unlock(&state->group->lock);
    if (lacks_source)
        ask_uniforms(state, name);
}

static uint32_t look_up(struct fips_gl_state *state, GLuint name, enum fips_program_need need)
{
    struct fips_share_group *group = state->group;
    pthread_mutex_lock(&group->lock);
    struct fips_program *program = (void *)fips_map_get(&group->programs, name);
    if (program ? program->link == FIPS_LINK_UNKNOWN : need != FIPS_UNDELETED_PROGRAM) {
        pthread_mutex_unlock(&group->lock);
        ask_link_status(state, name);
        pthread_mutex_lock(&group->lock);
        program = (void *)fips_map_get(&group->programs, name);
    }
    uint32_t shader = 0;
    if (program && program->link == FIPS_LINKED &&
        (program->separable || need != FIPS_SEPARABLE_PROGRAM))
        shader = fips_program_publish(state->recorder, program, FIPS_NAME_PROGRAM, name);
    pthread_mutex_unlock(&group->lock);
    return shader;
}

uint32_t fips_program_shader(struct fips_gl_state *state, GLuint name, enum fips_program_need need)
{
    struct fips_cached_program *cached = &state->shaders.cache[name % FIPS_PROGRAM_CACHE_SIZE];
    uint32_t generation = atomic_load_explicit(&state->group->generation, memory_order_relaxed);
    if (cached->name == name && cached->generation == generation && need != FIPS_SEPARABLE_PROGRAM)
        return cached->shader;
    uint32_t shader = look_up(state, name, need);
    if (shader)
        *cached =
            (struct fips_cached_program){.name = name, .generation = generation, .shader = shader};
    return shader;
}

struct fips_program *fips_program_lock(struct fips_gl_state *state, GLuint name)
{
    pthread_mutex_lock(&state->group->lock);
    return name ? fips_map_object(&state->group->programs, name, sizeof(struct fips_program))
                : NULL;
}

void fips_program_created(struct fips_gl_state *state, GLuint name)
{
    /* A failed call may have left something under this name. */
    pthread_mutex_lock(&state->group->lock);
    fips_program_free((void *)fips_map_remove(&state->group->programs, name));
    pthread_mutex_unlock(&state->group->lock);
}

void fips_program_labelled(struct fips_gl_state *state, GLuint name, const char *label,
                           size_t length)
{
    struct fips_program *program = fips_program_lock(state, name);
    bool has_moved = false;
    if (program) {
        free(program->label);
        program->label = length ? strndup(label, length) : NULL;
        has_moved = program->shader &&
                    !fips_shader_relabel(state->recorder, program->shader,
                                         program->label ? program->label : program->identity.name,
                                         !program->label);
    }
    if (has_moved) {
        program->shader = 0;
        state->group->generation++;
    }
    pthread_mutex_unlock(&state->group->lock);
    if (has_moved)
        fips_shader_reselect(state);
}

void fips_program_deleted(struct fips_gl_state *state, GLuint name)
{
    if (!fips_state_may_ask(state))
        return;

    struct fips_share_group *group = state->group;
    pthread_mutex_lock(&group->lock);
    fips_program_free((void *)fips_map_remove(&group->programs, name));
    group->generation++;
    pthread_mutex_unlock(&group->lock);
    free((void *)fips_map_remove(&state->shaders.default_blocks, name));
}

void fips_program_attached(struct fips_gl_state *state, GLuint name, GLuint object, bool attached)
{
    struct fips_program *program = fips_program_lock(state, name);
    if (program)
        fips_attachments_change(&program->attachments, state->group, object, attached);
    pthread_mutex_unlock(&state->group->lock);
}

bool fips_program_used(struct fips_gl_state *state, GLuint name)
{
    struct fips_shader_state *shaders = &state->shaders;
    if (!fips_list_lets_bind(state))
        return false;
    fips_state_assume_outside(state);
    bool same = name == shaders->program.name;
    /* The call fails during transform feedback, unless that is paused. */
    if (shaders->feedback_active &&
        (GLuint)fips_driver_integer(&state->driver, GL_CURRENT_PROGRAM) != name)
        return false;
    uint32_t shader = 0;
    if (name && !(shader = fips_program_shader(state, name,
                                               same ? FIPS_UNDELETED_PROGRAM : FIPS_ANY_PROGRAM)))
        return false;
    if (!same || shader != shaders->program.shader) {
        shaders->program = (struct fips_binding){name, shader};
        shaders->draw = shader;
        state->counts.counters.program_switches++;
        state->key_changes |= FIPS_KEY_CHANGED;
    }
    return true;
}

void fips_stage_program_used(struct fips_gl_state *state, GLenum stage, GLuint name)
{
    state->shaders.has_stage_programs = true;
    if (stage == GL_FRAGMENT_SHADER)
        fips_program_used(state, name);
}

void fips_binding_refresh(struct fips_gl_state *state, struct fips_binding *binding)
{
    uint32_t shader =
        binding->name ? fips_program_shader(state, binding->name, FIPS_UNDELETED_PROGRAM) : 0;
    if (shader)
        binding->shader = shader;
}

uint32_t fips_shader_combine(struct fips_gl_state *state, enum fips_name_kind kind,
                             const struct fips_binding *members, size_t count, const char *label)
{
    if (!count || (count == 1 && !*label))
        return count ? members[0].shader : 0;
    uint32_t shaders[FIPS_STAGES] = {0};
    for (size_t i = 0; i < count; i++)
        shaders[i] = members[i].shader;
    uint64_t key =
        fips_hash(fips_hash(FIPS_HASH_START, label, strlen(label)), shaders, sizeof shaders);
    struct fips_share_group *group = state->group;
    pthread_mutex_lock(&group->lock);
    uint32_t shader = (uint32_t)fips_map_get(&group->combinations, key);
    if (!shader) {
        shader = fips_shader_add_combination(state->recorder, kind, shaders, count, label);
        if (group->combinations.count < 2 * (size_t)FIPS_MAX_SHADERS)
            fips_map_put(&group->combinations, key, shader);
    }
    pthread_mutex_unlock(&group->lock);
    return shader;
}
