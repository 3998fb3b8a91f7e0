/* Calls with known sizes. The comments give each call's share of a frame's counters. */
#include "workload.h"

enum {
    FRAMES = 10
};

static char data[4096];

void scenario_primitives(void)
{
    static const GLint firsts[] = {0, 0, 0};
    static const GLsizei counts[] = {3, 4, 5};
    fake_cost(0, US(10));

    for (int frame = 0; frame < FRAMES; frame++) {
        glDrawArrays(GL_TRIANGLES, 0, 32);      /* 10 triangles */
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 10); /* 8 triangles */
        glDrawArrays(GL_TRIANGLE_FAN, 0, 7);    /* 5 triangles */
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 1);  /* nothing */
        glDrawArrays(GL_LINES, 0, 9);           /* 4 lines */
        glDrawArrays(GL_LINE_STRIP, 0, 6);      /* 5 lines */
        glDrawArrays(GL_LINE_LOOP, 0, 6);       /* 6 lines */
        glDrawArrays(GL_POINTS, 0, 11);         /* 11 points */

        /* 300 points */
        glDrawArraysInstanced(GL_POINTS, 0, 3, 100);
        /* 12 indices, 4 triangles */
        glDrawElements(GL_TRIANGLES, 12, GL_UNSIGNED_SHORT, data);
        /* 6,000 indices, 2,000 triangles */
        glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, data, 1000);
        /* 6 triangles, in one call */
        glMultiDrawArrays(GL_TRIANGLE_STRIP, firsts, counts, LENGTH(counts));
        swap();
    }
}

static void upload_texture(GLsizei width, GLsizei height, GLenum format, GLenum type,
                           const void *pixels)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, format, type, pixels);
}

void scenario_uploads(void)
{
    GLuint buffer = create_buffer();
    fake_cost(0, US(10));

    for (int frame = 0; frame < FRAMES; frame++) {
        glBufferData(GL_ARRAY_BUFFER, 1000, data, GL_STATIC_DRAW); /* 1,000 */
        glBufferData(GL_ARRAY_BUFFER, 5000, NULL, GL_STATIC_DRAW); /* nothing */
        glBufferSubData(GL_ARRAY_BUFFER, 100, 24, data);           /* 24 */

        upload_texture(16, 8, GL_RGBA, GL_UNSIGNED_BYTE, data);  /* 512 */
        upload_texture(4, 4, GL_RGB, GL_FLOAT, data);            /* 192 */
        upload_texture(64, 64, GL_RGBA, GL_UNSIGNED_BYTE, NULL); /* nothing */
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
        upload_texture(32, 32, GL_RGBA, GL_UNSIGNED_BYTE, NULL); /* 4,096, from offset 0 */
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        swap();
    }
}
