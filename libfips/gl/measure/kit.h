/* The GL functions that thumbnails, traces and experiments call, and the means to leave no trace in
 * the program's context: changed state is put back, and errors and debug output are set aside. */
#pragma once

#include "gl/state/state.h"

/* All are in GL 3.0 and GLES 3.0, and NULL in older contexts. */
/* clang-format off */
#define FIPS_KIT_FUNCTIONS(X) \
    X(AttachShader) X(BeginQuery) X(BindAttribLocation) X(BindBufferBase) \
    X(BindBufferRange) X(BindRenderbuffer) X(BindTexture) X(BlendEquation) \
    X(BlendEquationSeparate) X(BlendFuncSeparate) X(BlitFramebuffer) X(BufferData) \
    X(ClearBufferfv) X(ClearBufferiv) X(ClearBufferuiv) X(ColorMask) X(CompileShader) \
    X(CreateProgram) X(CreateShader) X(DeleteBuffers) X(DeleteFramebuffers) X(DeleteProgram) \
    X(DeleteQueries) X(DeleteRenderbuffers) X(DeleteShader) X(DeleteTextures) X(DrawBuffers) \
    X(EndQuery) X(FramebufferRenderbuffer) X(FramebufferTexture2D) X(FramebufferTextureLayer) X(GenBuffers) \
    X(GenFramebuffers) X(GenQueries) X(GenRenderbuffers) X(GenTextures) X(GetActiveAttrib) \
    X(GetAttribLocation) X(GetIntegeri_v) X(GetProgramInfoLog) \
    X(GetQueryObjectuiv) X(GetQueryiv) X(GetShaderInfoLog) X(GetShaderiv) \
    X(GetUniformfv) X(GetUniformuiv) X(IsQuery) \
    X(IsRenderbuffer) X(IsTexture) X(LinkProgram) X(MapBufferRange) \
    X(RenderbufferStorageMultisample) X(Scissor) X(ShaderSource) X(TexParameteri) X(UnmapBuffer) \
    X(UseProgram)
/* clang-format on */

/* These are NULL where the context lacks them: name, the GL and GLES versions that have it (0 for
 * none), and the extensions that have it under their suffix. */
#define FIPS_KIT_OPTIONAL_FUNCTIONS(X)                                                             \
    X(Enable, 10, 10, NULL)                                                                        \
    X(Disable, 10, 10, NULL)                                                                       \
    X(GetError, 10, 10, NULL)                                                                      \
    X(ActiveTexture, 13, 10, NULL)                                                                 \
    X(GetTexParameteriv, 10, 20, NULL)                                                             \
    X(GetActiveUniform, 20, 20, NULL)                                                              \
    X(GetUniformLocation, 20, 20, NULL)                                                            \
    X(GetUniformiv, 20, 20, NULL)                                                                  \
    X(GetVertexAttribiv, 20, 20, NULL)                                                             \
    X(GetFloatv, 10, 20, NULL)                                                                     \
    X(PixelStorei, 10, 10, NULL)                                                                   \
    X(PixelTransferf, 10, 0, NULL)                                                                 \
    X(ReadBuffer, 10, 30, NULL)                                                                    \
    X(ReadPixels, 10, 10, NULL)                                                                    \
    X(BindFramebuffer, 30, 20, FIPS_FRAMEBUFFERS)                                                  \
    X(CheckFramebufferStatus, 30, 20, FIPS_FRAMEBUFFERS)                                           \
    X(GetFramebufferAttachmentParameteriv, 30, 20, FIPS_FRAMEBUFFERS)                              \
    X(BeginConditionalRender, 30, 0, "NV_conditional_render")                                      \
    X(EndConditionalRender, 30, 0, "NV_conditional_render")                                        \
    X(Enablei, 30, 32, FIPS_INDEXED_BUFFERS)                                                       \
    X(Disablei, 30, 32, FIPS_INDEXED_BUFFERS)                                                      \
    X(IsEnabledi, 30, 32, FIPS_INDEXED_BUFFERS)                                                    \
    X(ClampColor, 30, 0, NULL)                                                                     \
    X(DispatchCompute, 43, 0, NULL)                                                                \
    X(GetBufferSubData, 43, 0, NULL)                                                               \
    X(GetInteger64i_v, 32, 30, NULL)                                                               \
    X(MemoryBarrier, 42, 31, "ARB_shader_image_load_store")                                        \
    X(BindImageTexture, 42, 31, "ARB_shader_image_load_store")                                     \
    X(CopyBufferSubData, 31, 30, NULL)                                                             \
    X(GetBufferParameteri64v, 32, 30, NULL)                                                        \
    X(CopyImageSubData, 43, 32, "ARB_copy_image", "EXT_copy_image", "OES_copy_image")              \
    X(TexStorage2D, 42, 30, "ARB_texture_storage")                                                 \
    X(TexStorage3D, 42, 30, "ARB_texture_storage")                                                 \
    X(ShaderStorageBlockBinding, 43, 0, "ARB_shader_storage_buffer_object")                        \
    X(GetProgramResourceIndex, 43, 31, "ARB_program_interface_query")                              \
    X(DebugMessageCallback, 43, 32, NULL)                                                          \
    X(DebugMessageControl, 43, 32, NULL)                                                           \
    X(PushDebugGroup, 43, 32, NULL)                                                                \
    X(PopDebugGroup, 43, 32, NULL)                                                                 \
    X(GetPointerv, 43, 32, NULL)                                                                   \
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
#define FIPS_FRAMEBUFFERS                                                                          \
    "ARB_framebuffer_object", "EXT_framebuffer_object", "OES_framebuffer_object"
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
    FIPS_MAX_CHANGES = 48, /* reading pixels alone makes up to 33 */
    FIPS_OCCLUSION_TARGETS = 3
};

