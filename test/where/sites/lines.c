/* Draws from several lines. Tests find them by their comments. */
#include <GL/gl.h>

#include "stage.h"

static inline __attribute__((always_inline)) void draw_inlined(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3); /* inlined */
    glDrawArrays(GL_TRIANGLES, 0, 3); /* inlined too */
}

static __attribute__((noinline)) void draw_water(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3); /* before */
    stage_slow();
    glDrawArrays(GL_TRIANGLES, 0, 3); /* slow */
    stage_quick();
}

void draw_frame(void)
{
    glClear(GL_COLOR_BUFFER_BIT); /* clear */
    draw_water();                 /* call of water */
    draw_inlined();
    glBegin(GL_POINTS); /* immediate */
    glVertex2f(0, 0);
    glEnd();
    stage_swap();
}
