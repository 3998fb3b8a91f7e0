/* Cases for what a row says of its draw. */
#include "list.h"
#include "stage.h"

void every_kind(void)
{
    open_stage(API_COMPAT);
    create_mesh(MOST_VERTICES);
    create_buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (const GLushort[]){0, 1, 2, 3, 4, 5});
    create_buffer(GL_DRAW_INDIRECT_BUFFER, 32, (const GLuint[]){3, 1, 0, 0, 6, 1, 0, 0});
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDrawArrays(GL_TRIANGLES, 0, 6);
    glEndList();
    while (next_frame()) {
        glDrawArrays(GL_TRIANGLES, 6, 9);
        glDrawArrays(GL_TRIANGLES, 6, 9);
        glDrawElementsInstanced(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (const void *)6, 5);
        glMultiDrawArrays(GL_TRIANGLES, (const GLint[]){0, 3, 9}, (const GLsizei[]){3, 6, 12}, 3);
        glMultiDrawArraysIndirect(GL_TRIANGLES, NULL, 2, 0);
        glCallList(list);
        glBegin(GL_POINTS);
        glVertex2f(0, 0);
        glEnd();
    }
}

void labelled(void)
{
    open_stage(API_CORE);
    glObjectLabel(GL_TEXTURE, create_texture(16, 1), -1, "moss");
    glObjectLabel(GL_VERTEX_ARRAY, create_mesh(12), -1, "<b>statue</b>");
    glObjectLabel(GL_BUFFER, create_buffer(GL_ELEMENT_ARRAY_BUFFER, 3, (const GLubyte[]){0, 1, 2}),
                  -1, "faces");
    while (next_frame())
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL);
}

/* Two draws differ only in the third unit's texture. The first unit has one that is not enabled. */
void fixed_function(void)
{
    open_stage(API_COMPAT);
    glUseProgram(0);
    glVertexPointer(2, GL_FLOAT, 0, vertices);
    glEnableClientState(GL_VERTEX_ARRAY);
    create_texture(64, 1);
    glActiveTexture(GL_TEXTURE2);
    glEnable(GL_TEXTURE_2D);
    GLuint textures[] = {create_texture(8, 1), create_texture(16, 1)};
    while (next_frame()) {
        for (size_t i = 0; i < LENGTH(textures); i++) {
            glBindTexture(GL_TEXTURE_2D, textures[i]);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        GLint unit;
        glGetIntegerv(GL_ACTIVE_TEXTURE, &unit);
        CHECK(unit == GL_TEXTURE2);
    }
}

/* Twenty batches of sprites go through a ring buffer, and a floor stays where it is. */
void streamed(void)
{
    enum {
        RING_VERTICES = 1 << 18
    };
    open_stage(API_CORE);
    GLuint floor = create_mesh(MOST_VERTICES), sprites = create_mesh(0);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)RING_VERTICES * VERTEX_BYTES, NULL, GL_STREAM_DRAW);
    for (int first = 0; next_frame();) {
        glBindVertexArray(floor);
        glDrawArrays(GL_TRIANGLES, 0, MOST_VERTICES);
        glBindVertexArray(sprites);
        for (int batch = 0; batch < 20; batch++) {
            int count = batch % 2 ? 6 : 12;
            first = first + count > RING_VERTICES ? 0 : first;
            glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)first * VERTEX_BYTES,
                            (GLsizeiptr)count * VERTEX_BYTES, vertices);
            glDrawArrays(GL_TRIANGLES, first, count);
            first += count;
        }
    }
}