/* A kind of GL state, by the function that sets it. */
enum fips_setter {
    FIPS_SET_SWITCH, /* glEnable, for the first draw buffer or viewport only */
    FIPS_SET_PIXEL_STORE,
    FIPS_SET_PIXEL_TRANSFER,
    FIPS_SET_CLAMP,
    FIPS_SET_READ_BUFFER, /* the same read framebuffer must be bound when this is undone */
    /* These bind an object. */
    FIPS_SET_FRAMEBUFFER,
    FIPS_SET_RENDERBUFFER,
    FIPS_SET_BUFFER
};

struct fips_kit {
    const struct fips_driver *driver;
    struct fips_gl_state *state; /* needed only for entering */
#define X(name, ...) gl##name##_function name;
    FIPS_KIT_FUNCTIONS(X)
    FIPS_KIT_OPTIONAL_FUNCTIONS(X)
#undef X
#define X(type, suffix) glUniform##suffix##_function Uniform##suffix;
    FIPS_VECTOR_SETTERS(X)
    FIPS_MATRIX_SETTERS(X)
#undef X
    bool has_read_framebuffer, has_debug_output, has_layers, has_feedback_objects,
        has_primitive_queries;
    bool has_compute, has_atomic_counters, has_storage_buffers, has_tessellation,
        has_immutable_textures;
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

    GLuint draw_framebuffer; /* the program's */

    /* The old values of what has been changed, oldest first. */
    struct fips_state_change {
        enum fips_setter setter;
        GLenum name;
        double value;
    } changes[FIPS_MAX_CHANGES];
    size_t change_count;
    size_t quiet_count; /* of those, the ones that only turn debug output off */
};

/* For the current context, which `driver` describes. False if that is older than GL 3.0 or
 * GLES 3.0; the optional functions are loaded all the same. */
bool fips_kit_load(struct fips_kit *kit, const struct fips_driver *driver);

/* Whether the context has a feature: since a version of GL or of GLES, 0 for none, or else by an
 * extension, which may be NULL. */
bool fips_kit_has(const struct fips_kit *kit, int gl, int es, const char *extension);

/* Changes a piece of state until that is undone. `name` is what glGet calls it. Does nothing and
 * returns false if the old value could not be put back, as with an object that another context has
 * deleted. */
bool fips_kit_set(struct fips_kit *kit, enum fips_setter setter, GLenum name, double value);

static inline void fips_kit_switch(struct fips_kit *kit, GLenum name, bool on)
{
    fips_kit_set(kit, FIPS_SET_SWITCH, name, on);
}

/* The same for state that the caller is going to change by itself. */
bool fips_kit_save(struct fips_kit *kit, enum fips_setter setter, GLenum name);

/* Undoes all but the first `kept` changes. */
void fips_kit_undo(struct fips_kit *kit, size_t kept);

/* Turns debug output off and saves the framebuffer bindings, until all is undone. */
void fips_kit_begin(struct fips_kit *kit);

/* Around calls that may fail, in place of beginning and undoing. These call glGetError, and keep an
 * error of the program's for it. Leaving also puts back the queries and the condition. */
void fips_kit_enter(struct fips_kit *kit);
void fips_kit_leave(struct fips_kit *kit);

/* Whether any call has failed since entering, or since this was last asked. */
bool fips_kit_failed(struct fips_kit *kit);

/* Ends the program's occlusion queries, if they are fresh. */
void fips_kit_suspend_queries(struct fips_kit *kit);

/* Waits for the result of a query of ours, and deletes it. */
uint64_t fips_kit_take_result(struct fips_kit *kit, GLuint query, bool is_timestamp);

/* Conditional rendering would drop our clears and blits. */
void fips_kit_suspend_condition(struct fips_kit *kit, bool suspended);

static inline bool fips_kit_has_stage(const struct fips_kit *kit, GLenum type)
{
    return type == GL_VERTEX_SHADER || type == GL_FRAGMENT_SHADER ||
           (type == GL_GEOMETRY_SHADER  ? kit->has_layers
            : type == GL_COMPUTE_SHADER ? kit->has_compute
                                        : kit->has_tessellation);
}

static inline GLint fips_kit_integer(const struct fips_kit *kit, GLenum name)
{
    return fips_driver_integer(kit->driver, name);
}

static inline GLint fips_kit_program_integer(const struct fips_kit *kit, GLuint program,
                                             GLenum name)
{
    GLint value = 0;
    kit->driver->GetProgramiv(program, name, &value);
    return value;
}
