/* Prints every pixel of frames in which each depends on the last, through a mipmapped copy. */
#include "scene.h"

static void print_pixels(void)
{
    GLuint pixels[WINDOW_SIZE * WINDOW_SIZE];
    glReadPixels(0, 0, WINDOW_SIZE, WINDOW_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < LENGTH(pixels); i++)
        printf("%08x\n", pixels[i]);
}

static void draw_last_frame_turned(void)
{
    glUseProgram(0);
    glRotatef(25, 0, 0, 1);
    glBegin(GL_TRIANGLES);
    for (int corner = 0; corner < 3; corner++) {
        glTexCoord2f(corner == 1 ? 2 : 0, corner == 2 ? 2 : 0);
        glVertex2f(corner == 1 ? 1 : -1, corner == 2 ? 1 : -1);
    }
    glEnd();
}

int main(void)
{
    struct scene scene = scene_open(API_COMPAT);
    /* Whole 8-bit steps: softpipe blends in floats and rounds at a flush, so any glFinish between
     * two draws could otherwise move a last bit. */
    scene.red =
        program_create(API_COMPAT, "floor(51.0 * abs(sin(gl_FragCoord.xyxy * 0.3))) / 255.0");
    glEnable(GL_TEXTURE_2D);
    for (int frame = 0; frame < SCENE_FRAMES; frame++) {
        scene_draw(&scene);
        draw_last_frame_turned();
        glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, WINDOW_SIZE, WINDOW_SIZE, 0);
        glGenerateMipmap(GL_TEXTURE_2D);
        if (frame > 0)
            print_pixels();
        context_swap(&scene.context);
    }
    glFinish();
    CHECK_GL_ERROR(GL_NO_ERROR);
    return 0;
}
