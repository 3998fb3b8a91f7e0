#include "gl/measure/experiments/samples.h"

#include "gl/measure/experiments/copies.h"

enum {
    GROUP_SIDE = 8
};

/* Floats are compared by their bits, since a shader may take the smallest for zero. */
static const char float_difference[] =
    "uint difference(float a, float b) {\n"
    "    uint x = floatBitsToUint(a), y = floatBitsToUint(b);\n"
    "    if (x == y || (x | y) << 1 == 0u || isnan(a) && isnan(b)) return 0u;\n"
    "    return isnan(a) || isnan(b) ? 255u : uint(clamp(abs(a - b) * 255.0 + 0.5, 1.0, 1e9));\n"
    "}\n";
static const char integer_difference[] = "#define difference(a, b) uint(max(a, b) - min(a, b))\n";
static const char comparison[] =
    "layout(location = 1) uniform int samples;\n"
    "layout(location = 2) uniform int channels;\n"
    "layout(std430, binding = 0) writeonly buffer Differences { uint differences[]; };\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = textureSize(sides).xy;\n"
    "    if (at.x >= size.x || at.y >= size.y) return;\n"
    "    uint most = 0u;\n"
    "    for (int i = 0; i < samples; i++) {\n"
    "        value a = texelFetch(sides, ivec3(at, 0), i), b = texelFetch(sides, ivec3(at, 1), "
    "i);\n"
    "        for (int c = 0; c < 4; c++)\n"
    "            if ((channels >> c & 1) != 0) most = max(most, difference(a[c], b[c]));\n"
    "    }\n"
    "    differences[at.y * size.x + at.x] = most;\n"
    "}\n";

static GLuint find_program(struct fips_sample_programs *programs, const struct fips_kit *kit,
                           const struct fips_pixel_layout *layout)
{
    size_t type = !layout->is_integer ? 0 : layout->type == GL_INT ? 1 : 2;
    if (programs->by_type[type])
        return programs->by_type[type];
    const char *prefix = (const char *[]){"", "i", "u"}[type];
    struct fips_text text = {0};
    fips_text_format(&text,
                     "#version 430\n#define value %svec4\n"
                     "layout(local_size_x = %d, local_size_y = %d) in;\n"
                     "layout(location = 0) uniform %ssampler2DMSArray sides;\n%s%s",
                     prefix, GROUP_SIDE, GROUP_SIDE, prefix,
                     type ? integer_difference : float_difference, comparison);
    GLuint program = kit->CreateProgram(), shader = kit->CreateShader(GL_COMPUTE_SHADER);
    kit->ShaderSource(shader, 1, &(const char *){fips_text_string(&text)}, NULL);
    kit->CompileShader(shader);
    kit->AttachShader(program, shader);
    kit->LinkProgram(program);
    kit->DeleteShader(shader);
    fips_text_free(&text);
    return programs->by_type[type] = program;
}

/* Fills the bound texture with a layer for each side. */
static void copy_sides(struct fips_kit *kit, GLuint texture, const GLuint framebuffers[2],
                       const struct fips_draw_target *target, enum fips_output output)
{
    GLenum format = output < FIPS_OUTPUT_DEPTH ? target->colours[output] : target->depth_stencil;
    GLenum attachment = output < FIPS_OUTPUT_DEPTH    ? GL_COLOR_ATTACHMENT0
                        : output == FIPS_OUTPUT_DEPTH ? GL_DEPTH_ATTACHMENT
                                                      : GL_STENCIL_ATTACHMENT;
    /* The stored values are compared, as they are without multisampling. Since GL 4.4, the formats
     * of a multisampled blit may differ. */
    if (format == GL_SRGB8_ALPHA8 && kit->driver->version >= 44)
        format = GL_RGBA8;
    kit->TexStorage3DMultisample(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, target->samples, format,
                                 (GLsizei)target->size.width, (GLsizei)target->size.height, 2,
                                 GL_TRUE);
    if (output == FIPS_OUTPUT_STENCIL)
        kit->TexParameteri(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_DEPTH_STENCIL_TEXTURE_MODE,
                           GL_STENCIL_INDEX);
    GLuint copy = 0;
    kit->GenFramebuffers(1, &copy);
    kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, copy);
    for (GLint side = 0; side < 2; side++) {
        kit->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, attachment, texture, 0, side);
        kit->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[side]);
        if (output < FIPS_OUTPUT_DEPTH)
            kit->ReadBuffer(GL_COLOR_ATTACHMENT0 + output);
        fips_target_blit(kit, framebuffers[side], target->region, target->region,
                         fips_output_bit(output));
    }
    kit->DeleteFramebuffers(1, &copy);
}

