/* Each frame makes a few calls, and says by how many bytes each class grows or shrinks. */
#include "cases.h"
#include "scene.h"
#include "stage.h"

static void start(void)
{
    stage_open();
    stage_expect("start", "vertex_buffers=24");
}

static GLuint store_buffer(GLenum target, GLsizeiptr size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, NULL, GL_STATIC_DRAW);
    return buffer;
}

static GLuint bind_new_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static GLuint create_texture(GLenum target)
{
    GLuint texture;
    glCreateTextures(target, 1, &texture);
    return texture;
}

static void store_image(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height)
{
    glTexImage2D(target, level, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

static void buffers(void)
{
    start();
    GLuint names[] = {store_buffer(GL_ARRAY_BUFFER, 1000), store_buffer(GL_UNIFORM_BUFFER, 300),
                      store_buffer(GL_ELEMENT_ARRAY_BUFFER, 20),
                      store_buffer(GL_SHADER_STORAGE_BUFFER, 7)};
    stage_expect("classes", "vertex_buffers=1020 uniform_buffers=300 other_buffers=7");

    glBufferData(GL_ARRAY_BUFFER, 400, NULL, GL_STATIC_DRAW);
    glNamedBufferData(names[1], 500, NULL, GL_STATIC_DRAW);
    stage_expect("respecify", "vertex_buffers=-600 uniform_buffers=200");

    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    store_buffer(GL_ELEMENT_ARRAY_BUFFER, 64);
    glBindVertexArray(0);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 30, NULL, GL_STATIC_DRAW);
    stage_expect("indices follow the vertex array", "vertex_buffers=64+30-20");

    glDeleteBuffers(LENGTH(names), names);
    glDeleteBuffers(LENGTH(names), names);
    stage_expect("delete twice", "vertex_buffers=-430 uniform_buffers=-500 other_buffers=-7");
}

static void named_buffers(void)
{
    start();
    GLuint names[7], array;
    glCreateBuffers(LENGTH(names), names);
    glCreateVertexArrays(1, &array);
    glVertexArrayVertexBuffer(array, 0, names[0], 0, 16);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, names[1]);
    glNamedBufferStorage(names[0], 100, NULL, 0);
    glNamedBufferStorage(names[1], 2000, NULL, 0);
    stage_expect("bound before they have storage", "vertex_buffers=100 uniform_buffers=2000");

    for (int i = 2; i < 7; i++)
        glNamedBufferData(names[i], 1 << i, NULL, GL_STATIC_DRAW);
    stage_expect("not yet bound", "other_buffers=4+8+16+32+64");

    glVertexArrayElementBuffer(array, names[2]);
    glBindBufferRange(GL_UNIFORM_BUFFER, 1, names[3], 0, 8);
    stage_expect("bound", "other_buffers=-12 vertex_buffers=4 uniform_buffers=8");

    glBindBuffersBase(GL_UNIFORM_BUFFER, 2, 1, &names[4]);
    glVertexArrayVertexBuffers(array, 1, 2, &names[5], (GLintptr[]){0, 0}, (GLsizei[]){4, 4});
    stage_expect("bound at once", "other_buffers=-112 uniform_buffers=16 vertex_buffers=96");

    glBindVertexArray(array);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 44, NULL, GL_STATIC_DRAW);
    stage_expect("respecified through a target", "vertex_buffers=44-4");
    glVertexArrayElementBuffer(array, names[5]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 33, NULL, GL_STATIC_DRAW);
    stage_expect("likewise, after another binding", "vertex_buffers=33-32");
}

static void textures(void)
{
    static const char blocks[64];
    start();
    GLuint plain = bind_new_texture(GL_TEXTURE_2D);
    store_image(GL_TEXTURE_2D, 0, GL_RGBA8, 20, 6);
    store_image(GL_PROXY_TEXTURE_2D, 0, GL_RGBA8, 64, 64);
    stage_expect("one level", "textures=20*6*4");
    glGenerateMipmap(GL_TEXTURE_2D);
    glGenerateMipmap(GL_TEXTURE_2D);
    stage_expect("mipmaps", "textures=(10*3+5*1+2*1+1*1)*4");
    store_image(GL_TEXTURE_2D, 1, GL_R8, 3, 3);
    stage_expect("respecify a level", "textures=3*3-10*3*4");

    glActiveTexture(GL_TEXTURE1);
    bind_new_texture(GL_TEXTURE_2D);
    store_image(GL_TEXTURE_2D, 0, GL_RGB, 5, 5);
    glActiveTexture(GL_TEXTURE0);
    store_image(GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0);
    stage_expect("each unit has its own", "textures=5*5*3-20*6*4");
    glDeleteTextures(1, &plain);
    stage_expect("delete", "textures=-3*3-(5+2+1)*4");

    bind_new_texture(GL_TEXTURE_CUBE_MAP);
    for (GLenum face = 0; face < 6; face++)
        store_image(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RG8, 4, 4);
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    stage_expect("cube faces", "textures=6*(16+4+1)*2");

    bind_new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RG_RGTC2, 8, 8, 0, 64, blocks);
    bind_new_texture(GL_TEXTURE_2D);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 0, 0, 7, 2, 0);
    stage_expect("compressed and copied", "textures=64+7*2*3");
}

