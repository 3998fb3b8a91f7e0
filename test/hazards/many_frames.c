/* Draws far more frames than a pipe can hold reports of, says so, and waits for its input to end.
 */
#include "scene.h"

int main(void)
{
    struct scene scene = scene_open(API_COMPAT);
    for (int play = 0; play < 100; play++)
        scene_play(&scene);
    puts("drawn");
    fflush(stdout);
    while (getchar() != EOF) {
    }
    return 0;
}
