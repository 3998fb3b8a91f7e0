/* Draws from a file whose name is not UTF-8, and holds an escape sequence. */
#include <GL/gl.h>

#include "stage.h"

void draw_frame(void)
{
#line 7 "caf\351\033[2J.c"
    glDrawArrays(GL_TRIANGLES, 0, 3);
    stage_swap();
}