static void storage(void)
{
    start();
    bind_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA16F, 64, 16);
    stage_expect("some levels", "textures=(64*16+32*8+16*4)*8");
    bind_new_texture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_R32F, 4, 4, 10);
    stage_expect("layers do not shrink", "textures=(16+4)*10*4");
    glTextureStorage2D(create_texture(GL_TEXTURE_1D_ARRAY), 2, GL_R8, 8, 10);
    stage_expect("nor in one dimension", "textures=(8+4)*10");
    glTextureStorage3D(create_texture(GL_TEXTURE_3D), 4, GL_RG16, 4, 2, 8);
    stage_expect("depth does", "textures=(4*2*8+2*1*4+1*1*2+1)*4");
    glTextureStorage2D(create_texture(GL_TEXTURE_CUBE_MAP), 2, GL_RGB32F, 2, 2);
    stage_expect("cube", "textures=6*(4+1)*12");
    glTextureStorage3D(create_texture(GL_TEXTURE_CUBE_MAP_ARRAY), 2, GL_R8, 2, 2, 12);
    stage_expect("cubes", "textures=12*(4+1)");

    glTextureStorage2D(create_texture(GL_TEXTURE_2D), 4, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 10, 8);
    stage_expect("blocks are whole", "textures=(3*2+2*1+1+1)*8");
    glTextureStorage2D(create_texture(GL_TEXTURE_2D), 1, GL_COMPRESSED_RGBA_BPTC_UNORM, 8, 8);
    glTextureStorage2D(create_texture(GL_TEXTURE_2D), 1, GL_COMPRESSED_RGB8_ETC2, 4, 12);
    stage_expect("other blocks", "textures=4*16+3*8");
    glTextureStorage2D(create_texture(GL_TEXTURE_2D), 1, GL_LUMINANCE_ALPHA32F_ARB, 10, 1);
    glTextureStorage2D(create_texture(GL_TEXTURE_2D), 1, GL_ALPHA16F_ARB, 1000, 1);
    stage_expect("old float formats", "textures=10*8+1000*2");

    GLuint by_unit = create_texture(GL_TEXTURE_RECTANGLE);
    glBindTextureUnit(0, by_unit);
    glTexStorage2D(GL_TEXTURE_RECTANGLE, 1, GL_R8, 9, 9);
    stage_expect("bound by unit", "textures=81");
    glDeleteTextures(1, &by_unit);
    stage_expect("and deleted", "textures=-81");
}

static void render_targets(void)
{
    start();
    GLuint renderbuffers[2], framebuffer;
    glCreateRenderbuffers(2, renderbuffers);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers[0]);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 10, 10);
    glNamedRenderbufferStorageMultisample(renderbuffers[1], 4, GL_RGB565, 8, 8);
    stage_expect("renderbuffers", "render_targets=10*10*4+8*8*2*4");
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_DEPTH_COMPONENT16, 5, 5);
    stage_expect("respecify", "render_targets=5*5*2*4-10*10*4");

    bind_new_texture(GL_TEXTURE_2D_MULTISAMPLE);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, 30, 30, GL_TRUE);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, 3, 3, GL_TRUE);
    glTextureStorage3DMultisample(create_texture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY), 4, GL_R8, 2, 2,
                                  5, GL_TRUE);
    stage_expect("samples", "render_targets=3*3*4*4+2*2*5*4");

    GLuint texture = create_texture(GL_TEXTURE_2D);
    glTextureStorage2D(texture, 1, GL_RGBA8, 16, 16);
    stage_expect("a texture", "textures=1024");
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    stage_expect("until it is attached", "textures=-1024 render_targets=1024");

    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
    glDeleteRenderbuffers(2, renderbuffers);
    stage_expect("delete", "render_targets=-1024-5*5*2*4-8*8*2*4");
}

/* The peaks come and go within a frame, and at different moments. */
static void peaks(void)
{
    stage_open();
    GLuint buffer = store_buffer(GL_UNIFORM_BUFFER, 5000);
    glDeleteBuffers(1, &buffer);
    bind_new_texture(GL_TEXTURE_2D);
    store_image(GL_TEXTURE_2D, 0, GL_R8, 60, 50);
    store_image(GL_TEXTURE_2D, 0, GL_R8, 10, 10);
    stage_swap();
    stage_swap();
}

/* GLES sizes an unsized format by the data's type, and has ASTC. */
static void gles(void)
{
    struct scene scene = scene_open(API_GLES3);
    bind_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 10, 10, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, NULL);
    bind_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x6_KHR, 21, 12);
    CHECK_GL_ERROR(GL_NO_ERROR);
    context_swap(&scene.context);
}

static struct context open_context(const struct context *share)
{
    struct context context = context_create((struct context_options){.share = share});
    CHECK(context_bind(&context));
    return context;
}

/* Leaves 1 + 20 bytes of uniforms, after a peak of 1 + 20 + 300 + 4000. */
static void share_groups(void)
{
    struct context first = open_context(NULL);
    store_buffer(GL_UNIFORM_BUFFER, 1);
    GLuint shared = store_buffer(GL_UNIFORM_BUFFER, 300);

    struct context apart = open_context(NULL);
    store_buffer(GL_UNIFORM_BUFFER, 4000);

    struct context second = open_context(&first);
    store_buffer(GL_UNIFORM_BUFFER, 20);
    glDeleteBuffers(1, &shared);
    context_destroy(&first);
    context_destroy(&apart);
    context_swap(&second);
}

CASES_MAIN(CASE(buffers), CASE(named_buffers), CASE(textures), CASE(storage), CASE(render_targets),
           CASE(peaks), CASE(gles), CASE(share_groups))
