/* The marble has most of the frame. Culling changes which crates are drawn, and the marble's place
 * among them. */
#include <string.h>

#include "list.h"
#include "stage.h"

enum {
    OBJECTS = 201,
    MARBLE = 137,
    CRATE_VERTICES = 6,
    MARBLE_VERTICES = 48,
    MARBLE_INSTANCES = 8,
    MARBLE_SINES = 255
};

static GLuint names[OBJECTS];

static int vertices_of(int object)
{
    return object == MARBLE ? MARBLE_VERTICES : CRATE_VERTICES;
}

static void play(void (*draw)(int object))
{
    while (next_frame()) {
        for (int i = 0; i < OBJECTS; i++) {
            int object = (i + 3 * frame_number()) % OBJECTS;
            if (object == MARBLE)
                place_everywhere();
            else if ((object * 7 + frame_number() / 2) % 10 < 3)
                continue;
            else
                place_at(object);
            draw(object);
        }
    }
}

static void draw_array(int object)
{
    glBindVertexArray(names[object]);
    glDrawArrays(GL_TRIANGLES, 0, vertices_of(object));
}

void own_arrays(void)
{
    open_stage(API_CORE);
    create_texture(1, 8);
    for (int object = 0; object < OBJECTS; object++)
        names[object] = create_mesh(vertices_of(object));
    play(draw_array);
}

static void draw_buffer(int object)
{
    glBindBuffer(GL_ARRAY_BUFFER, names[object]);
    point_at(NULL);
    glDrawArrays(GL_TRIANGLES, 0, vertices_of(object));
}

void own_buffers(void)
{
    open_stage(API_GLES2);
    create_texture(1, 8);
    for (int object = 0; object < OBJECTS; object++)
        names[object] =
            create_buffer(GL_ARRAY_BUFFER, (size_t)vertices_of(object) * VERTEX_BYTES, vertices);
    play(draw_buffer);
}

static float copies[OBJECTS][2 * MARBLE_VERTICES];

static void copy_vertices(void)
{
    for (int object = 0; object < OBJECTS; object++)
        memcpy(copies[object], vertices, sizeof *copies);
}

static void draw_from_memory(int object)
{
    point_at(copies[object]);
    glDrawArrays(GL_TRIANGLES, 0, vertices_of(object));
}

void client_arrays(void)
{
    open_stage(API_GLES2);
    create_texture(1, 8);
    copy_vertices();
    play(draw_from_memory);
}

static void draw_from_base(int object)
{
    glDrawElementsBaseVertex(GL_TRIANGLES, CRATE_VERTICES, GL_UNSIGNED_BYTE, NULL,
                             object * MARBLE_VERTICES);
}

void base_vertices(void)
{
    open_stage(API_CORE);
    create_texture(1, 64);
    create_mesh(0);
    copy_vertices();
    glBufferData(GL_ARRAY_BUFFER, sizeof copies, copies, GL_STATIC_DRAW);
    create_buffer(GL_ELEMENT_ARRAY_BUFFER, CRATE_VERTICES, (const GLubyte[]){0, 1, 2, 3, 4, 5});
    play(draw_from_base);
}

/* The second unit is not sampled, and holds whatever was drawn before. */
static void draw_with_texture(int object)
{
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, names[object]);
    glDrawArrays(GL_TRIANGLES, 0, CRATE_VERTICES);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, names[object]);
}

void own_textures(void)
{
    open_stage(API_GLES3);
    create_mesh(CRATE_VERTICES);
    for (int object = 0; object < OBJECTS; object++)
        names[object] =
            object == MARBLE ? create_texture(16, MARBLE_SINES / 2) : create_texture(2, 1);
    play(draw_with_texture);
}

static void draw_instances(int object)
{
    glDrawArraysInstanced(GL_TRIANGLES, 0, CRATE_VERTICES, object == MARBLE ? MARBLE_INSTANCES : 1);
}

void instanced(void)
{
    open_stage(API_GLES3);
    create_texture(1, 8);
    create_mesh(CRATE_VERTICES);
    play(draw_instances);
}

static void draw_with_uniforms(int object)
{
    set_uniforms(object == MARBLE ? MARBLE_SINES / 2 : object % 3, (float)frame_number());
    glDrawArrays(GL_TRIANGLES, 0, CRATE_VERTICES);
}

void own_uniforms(void)
{
    open_stage(API_CORE);
    create_mesh(CRATE_VERTICES);
    play(draw_with_uniforms);
}
