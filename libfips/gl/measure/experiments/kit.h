/* The GL functions that experiments call in the program's context, and the means to leave no trace:
 * its errors and debug output are set aside, and changed state is put back. */
#pragma once

#include "gl/state/state.h"

/* All are in GL 3.0 and GLES 3.0. */
/* clang-format off */
#define FIPS_KIT_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BeginQuery) X(BindAttribLocation) X(BindTexture) \
    X(CompileShader) X(CreateProgram) X(CreateShader) X(DeleteProgram) X(DeleteQueries) \
    X(DeleteShader) X(EndQuery) X(GenQueries) X(GetActiveAttrib) X(GetAttribLocation) \
    X(GetProgramInfoLog) X(GetQueryObjectuiv) X(GetShaderInfoLog) X(GetShaderiv) \
    X(GetTexParameteriv) X(GetUniformLocation) X(GetUniformfv) X(GetUniformiv) \
    X(GetUniformuiv) X(IsTexture) X(LinkProgram) X(Scissor) X(ShaderSource) X(UseProgram) \
    X(BindFramebuffer) X(BindRenderbuffer) X(BlendEquation) X(BlendEquationSeparate) \
    X(BlendFuncSeparate) X(BlitFramebuffer) X(CheckFramebufferStatus) X(ClearBufferfv) \
    X(ColorMask) X(DeleteFramebuffers) X(DeleteRenderbuffers) X(Disable) X(DrawBuffers) \
    X(Enable) X(FramebufferRenderbuffer) X(GenFramebuffers) X(GenRenderbuffers) \
    X(GetActiveUniform) X(GetError) X(GetFramebufferAttachmentParameteriv) X(GetQueryiv) \
    X(IsQuery) X(IsRenderbuffer) X(ReadBuffer) X(RenderbufferStorageMultisample) \
    X(BindBufferBase) X(BindBufferRange) X(BufferData) X(ClearBufferiv) X(ClearBufferuiv) \
    X(DeleteBuffers) X(DeleteTextures) X(FramebufferTextureLayer) X(GenBuffers) X(GenTextures) \
    X(GetIntegeri_v) X(TexParameteri)
/* clang-format on */

/* These are NULL where the context lacks them: name, the GL and GLES versions that have it (0 for
 * none), and the extensions that have it under their suffix. */
#define FIPS_KIT_OPTIONAL_FUNCTIONS(X)                                                             \
    X(BeginConditionalRender, 30, 0, "NV_conditional_render")                                      \
    X(EndConditionalRender, 30, 0, "NV_conditional_render")                                        \
    X(Enablei, 30, 32, FIPS_INDEXED_BUFFERS)                                                       \
    X(Disablei, 30, 32, FIPS_INDEXED_BUFFERS)                                                      \
    X(IsEnabledi, 30, 32, FIPS_INDEXED_BUFFERS)                                                    \
    X(ClampColor, 30, 0, NULL)                                                                     \
    X(DispatchCompute, 43, 0, NULL)                                                                \
    X(GetBufferSubData, 43, 0, NULL)                                                               \
    X(GetInteger64i_v, 43, 0, NULL)                                                                \
    X(MemoryBarrier, 43, 0, NULL)                                                                  \
    X(TexStorage3DMultisample, 43, 0, NULL)                                                        \
    X(ColorMaski, 30, 32, FIPS_INDEXED_BUFFERS)                                                    \
    X(BlendEquationi, 40, 32, "ARB_draw_buffers_blend", FIPS_INDEXED_BUFFERS)                      \
    X(BlendEquationSeparatei, 40, 32, "ARB_draw_buffers_blend", FIPS_INDEXED_BUFFERS)              \
    X(BlendFuncSeparatei, 40, 32, "ARB_draw_buffers_blend", FIPS_INDEXED_BUFFERS)                  \
    X(GetProgramInterfaceiv, 43, 31, "ARB_program_interface_query")                                \
    X(GetProgramPipelineiv, 41, 31, "ARB_separate_shader_objects", "EXT_separate_shader_objects")  \
    X(GetQueryIndexediv, 40, 0, "ARB_transform_feedback3")                                         \
    X(BindSampler, 33, 30, "ARB_sampler_objects")                                                  \
    X(IsSampler, 33, 30, "ARB_sampler_objects")                                                    \
    X(GetSamplerParameteriv, 33, 30, "ARB_sampler_objects")                                        \
    X(GetTexLevelParameteriv, 10, 31, NULL)                                                        \
    X(GetProgramStageiv, 40, 0, "ARB_shader_subroutine")                                           \
    X(GetProgramResourceiv, 43, 31, "ARB_program_interface_query")                                 \
    X(GetProgramResourceName, 43, 31, "ARB_program_interface_query")                               \
    X(BindFragDataLocationIndexed, 33, 0, "ARB_blend_func_extended")                               \
    X(GetFragDataIndex, 33, 0, "ARB_blend_func_extended")                                          \
    X(GetActiveUniformBlockName, 31, 30, "ARB_uniform_buffer_object")                              \
    X(GetActiveUniformBlockiv, 31, 30, "ARB_uniform_buffer_object")                                \
    X(GetUniformBlockIndex, 31, 30, "ARB_uniform_buffer_object")                                   \
    X(UniformBlockBinding, 31, 30, "ARB_uniform_buffer_object")                                    \
    X(ScissorIndexed, 41, 0, "ARB_viewport_array", "OES_viewport_array")
