#include "game/frame.h"

#include "base/clock.h"
#include "program.h"

enum {
    TEXTURE_SIDE = 4,
    SHADOW_MAP_SIDE = 256,
};

static GLuint programs[SHADER_COUNT], compute_program;
static GLint tints[SHADER_COUNT];
static GLuint textures[2], shadow_framebuffer, query;
static GLuint program_in_use;

const char *shader_label(enum shader shader)
{
    static const char *const labels[] = {
        [TERRAIN] = "terrain", [WATER] = "water", [SKY] = "sky", [SHADOW] = "shadow"};
    return labels[shader];
}

int shader_vertices(enum shader shader)
{
    return 3 * (shader + 2);
}

static void link_and_label(GLuint program, const char *label)
{
    CHECK(program_link(program));
    glObjectLabel(GL_PROGRAM, program, -1, label);
}

static void create_shader(enum shader shader)
{
    char fragment[256];
    snprintf(fragment, sizeof(fragment),
             "#version 330\n"
             "uniform vec4 tint;\n"
             "uniform sampler2D image;\n"
             "out vec4 color;\n"
             "void main() {\n"
             "    color = tint * %d.5 + texture(image, gl_FragCoord.xy);\n"
             "}\n",
             shader);
    GLuint program = programs[shader] = glCreateProgram();
    program_attach(program, GL_VERTEX_SHADER,
                   "#version 330\n"
                   "void main() {\n"
                   "    gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 1);\n"
                   "}\n");
    program_attach(program, GL_FRAGMENT_SHADER, fragment);
    link_and_label(program, shader_label(shader));
    tints[shader] = glGetUniformLocation(program, "tint");
}

static void create_compute_shader(void)
{
    compute_program = glCreateProgram();
    program_attach(compute_program, GL_COMPUTE_SHADER,
                   "#version 430\n"
                   "layout(local_size_x = 8) in;\n"
                   "layout(binding = 0) buffer Particles { int count; };\n"
                   "void main() {\n"
                   "    count = 1;\n"
                   "}\n");
    link_and_label(compute_program, COMPUTE_LABEL);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(GLint), NULL, GL_DYNAMIC_COPY);
}

static GLuint create_texture(int side)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, side, side);
    return texture;
}

static void create_shadow_map(void)
{
    create_shader(SHADOW);
    glGenFramebuffers(1, &shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           create_texture(SHADOW_MAP_SIDE), 0);
}

void frame_prepare(const struct options *options)
{
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    for (enum shader shader = TERRAIN; shader <= SKY; shader++)
        create_shader(shader);
    if (options->dispatches)
        create_compute_shader();
    if (options->offscreen_draws)
        create_shadow_map();
    if (options->poll_query)
        glGenQueries(1, &query);
    for (size_t i = 0; i < LENGTH(textures); i++)
        textures[i] = create_texture(TEXTURE_SIDE);
    CHECK_GL_ERROR(GL_NO_ERROR);
}

static void use_program(GLuint program)
{
    if (program != program_in_use)
        glUseProgram(program);
    program_in_use = program;
}

static void change_state(int round)
{
    GLint viewport[4];
    glBindTexture(GL_TEXTURE_2D, textures[round % 2]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, round & 2 ? GL_NEAREST : GL_LINEAR);
    glGetIntegerv(GL_VIEWPORT, viewport);
}

static void draw(const struct options *options, enum shader shader, int index)
{
    use_program(programs[shader]);
    glUniform4f(tints[shader], index, 0, 0, 1);
    glBindTexture(GL_TEXTURE_2D, textures[index % 2]);
    for (int round = 0; round < options->state_calls; round++)
        change_state(round);
    glDrawArraysInstanced(GL_TRIANGLES, 0, shader_vertices(shader), options->draw_us);
    if (options->get_error)
        CHECK_GL_ERROR(GL_NO_ERROR);
    if (!options->cpu_first)
        burn(options->cpu_us * UINT64_C(1000) / (options->draws + options->offscreen_draws));
}

static void draw_shadows(const struct options *options)
{
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer);
    if (!options->no_clear)
        glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < options->offscreen_draws; i++)
        draw(options, SHADOW, i);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw_window(const struct options *options)
{
    static const enum shader sorted[] = {TERRAIN, TERRAIN, TERRAIN, WATER, WATER, SKY};
    static const enum shader mixed[] = {TERRAIN, WATER, TERRAIN, WATER, TERRAIN, SKY};
    if (!options->no_clear)
        glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < options->draws; i++) {
        enum shader shader = options->switch_shaders ? mixed[i % LENGTH(mixed)]
                                                     : sorted[i * LENGTH(sorted) / options->draws];
        draw(options, shader, i);
    }
}

static void ask_the_gpu(const struct options *options)
{
    if (options->poll_query) {
        GLuint available;
        glQueryCounter(query, GL_TIMESTAMP);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
    }
    if (options->read_clock) {
        GLint64 time;
        glGetInteger64v(GL_TIMESTAMP, &time);
    }
}

void frame_draw(const struct options *options)
{
    if (options->sleep_us)
        sleep_until(now_ns() + options->sleep_us * UINT64_C(1000));
    if (options->cpu_first || options->draws + options->offscreen_draws == 0)
        burn(options->cpu_us * UINT64_C(1000));
    for (int i = 0; i < options->dispatches; i++) {
        use_program(compute_program);
        glDispatchCompute(options->dispatch_us, 1, 1);
    }
    if (options->offscreen_draws)
        draw_shadows(options);
    draw_window(options);
    ask_the_gpu(options);
}
