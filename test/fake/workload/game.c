#include "workload.h"

#include <stdio.h>

static uint64_t call_ns, program_ns;

uint64_t start_play(uint64_t usual)
{
    start_scene("play");
    return option("frames", usual);
}

void set_cpu_costs(uint64_t usual_call_ns, uint64_t usual_program_ns)
{
    call_ns = option("call_ns", usual_call_ns);
    program_ns = option("program_ns", usual_program_ns);
}

static void attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint labelled_program(const char *label)
{
    char source[128];
    snprintf(source, sizeof source, "void main() { paint_%s(); }", label);
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "void main() { cover(); }");
    attach(program, GL_FRAGMENT_SHADER, source);
    glLinkProgram(program);
    glObjectLabel(GL_PROGRAM, program, -1, label);
    return program;
}

void fill(GLuint program, uint64_t gpu_ns, unsigned times)
{
    glUseProgram(program);
    fake_cost(call_ns, gpu_ns);
    for (; times > 0; times--)
        glDrawArrays(GL_TRIANGLES, 0, 3);
}

void think_in_part(unsigned parts)
{
    fake_work(program_ns / parts);
}

void think(void)
{
    think_in_part(1);
}

void present(void)
{
    think();
    swap();
}

GLuint create_texture(GLsizei side)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    fake_cost(call_ns, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return texture;
}

struct target create_target(GLsizei side)
{
    struct target target = {.texture = create_texture(side)};
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    return target;
}

void delete_target(struct target target)
{
    glDeleteFramebuffers(1, &target.framebuffer);
    glDeleteTextures(1, &target.texture);
}