#define FIPS_INDEXED_BUFFERS "OES_draw_buffers_indexed", "EXT_draw_buffers_indexed"

/* The setters of uniforms, by their type. */
/* clang-format off */
#define FIPS_VECTOR_SETTERS(X) \
    X(FLOAT, 1fv) X(FLOAT_VEC2, 2fv) X(FLOAT_VEC3, 3fv) X(FLOAT_VEC4, 4fv) X(INT, 1iv) \
    X(INT_VEC2, 2iv) X(INT_VEC3, 3iv) X(INT_VEC4, 4iv) X(UNSIGNED_INT, 1uiv) \
    X(UNSIGNED_INT_VEC2, 2uiv) X(UNSIGNED_INT_VEC3, 3uiv) X(UNSIGNED_INT_VEC4, 4uiv)
#define FIPS_MATRIX_SETTERS(X) \
    X(FLOAT_MAT2, Matrix2fv) X(FLOAT_MAT3, Matrix3fv) X(FLOAT_MAT4, Matrix4fv) \
    X(FLOAT_MAT2x3, Matrix2x3fv) X(FLOAT_MAT2x4, Matrix2x4fv) X(FLOAT_MAT3x2, Matrix3x2fv) \
    X(FLOAT_MAT3x4, Matrix3x4fv) X(FLOAT_MAT4x2, Matrix4x2fv) X(FLOAT_MAT4x3, Matrix4x3fv)
/* clang-format on */

enum {
    FIPS_MAX_SWITCHED = 8,
    FIPS_OCCLUSION_TARGETS = 3
};

struct fips_kit {
    struct fips_gl_state *state;
#define X(name, ...) gl##name##_function name;
    FIPS_KIT_FUNCTIONS(X)
    FIPS_KIT_OPTIONAL_FUNCTIONS(X)
#undef X
#define X(type, suffix) glUniform##suffix##_function Uniform##suffix;
    FIPS_VECTOR_SETTERS(X)
    FIPS_MATRIX_SETTERS(X)
#undef X
    bool has_debug_output, has_layers, has_feedback_objects, has_primitive_queries;
    bool has_storage_buffers, has_tessellation, has_immutable_textures;
    bool reads_depth, reads_stencil; /* with glReadPixels */

    /* The program's conditional rendering. A mode of 0 is one that we cannot begin again. */
    struct fips_condition {
        GLuint query; /* 0 for none */
        GLenum mode;
    } condition;
    bool condition_is_suspended;

    /* The program's active queries have counted nothing yet. GL cannot pause a query, but such a
     * one can be ended and begun again. */
    bool queries_are_fresh;
    unsigned ended_bits; /* of the state's counting_queries */
    GLuint ended_queries[FIPS_OCCLUSION_TARGETS];

    bool had_debug_output;
    GLuint draw_framebuffer, read_framebuffer; /* the program's */
    struct fips_switch {
        GLenum name;
        bool was_on;
    } switched[FIPS_MAX_SWITCHED];
    size_t switched_count;
};

/* Set `state` first. False if the context is too old. */
bool fips_kit_load(struct fips_kit *kit);

/* Around our calls. Leaving puts back the framebuffer bindings, the switches, the queries and the
 * condition. */
void fips_kit_enter(struct fips_kit *kit);
void fips_kit_leave(struct fips_kit *kit);

/* Whether any call has failed since entering, or since this was last asked. */
bool fips_kit_failed(struct fips_kit *kit);

/* glEnable or glDisable, for the first draw buffer or viewport only. */
void fips_kit_switch(struct fips_kit *kit, GLenum name, bool on);

/* Undoes all but the first `kept` switches. */
void fips_kit_unswitch(struct fips_kit *kit, size_t kept);

/* Ends the program's occlusion queries, if they are fresh. */
void fips_kit_suspend_queries(struct fips_kit *kit);

/* Waits for the result of a query of ours, and deletes it. */
uint64_t fips_kit_take_result(const struct fips_kit *kit, GLuint query, bool is_timestamp);

/* Conditional rendering would drop our clears and blits. */
void fips_kit_suspend_condition(struct fips_kit *kit, bool suspended);

static inline bool fips_kit_has_stage(const struct fips_kit *kit, GLenum type)
{
    return type == GL_VERTEX_SHADER || type == GL_FRAGMENT_SHADER ||
           (type == GL_GEOMETRY_SHADER ? kit->has_layers : kit->has_tessellation);
}

static inline GLint fips_kit_integer(const struct fips_kit *kit, GLenum name)
{
    return fips_driver_integer(&kit->state->driver, name);
}

static inline GLint fips_kit_program_integer(const struct fips_kit *kit, GLuint program,
                                             GLenum name)
{
    GLint value = 0;
    kit->state->driver.GetProgramiv(program, name, &value);
    return value;
}
