/* A program whose speed depends on whether glibc can trim its heap. */
#include "workload.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/* As llvmpipe does for its scenes, each frame takes memory bit by bit and frees it all at the end.
 * Meanwhile it draws in new groups, which a profiler has to remember. */
void scenario_trimmed_heap(void)
{
    enum {
        BLOCK_BYTES = 64 << 10
    };
    void *volatile blocks[32];
    uint64_t trimmed_frames = 0;
    draw_with(labelled_program("wood"), US(10));
    swap();
    for (size_t frame = 0; frame < 100; frame++) {
        for (size_t i = 0; i < LENGTH(blocks); i++) {
            char name[32];
            blocks[i] = malloc(BLOCK_BYTES);
            snprintf(name, sizeof name, "group %zu.%zu", frame, i);
            glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
            draw(US(10));
            glPopDebugGroup();
        }
        swap();
        size_t full_bytes = mallinfo2().arena;
        for (size_t i = 0; i < LENGTH(blocks); i++)
            free(blocks[i]);
        trimmed_frames += mallinfo2().arena + LENGTH(blocks) / 2 * BLOCK_BYTES < full_bytes;
    }
    print_fact("trimmed_frames", trimmed_frames);
}
