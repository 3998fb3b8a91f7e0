#include "gl/measure/experiments/copies.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "gl/state/shaders/default_block.h"

enum fips_refusal fips_refusal_of_copy(struct fips_kit *kit, const struct fips_origins *origins)
{
    if (origins->current && fips_kit_program_integer(kit, origins->current, GL_DELETE_STATUS))
        return FIPS_REFUSED_DELETED;
    for (size_t stage = 0; kit->GetProgramStageiv && stage < FIPS_SHADER_STAGES; stage++) {
        GLenum type = fips_shader_stages[stage].type;
        GLint count = 0;
        if (origins->by_stage[stage] && fips_kit_has_stage(kit, type))
            kit->GetProgramStageiv(origins->by_stage[stage], type, GL_ACTIVE_SUBROUTINE_UNIFORMS,
                                   &count);
        if (count)
            return FIPS_REFUSED_NO_COPY;
    }
    return FIPS_NOT_REFUSED;
}

static void add_log(struct fips_text *log, glGetShaderInfoLog_function get, GLuint object)
{
    char text[4096] = "";
    get(object, sizeof text, NULL, text);
    fips_text_format(log, "%s\n", text);
}

static bool attach(const struct fips_kit *kit, struct fips_copy *copy, GLenum type,
                   const char *text)
{
    GLuint shader = kit->CreateShader(type);
    GLint is_compiled = 0;
    char comment[32];
    snprintf(comment, sizeof comment, "\n// %" PRIx64 "\n", copy->salt);
    kit->ShaderSource(shader, copy->salt ? 2 : 1, (const char *[]){text, comment}, NULL);
    kit->CompileShader(shader);
    kit->GetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (is_compiled)
        kit->AttachShader(copy->program, shader);
    else
        add_log(&copy->log, kit->GetShaderInfoLog, shader);
    kit->DeleteShader(shader);
    return is_compiled;
}

static bool attach_edit(const struct fips_kit *kit, struct fips_copy *copy,
                        const struct fips_edited_stage *edit)
{
    const char *text = edit->objects;
    bool are_attached = true;
    for (size_t i = 0; i < edit->object_count; i++, text += strlen(text) + 1)
        are_attached &= attach(kit, copy, fips_shader_stages[*text - '0'].type, text + 1);
    return are_attached;
}

