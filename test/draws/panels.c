/* One mesh is drawn 41 times in a frame, and one of these copies has most of the time. */
#include "list.h"
#include "stage.h"

enum {
    PANELS = 41,
    BLURRED_SINES = 127
};

static void open_panels(GLubyte sines)
{
    open_stage(API_CORE);
    create_mesh(6);
    create_texture(1, sines);
}

static void draw_panel(int number, bool is_blurred)
{
    if (is_blurred)
        place_everywhere();
    else
        place_at(number);
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

static void blur_by_uniform(int blurred)
{
    open_panels(0);
    while (next_frame()) {
        for (int i = 0; i < PANELS; i++) {
            set_uniforms(i == blurred ? BLURRED_SINES : 0, 0);
            draw_panel(i, i == blurred);
        }
    }
}

void first_panel(void)
{
    blur_by_uniform(0);
}

void middle_panel(void)
{
    blur_by_uniform(PANELS / 2);
}

void last_panel(void)
{
    blur_by_uniform(PANELS - 1);
}

/* The order changes, and so does another uniform, with every draw of every frame. */
void wandering_panel(void)
{
    open_panels(0);
    while (next_frame()) {
        for (int i = 0; i < PANELS; i++) {
            bool is_blurred = i == 7 * frame_number() % PANELS;
            set_uniforms(is_blurred ? BLURRED_SINES : 0,
                         (float)(frame_number() * PANELS + i) + 0.5F);
            draw_panel(i, is_blurred);
        }
    }
}

/* Only its matrix tells it apart. */
void large_panel(void)
{
    open_panels(BLURRED_SINES);
    while (next_frame())
        for (int i = 0; i < PANELS; i++)
            draw_panel(i, i == PANELS / 2);
}