/* Into a buffer of its own. The comparing program must be in use. */
static bool dispatch(const struct fips_kit *kit, struct fips_size size, uint32_t *differences)
{
    const struct fips_driver *driver = kit->driver;
    GLuint general = (GLuint)fips_kit_integer(kit, GL_SHADER_STORAGE_BUFFER_BINDING), own = 0;
    GLint64 first = 0, start = 0, length = 0;
    kit->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &first);
    kit->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, 0, &start);
    kit->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, 0, &length);
    GLsizeiptr bytes = (GLsizeiptr)(sizeof *differences * size.width * size.height);
    /* A buffer that another context has deleted could not be bound again. */
    if ((general && !driver->IsBuffer(general)) || (first && !driver->IsBuffer((GLuint)first)) ||
        bytes > fips_kit_integer(kit, GL_MAX_SHADER_STORAGE_BLOCK_SIZE))
        return false;
    kit->GenBuffers(1, &own);
    kit->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, own);
    kit->BufferData(GL_SHADER_STORAGE_BUFFER, bytes, NULL, GL_STREAM_READ);
    kit->DispatchCompute((size.width + GROUP_SIDE - 1) / GROUP_SIDE,
                         (size.height + GROUP_SIDE - 1) / GROUP_SIDE, 1);
    kit->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    kit->GetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, bytes, differences);
    if (first && length > 0)
        kit->BindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, (GLuint)first, (GLintptr)start,
                             (GLsizeiptr)length);
    else
        kit->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, (GLuint)first);
    driver->BindBuffer(GL_SHADER_STORAGE_BUFFER, general);
    kit->DeleteBuffers(1, &own);
    return true;
}

/* Whether the program that is in use could be put back. */
static bool may_switch_program(struct fips_kit *kit, const struct fips_origins *origins)
{
    return !fips_refusal_of_copy(kit, origins) &&
           (!origins->current || fips_kit_program_integer(kit, origins->current, GL_LINK_STATUS));
}

bool fips_samples_compare(struct fips_sample_programs *programs, struct fips_kit *kit,
                          const GLuint framebuffers[2], const struct fips_draw_target *target,
                          enum fips_output output, uint32_t *differences)
{
    if (!kit->DispatchCompute)
        return false;
    struct fips_origins origins;
    struct fips_pixel_layout layout = fips_output_layout(target, output);
    GLuint bound = (GLuint)fips_kit_integer(kit, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY),
           texture = 0;
    fips_origins_find(kit, &origins, false);
    if (!may_switch_program(kit, &origins) || (bound && !kit->IsTexture(bound)))
        return false;
    kit->GenTextures(1, &texture);
    kit->BindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, texture);
    copy_sides(kit, texture, framebuffers, target, output);
    kit->UseProgram(find_program(programs, kit, &layout));
    /* If that failed, the uniforms and the dispatch would be the program's own. */
    bool is_done = !fips_kit_failed(kit);
    if (is_done) {
        const GLint uniforms[] = {fips_kit_integer(kit, GL_ACTIVE_TEXTURE) - GL_TEXTURE0,
                                  target->samples, (GLint)layout.channels};
        for (size_t i = 0; i < FIPS_COUNT(uniforms); i++)
            kit->Uniform1iv((GLint)i, 1, &uniforms[i]);
        is_done = dispatch(kit, target->size, differences);
    }
    kit->UseProgram(origins.current);
    kit->BindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, bound);
    kit->DeleteTextures(1, &texture);
    return !fips_kit_failed(kit) && is_done;
}

void fips_sample_programs_delete(struct fips_sample_programs *programs, const struct fips_kit *kit)
{
    for (size_t i = 0; i < FIPS_COUNT(programs->by_type); i++)
        if (programs->by_type[i])
            kit->DeleteProgram(programs->by_type[i]);
    *programs = (struct fips_sample_programs){0};
}