/* 0 if it names none. */
static long version_of(const char *text)
{
    for (const char *at = text; (at = strstr(at, "version")); at++) {
        const char *before = at;
        while (before > text && (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        if (before > text && before[-1] == '#' && (before - 1 == text || before[-2] != '/'))
            return strtol(at + strlen("version"), NULL, 10);
    }
    return 0;
}

static int count_outputs(const struct fips_draw_target *target)
{
    int count = FIPS_MAX_DRAW_BUFFERS;
    while (count > 1 && !target->colours[count - 1])
        count--;
    return count;
}

/* GLES links only shaders of one version. The red is one step of eight bits, for counting; an alpha
 * of 1 passes the usual alpha tests. With a true constant, llvmpipe would fold the blending away.
 */
static bool attach_flat(const struct fips_kit *kit, struct fips_copy *copy, long version,
                        int outputs)
{
    struct fips_text text = {0};
    bool is_old = version < 140, is_es = version == 100 || (version >= 300 && version <= 320);
    if (version)
        fips_text_format(&text, "#version %ld%s\n", version, is_es && !is_old ? " es" : "");
    fips_text_add(&text, is_es || kit->driver->is_es ? "precision highp float;\n" : "");
    if (!is_old)
        fips_text_format(&text, "%sout vec4 fips_colours[%d];\n",
                         version >= 300 ? "layout(location = 0) " : "", outputs);
    fips_text_add(&text, "void main() {\n");
    for (int i = 0; !is_old && i < outputs; i++)
        fips_text_format(&text, "fips_colours[%d] = ", i);
    fips_text_format(&text, "%svec4(vec3(1.0 / 255.0), 1.0) + gl_FragCoord.xyxy * 1e-8;\n}\n",
                     is_old ? "gl_FragColor = " : "");
    bool is_attached = attach(kit, copy, GL_FRAGMENT_SHADER, fips_text_string(&text));
    fips_text_free(&text);
    return is_attached;
}

/* A driver may skip a shader that does nothing, and then that is what its workgroups cost. */
static bool attach_empty(const struct fips_kit *kit, struct fips_copy *copy, GLuint origin)
{
    GLint size[3] = {0};
    char text[160];
    kit->driver->GetProgramiv(origin, GL_COMPUTE_WORK_GROUP_SIZE, size);
    snprintf(text, sizeof text,
             "#version %s\nlayout(local_size_x = %d, local_size_y = %d, local_size_z = %d) in;\n"
             "void main() {}\n",
             kit->driver->is_es ? "310 es" : "430", size[0], size[1], size[2]);
    return attach(kit, copy, GL_COMPUTE_SHADER, text);
}

/* Attaches every stage but one. Sets `version` to the first's. */
static enum fips_refusal attach_originals(const struct fips_copies *copies,
                                          const struct fips_kit *kit,
                                          const struct fips_origins *origins,
                                          struct fips_copy *copy, size_t replaced, long *version)
{
    for (size_t stage = 0; stage < FIPS_SHADER_STAGES; stage++) {
        const char *list = fips_origin_sources(kit, origins->by_stage[stage]), *text;
        if (stage == replaced)
            continue;
        if (origins->by_stage[stage] && !*list)
            return FIPS_REFUSED_BINARY;
        while (origins->by_stage[stage] &&
               fips_schedule_next_source(copies->schedule, &list, fips_shader_stages[stage].word,
                                         &text)) {
            if (!text || !attach(kit, copy, fips_shader_stages[stage].type, text))
                return FIPS_REFUSED_NO_COPY;
            *version = *version ? *version : version_of(text);
        }
    }
    return FIPS_NOT_REFUSED;
}

static void bind_attributes(const struct fips_kit *kit, GLuint origin, GLuint copy)
{
    char name[FIPS_MAX_GLSL_NAME_BYTES] = "";
    GLint count = origin ? fips_kit_program_integer(kit, origin, GL_ACTIVE_ATTRIBUTES) : 0, size;
    for (GLint i = 0; i < count; i++) {
        GLenum type;
        kit->GetActiveAttrib(origin, (GLuint)i, sizeof name, NULL, &size, &type, name);
        name[strcspn(name, "[")] = '\0';
        GLint location = kit->GetAttribLocation(origin, name);
        if (location >= 0 && strncmp(name, "gl_", 3) != 0)
            kit->BindAttribLocation(copy, (GLuint)location, name);
    }
}

static void bind_outputs(const struct fips_kit *kit, GLuint origin, GLuint copy)
{
    char name[FIPS_MAX_GLSL_NAME_BYTES] = "";
    GLint count = 0;
    if (origin && kit->BindFragDataLocationIndexed && kit->GetProgramInterfaceiv)
        kit->GetProgramInterfaceiv(origin, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        GLint location = -1;
        kit->GetProgramResourceName(origin, GL_PROGRAM_OUTPUT, i, sizeof name, NULL, name);
        kit->GetProgramResourceiv(origin, GL_PROGRAM_OUTPUT, i, 1, &(GLenum){GL_LOCATION}, 1, NULL,
                                  &location);
        name[strcspn(name, "[")] = '\0';
        GLint index = kit->GetFragDataIndex(origin, name);
        if (location >= 0 && index >= 0 && strncmp(name, "gl_", 3) != 0)
            kit->BindFragDataLocationIndexed(copy, (GLuint)location, (GLuint)index, name);
    }
}

/* An array that the original does not read may point anywhere. */
static bool reads_same_arrays(const struct fips_kit *kit, GLuint origin, struct fips_copy *copy)
{
    char name[FIPS_MAX_GLSL_NAME_BYTES] = "";
    GLint count = fips_kit_program_integer(kit, copy->program, GL_ACTIVE_ATTRIBUTES), size;
    for (GLint i = 0; i < count; i++) {
        GLenum type;
        kit->GetActiveAttrib(copy->program, (GLuint)i, sizeof name, NULL, &size, &type, name);
        if (kit->GetAttribLocation(copy->program, name) !=
            (origin ? kit->GetAttribLocation(origin, name) : -1)) {
            fips_text_format(&copy->log, "The original has no input %s at that location.\n", name);
            return false;
        }
    }
    return true;
}

/* Without an edit, the last stage is replaced by one with so many `outputs`; or kept if that is 0.
 */
static enum fips_refusal compile(const struct fips_copies *copies, struct fips_kit *kit,
                                 const struct fips_origins *origins, struct fips_copy *copy,
                                 const struct fips_edited_stage *edit, int outputs)
{
    size_t last = fips_last_stage(origins), replaced = edit      ? edit->stage
                                                       : outputs ? last
                                                                 : SIZE_MAX;
    long version = 0;
    if (edit && (edit->stage == FIPS_STAGE_COMPUTE) != (last == FIPS_STAGE_COMPUTE)) {
        fips_text_format(&copy->log, "The file's name should end in %s.\n",
                         last == FIPS_STAGE_COMPUTE ? ".comp, since this is a compute shader"
                                                    : ".frag or .vert, since this shader draws");
        return FIPS_REFUSED_EDIT;
    }
    enum fips_refusal refusal =
        edit && edit->is_whole ? FIPS_NOT_REFUSED
                               : attach_originals(copies, kit, origins, copy, replaced, &version);
    if (refusal)
        return refusal;
    if (edit ? !attach_edit(kit, copy, edit)
             : outputs && !(last == FIPS_STAGE_COMPUTE ? attach_empty(kit, copy, *origins->programs)
                                                       : attach_flat(kit, copy, version, outputs)))
        return FIPS_REFUSED_EDIT;
    bind_attributes(kit, origins->by_stage[FIPS_STAGE_VERTEX], copy->program);
    if (edit || !outputs)
        bind_outputs(kit, origins->by_stage[FIPS_STAGE_FRAGMENT], copy->program);
    kit->LinkProgram(copy->program);
    fips_default_blocks_forget(kit->state);
    if (fips_kit_program_integer(kit, copy->program, GL_LINK_STATUS))
        return FIPS_NOT_REFUSED;
    add_log(&copy->log, kit->GetProgramInfoLog, copy->program);
    return FIPS_REFUSED_EDIT;
}

static enum fips_refusal build(const struct fips_copies *copies, struct fips_kit *kit,
                               const struct fips_origins *origins, struct fips_copy *copy,
                               const struct fips_edited_stage *edit, int outputs)
{
    enum fips_refusal refusal = compile(copies, kit, origins, copy, edit, outputs);
    if (refusal)
        return refusal;
    if (fips_last_stage(origins) != FIPS_STAGE_COMPUTE &&
        !reads_same_arrays(kit, origins->by_stage[FIPS_STAGE_VERTEX], copy))
        return FIPS_REFUSED_EDIT;
    struct fips_text accesses = {0};
    const char *text = edit ? edit->objects : NULL;
    for (size_t i = 0; edit && i < edit->object_count; i++, text += strlen(text) + 1) {
        char *own = fips_accesses_find(text + 1);
        fips_text_add(&accesses, own ? own : "");
        free(own);
    }
    refusal = fips_uniforms_match(&copy->uniforms, kit, origins, copy->program,
                                  edit ? fips_text_string(&accesses) : NULL, &copy->log);
    fips_text_free(&accesses);
    return refusal;
}

GLuint fips_copy_link_afresh(struct fips_copies *copies, struct fips_kit *kit,
                             const struct fips_origins *origins,
                             const struct fips_edited_stage *edit)
{
    struct fips_copy copy = {.program = kit->CreateProgram(), .salt = fips_now_ns()};
    compile(copies, kit, origins, &copy, edit, 0);
    fips_text_free(&copy.log);
    return copy.program;
}

static void forget(struct fips_copy *copy, const struct fips_kit *kit)
{
    if (kit && copy->program)
        kit->DeleteProgram(copy->program);
    fips_text_free(&copy->log);
    fips_uniforms_free(&copy->uniforms);
    *copy = (struct fips_copy){0};
}

const struct fips_copy *fips_copy_find(struct fips_copies *copies, struct fips_kit *kit,
                                       const struct fips_origins *origins,
                                       const struct fips_edited_stage *edit,
                                       const struct fips_draw_target *target)
{
    /* Every link has sources of its own in the catalog. */
    uint64_t key = edit ? (uintptr_t)edit : (uint64_t)count_outputs(target);
    for (size_t stage = 0; stage < FIPS_SHADER_STAGES; stage++)
        key = fips_hash_word(fips_hash_word(key, origins->by_stage[stage]),
                             (uintptr_t)fips_origin_sources(kit, origins->by_stage[stage]));
    struct fips_copy *copy = copies->all;
    for (struct fips_copy *it = copy; it < copies->all + FIPS_MAX_COPIES && copy->key != key; it++)
        copy = it->key == key || it->last_use < copy->last_use ? it : copy;
    if (copy->key != key) {
        forget(copy, kit);
        copy->key = key;
        copy->program = kit->CreateProgram();
        copy->refusal = build(copies, kit, origins, copy, edit, count_outputs(target));
        if (fips_kit_failed(kit) && !copy->refusal)
            copy->refusal = FIPS_REFUSED_NO_COPY;
        if (copy->refusal == FIPS_REFUSED_EDIT && !edit)
            copy->refusal = FIPS_REFUSED_NO_COPY;
    }
    copy->last_use = ++copies->uses;
    return copy;
}

void fips_copies_clear(struct fips_copies *copies, const struct fips_kit *kit)
{
    for (size_t i = 0; i < FIPS_MAX_COPIES; i++)
        forget(&copies->all[i], kit);
    copies->uses = 0;
}
