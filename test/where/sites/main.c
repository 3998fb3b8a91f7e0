/* Plays the draw_frame that it is linked with. */
#include "stage.h"

void draw_frame(void);

int main(void)
{
    stage_open_loaded();
    for (int frame = 0; frame < STAGE_FRAMES; frame++)
        draw_frame();
    return 0;
}
