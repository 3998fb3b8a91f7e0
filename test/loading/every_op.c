/* Calls entry points of every op, and prints "OP FUNCTION" for each call that fips should count. */
#include <EGL/egl.h>
#include <unistd.h>

#include "program.h"

#define COUNTED(op, name, ...) (CALL(name)(__VA_ARGS__), announce(#op, #name))

/* For a call whose result or error its caller checks, or after which glGetError is not allowed. */
#define COUNTED_UNCHECKED(op, name, ...) (printf("%s %s\n", #op, #name), CALL(name)(__VA_ARGS__))

/* A GLES alias, which the desktop headers do not declare. */
#define COUNTED_ALIAS(op, name, suffix, ...)                                                       \
    (((__typeof__(name) *)context_proc_address(#name #suffix))(__VA_ARGS__),                       \
     announce(#op, #name #suffix))

#define RGBA8 GL_RGBA, GL_UNSIGNED_BYTE

enum {
    SIDE = 4,
    BUFFER_BYTES = 64,
    ETC2_BLOCK_BYTES = 8,
};

static const GLubyte zeros[SIDE * SIDE * SIDE * 4];
static const GLfloat black[4];
static GLubyte readback[sizeof(zeros)];

static void announce(const char *op, const char *function)
{
    if (CALL(glGetError)() != GL_NO_ERROR)
        FAIL(function);
    printf("%s %s\n", op, function);
}

static GLuint bind_new_buffer(GLenum target)
{
    GLuint buffer;
    CALL(glGenBuffers)(1, &buffer);
    CALL(glBindBuffer)(target, buffer);
    return buffer;
}

static GLuint bind_filled_buffer(GLenum target)
{
    GLuint buffer = bind_new_buffer(target);
    COUNTED(buffer_data, glBufferData, target, BUFFER_BYTES, zeros, GL_DYNAMIC_DRAW);
    return buffer;
}

static GLuint bind_new_texture(GLenum target)
{
    GLuint texture;
    CALL(glGenTextures)(1, &texture);
    CALL(glBindTexture)(target, texture);
    return texture;
}

static GLuint bind_filled_texture(void)
{
    GLuint texture = bind_new_texture(GL_TEXTURE_2D);
    COUNTED(tex_image, glTexImage2D, GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, RGBA8, zeros);
    CALL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return texture;
}

static void buffers(void)
{
    const GLenum target = GL_COPY_WRITE_BUFFER;
    GLuint source = bind_filled_buffer(GL_COPY_READ_BUFFER);
    bind_new_buffer(target);
    COUNTED(buffer_data, glBufferStorage, target, BUFFER_BYTES, zeros, 0);
    GLuint buffer = bind_new_buffer(target);
    COUNTED(buffer_data, glBufferDataARB, target, BUFFER_BYTES, zeros, GL_DYNAMIC_DRAW);
    COUNTED(buffer_data, glNamedBufferData, buffer, BUFFER_BYTES, zeros, GL_DYNAMIC_DRAW);
    COUNTED(buffer_data, glBufferSubData, target, 0, 4, zeros);
    COUNTED(buffer_data, glNamedBufferSubData, buffer, 0, 4, zeros);
    COUNTED(buffer_data, glNamedBufferSubDataEXT, buffer, 0, 4, zeros);

    COUNTED(copy_buffer, glCopyBufferSubData, GL_COPY_READ_BUFFER, target, 0, 0, 4);
    COUNTED(copy_buffer, glCopyNamedBufferSubData, source, buffer, 0, 0, 4);
    COUNTED(copy_buffer, glNamedCopyBufferSubDataEXT, source, buffer, 0, 0, 4);

    COUNTED(clear_buffer_data, glClearBufferData, target, GL_RGBA8, RGBA8, zeros);
    COUNTED(clear_buffer_data, glClearBufferSubData, target, GL_RGBA8, 0, 4, RGBA8, zeros);
    COUNTED(clear_buffer_data, glClearNamedBufferData, buffer, GL_RGBA8, RGBA8, zeros);

    CHECK(COUNTED_UNCHECKED(map_buffer, glMapBuffer, target, GL_READ_ONLY));
    CHECK(COUNTED_UNCHECKED(map_buffer, glMapNamedBufferRange, source, 0, 4, GL_MAP_READ_BIT));
}

static void uploads(void)
{
    const GLenum etc2 = GL_COMPRESSED_RGB8_ETC2;
    GLuint texture = bind_filled_texture();
    COUNTED(tex_image, glTexSubImage2D, GL_TEXTURE_2D, 0, 0, 0, 1, 1, RGBA8, zeros);
    COUNTED(tex_image, glTexSubImage2DEXT, GL_TEXTURE_2D, 0, 0, 0, 1, 1, RGBA8, zeros);
    COUNTED(tex_image, glTextureSubImage2D, texture, 0, 0, 0, 1, 1, RGBA8, zeros);
    COUNTED(tex_image, glTextureSubImage2DEXT, texture, GL_TEXTURE_2D, 0, 0, 0, 1, 1, RGBA8, zeros);
    COUNTED(tex_image, glTexImage1D, GL_TEXTURE_1D, 0, GL_RGBA8, SIDE, 0, RGBA8, zeros);
    COUNTED(tex_image, glTexImage3D, GL_TEXTURE_3D, 0, GL_RGBA8, SIDE, SIDE, SIDE, 0, RGBA8, zeros);
    COUNTED(tex_image, glCompressedTexImage2D, GL_TEXTURE_2D, 0, etc2, SIDE, SIDE, 0,
            ETC2_BLOCK_BYTES, zeros);
    COUNTED(tex_image, glCompressedTexSubImage2DARB, GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, etc2,
            ETC2_BLOCK_BYTES, zeros);
    COUNTED(get_tex_image, glGetCompressedTexImage, GL_TEXTURE_2D, 0, readback);
    COUNTED(tex_image, glTexStorage2D, GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE);
    COUNTED(tex_image, glTextureStorage2D, bind_new_texture(GL_TEXTURE_2D), 1, GL_RGBA8, 1, 1);
}

static void textures(void)
{
    GLuint source = bind_filled_texture();
    GLuint texture = bind_filled_texture();

    COUNTED(copy_image, glCopyImageSubData, source, GL_TEXTURE_2D, 0, 0, 0, 0, texture,
            GL_TEXTURE_2D, 0, 0, 0, 0, 1, 1, 1);

    COUNTED(clear_tex_image, glClearTexImage, texture, 0, RGBA8, zeros);
    COUNTED(clear_tex_image, glClearTexSubImage, texture, 0, 0, 0, 0, 1, 1, 1, RGBA8, zeros);

    COUNTED(copy_tex_image, glCopyTexImage2D, GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, SIDE, SIDE, 0);
    COUNTED(copy_tex_image, glCopyTexSubImage2D, GL_TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1);
    COUNTED(copy_tex_image, glCopyTextureSubImage2D, texture, 0, 0, 0, 0, 0, 1, 1);

    COUNTED(get_tex_image, glGetTexImage, GL_TEXTURE_2D, 0, RGBA8, readback);
    COUNTED(get_tex_image, glGetTextureImage, texture, 0, RGBA8, sizeof(readback), readback);
    COUNTED(get_tex_image, glGetnTexImageARB, GL_TEXTURE_2D, 0, RGBA8, sizeof(readback), readback);
}

static void mipmaps(void)
{
    GLuint texture = bind_filled_texture();
    COUNTED(generate_mipmap, glGenerateMipmap, GL_TEXTURE_2D);
    COUNTED(generate_mipmap, glGenerateMipmapEXT, GL_TEXTURE_2D);
    COUNTED(generate_mipmap, glGenerateTextureMipmap, texture);
}

static void framebuffer(void)
{
    const GLbitfield color = GL_COLOR_BUFFER_BIT;
    COUNTED(clear, glClear, color);
    COUNTED(clear, glClearBufferfv, GL_COLOR, 0, black);
    COUNTED(clear, glClearNamedFramebufferfv, 0, GL_COLOR, 0, black);

    COUNTED(blit_framebuffer, glBlitFramebuffer, 0, 0, 1, 1, 2, 2, 3, 3, color, GL_NEAREST);
    COUNTED(blit_framebuffer, glBlitFramebufferEXT, 0, 0, 1, 1, 2, 2, 3, 3, color, GL_NEAREST);
    COUNTED(blit_framebuffer, glBlitNamedFramebuffer, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3, color,
            GL_NEAREST);

    COUNTED(read_pixels, glReadPixels, 0, 0, 1, 1, RGBA8, readback);
    COUNTED(read_pixels, glReadnPixels, 0, 0, 1, 1, RGBA8, sizeof(readback), readback);
    COUNTED(read_pixels, glReadnPixelsARB, 0, 0, 1, 1, RGBA8, sizeof(readback), readback);

    COUNTED(bitmap, glBitmap, 1, 1, 0, 0, 0, 0, zeros);
    COUNTED(draw_pixels, glDrawPixels, 1, 1, RGBA8, zeros);
    COUNTED(copy_pixels, glCopyPixels, 2, 2, 1, 1, GL_COLOR);

    /* EGL surfaces have no accumulation buffer, but a call that fails is still a call. */
    COUNTED_UNCHECKED(accum, glAccum, GL_LOAD, 1);
    CHECK_GL_ERROR(GL_INVALID_OPERATION);
}

static void array_draws(void)
{
    const GLenum mode = GL_TRIANGLES, type = GL_UNSIGNED_SHORT;
    const GLint firsts[] = {0, 0};
    const GLsizei counts[] = {3, 3};
    const void *const offsets[] = {NULL, NULL};
    bind_filled_buffer(GL_ARRAY_BUFFER);
    bind_filled_buffer(GL_ELEMENT_ARRAY_BUFFER);
    bind_filled_buffer(GL_DRAW_INDIRECT_BUFFER);
    CALL(glVertexPointer)(2, GL_FLOAT, 0, NULL);
    CALL(glEnableClientState)(GL_VERTEX_ARRAY);

    COUNTED(shader, glDrawArrays, mode, 0, 3);
    COUNTED(shader, glDrawArraysEXT, mode, 0, 3);
    COUNTED(shader, glDrawArraysInstanced, mode, 0, 3, 2);
    COUNTED(shader, glDrawArraysInstancedARB, mode, 0, 3, 2);
    COUNTED(shader, glDrawArraysInstancedBaseInstance, mode, 0, 3, 2, 0);
    COUNTED(shader, glDrawArraysIndirect, mode, NULL);
    COUNTED(shader, glDrawElements, mode, 3, type, NULL);
    COUNTED(shader, glDrawElementsBaseVertex, mode, 3, type, NULL, 0);
    COUNTED(shader, glDrawElementsInstancedEXT, mode, 3, type, NULL, 2);
    COUNTED(shader, glDrawElementsIndirect, mode, type, NULL);
    COUNTED(shader, glDrawRangeElements, mode, 0, 2, 3, type, NULL);
    COUNTED(shader, glMultiDrawArrays, mode, firsts, counts, 2);
    COUNTED(shader, glMultiDrawElements, mode, counts, type, offsets, 2);
    COUNTED(shader, glMultiDrawArraysIndirect, mode, NULL, 2, 0);
}

static void immediate_draws(void)
{
    COUNTED_UNCHECKED(shader, glBegin, GL_POINTS);
    CALL(glVertex2f)(0, 0);
    CALL(glEnd)();
    COUNTED(shader, glRectf, 0, 0, 1, 1);

    const GLuint list = CALL(glGenLists)(1);
    CALL(glNewList)(list, GL_COMPILE);
    CALL(glRectf)(0, 0, 1, 1);
    CALL(glEndList)();
    COUNTED(shader, glCallList, list);
    COUNTED(shader, glCallLists, 1, GL_UNSIGNED_INT, &list);
}

static void use_new_program(const GLenum *stages, const char *const *sources, int count)
{
    GLuint program = CALL(glCreateProgram)();
    for (int i = 0; i < count; i++) {
        program_attach(program, stages[i], sources[i]);
        announce("compile", "glCompileShader");
    }
    COUNTED(compile, glLinkProgram, program);
    CALL(glUseProgram)(program);
}

static void compute(void)
{
    const char *source = "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}\n";
    use_new_program(&(GLenum){GL_COMPUTE_SHADER}, &source, 1);
    bind_filled_buffer(GL_DISPATCH_INDIRECT_BUFFER);
    COUNTED(shader, glDispatchCompute, 1, 1, 1);
    COUNTED(shader, glDispatchComputeIndirect, 0);
}

static void gles_aliases(void)
{
    const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    const char *const sources[] = {"void main() { gl_Position = vec4(0.0); }",
                                   "void main() { gl_FragColor = vec4(0.0); }"};
    use_new_program(stages, sources, LENGTH(stages));
    bind_filled_buffer(GL_ELEMENT_ARRAY_BUFFER);
    COUNTED_ALIAS(shader, glDrawElementsBaseVertex, OES, GL_POINTS, 1, GL_UNSIGNED_BYTE, NULL, 0);
    COUNTED_ALIAS(shader, glDrawArraysInstancedBaseInstance, EXT, GL_POINTS, 0, 1, 1, 0);

    bind_new_buffer(GL_ARRAY_BUFFER);
    COUNTED_ALIAS(buffer_data, glBufferStorage, EXT, GL_ARRAY_BUFFER, BUFFER_BYTES, zeros, 0);
    COUNTED_ALIAS(tex_image, glTexImage3D, OES, GL_TEXTURE_3D, 0, GL_RGBA, 1, 1, 1, 0, RGBA8,
                  zeros);
    COUNTED_ALIAS(read_pixels, glReadnPixels, KHR, 0, 0, 1, 1, RGBA8, sizeof(readback), readback);
}

static void desktop_calls(void)
{
    buffers();
    uploads();
    textures();
    mipmaps();
    framebuffer();
    array_draws();
    immediate_draws();
    compute();
}

static void swap(const struct context *context)
{
    context_swap(context);
    announce("swap", "eglSwapBuffers");
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    loader_use_proc_address(loader_symbol(loader_open("libEGL.so.1"), "eglGetProcAddress"));
    struct context context =
        context_create((struct context_options){.api = api_from_name(argv[1])});
    CHECK(context_bind(&context));

    /* Until the first swap, a readback would end a frame. */
    swap(&context);
    if (context.api == API_COMPAT)
        desktop_calls();
    else
        gles_aliases();
    GLsync fence = CALL(glFenceSync)(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    COUNTED(sync, glClientWaitSync, fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    swap(&context);
    /* Asking zink for a result only starts to fetch it, and glFinish does not wait for that. */
    for (int round = 0; round < 3; round++) {
        usleep(10 * 1000);
        COUNTED(sync, glFinish, );
    }
    /* zink's threads can crash a process that just exits. */
    context_unbind(&context);
    CHECK(CALL(eglTerminate)(context.display));
    return 0;
}
