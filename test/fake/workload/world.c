#include "world.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local struct context *current;

unsigned world_random(struct world *world, unsigned below)
{
    return nrand48(world->random) % below;
}

/* No CPU cost, so that every method has the same true answer. */
static void random_cost(struct world *world)
{
    fake_cost(0, 1 + world_random(world, US(500)));
}

static bool api_is(const char *api)
{
    return strcmp(current->group->api, api) == 0;
}

static void switch_to(struct context *context)
{
    make_current(context ? context->handle : NULL);
    if (current)
        current->bound = false;
    current = context;
    if (current)
        current->bound = true;
}

static struct group *new_group(struct world *world)
{
    static const char *const apis[] = {"compat", "compat", "core", "gles"};
    bool taken[WORLD_CONTEXTS] = {false};
    for (int i = 0; i < WORLD_CONTEXTS; i++)
        if (world->contexts[i].handle)
            taken[world->contexts[i].group - world->groups] = true;
    int spare = 0;
    while (taken[spare])
        spare++;
    world->groups[spare] =
        (struct group){.api = apis[world->share ? 0 : world_random(world, LENGTH(apis))]};
    return &world->groups[spare];
}

static void change_context(struct world *world)
{
    struct context *context = &world->contexts[world_random(world, WORLD_CONTEXTS)];
    if (!context->handle) {
        struct context *sibling = &world->contexts[world_random(world, WORLD_CONTEXTS)];
        context->group = sibling->handle ? sibling->group : new_group(world);
        context->handle = create_context(context->group->api, 0,
                                         sibling->handle ? sibling->handle : world->share);
    }
    if (context->bound && context != current)
        EXPECT(!eglMakeCurrent(display(), NULL, NULL, context->handle));
    else
        switch_to(context);
}

void world_leave(struct world *world)
{
    switch_to(NULL);
}

static void destroy_context(struct world *world)
{
    struct context *context = current;
    glFinish();
    if (world_random(world, 2))
        switch_to(NULL);
    EXPECT(eglDestroyContext(display(), context->handle));
    switch_to(NULL);
    *context = (struct context){0};
}

static void draw_something(struct world *world)
{
    random_cost(world);
    if (api_is("compat") && world_random(world, 3) == 0) {
        glBegin(GL_TRIANGLES);
        glEnd();
    } else {
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

static void other_work(struct world *world)
{
    char data[4] = {0};
    random_cost(world);
    /* A readback drains the GPU in mid-span, and racing threads move the clock while it idles. */
    switch (world_random(world, world->share ? 2 : 3)) {
    case 0:
        glClear(GL_COLOR_BUFFER_BIT);
        break;
    case 1:
        glBufferData(GL_ARRAY_BUFFER, sizeof data, data, GL_STATIC_DRAW);
        break;
    default:
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, data);
    }
}

static void pause_a_while(struct world *world)
{
    if (world_random(world, 2))
        (world_random(world, 2) ? glFlush : glFinish)();
    fake_sleep(world_random(world, MS(5)));
}

static void end_frame(struct world *world)
{
    if (world->swaps_left == 0)
        return;
    world->swaps_left--;
    swap();
}

static void use_program(struct world *world)
{
    unsigned slot = world_random(world, GROUP_PROGRAMS);
    GLuint program = current->group->programs[slot];
    if (program && !current->group->linked[slot])
        fake_excuse_next();
    else
        current->program = program;
    glUseProgram(program);
}

static bool is_used_elsewhere(const struct world *world, GLuint program)
{
    for (const struct context *other = world->contexts; other < world->contexts + WORLD_CONTEXTS;
         other++)
        if (other != current && other->group == current->group && other->program == program)
            return true;
    return false;
}

static void link_program(struct world *world)
{
    struct group *group = current->group;
    unsigned slot = world_random(world, GROUP_PROGRAMS);
    if (!group->programs[slot])
        group->programs[slot] = glCreateProgram();
    /* The specification leaves open when another context would see the new code. */
    if (is_used_elsewhere(world, group->programs[slot]))
        return;
    group->linked[slot] = world_random(world, 5) > 0;
    if (!group->linked[slot])
        fake_fail_next_link();
    glLinkProgram(group->programs[slot]);
}

static void delete_program(struct world *world)
{
    GLuint *program = &current->group->programs[world_random(world, GROUP_PROGRAMS)];
    glDeleteProgram(*program);
    *program = 0;
}

static void toggle_timer(struct world *world)
{
    bool gles = api_is("gles");
    if (current->active_timer) {
        (gles ? glEndQueryEXT : glEndQuery)(GL_TIME_ELAPSED);
        (gles ? glDeleteQueriesEXT : glDeleteQueries)(1, &current->active_timer);
        current->active_timer = 0;
    } else if (world->own_timers) {
        (gles ? glGenQueriesEXT : glGenQueries)(1, &current->active_timer);
        (gles ? glBeginQueryEXT : glBeginQuery)(GL_TIME_ELAPSED, current->active_timer);
    }
}

/* The glFinish lets a profiler give the name up without losing a result. */
static void pick_query_name(struct world *world)
{
    GLuint name = 1 + world_random(world, 8);
    if (!api_is("compat") || name == current->active_timer)
        return;
    glFinish();
    glBeginQuery(GL_SAMPLES_PASSED, name);
    draw_something(world);
    glEndQuery(GL_SAMPLES_PASSED);
    glDeleteQueries(1, &name);
}

static void toggle_query_buffer(struct world *world)
{
    if (api_is("gles"))
        return;
    EXPECT(get_integer(GL_QUERY_BUFFER_BINDING) == (GLint)current->query_buffer);
    current->query_buffer = current->query_buffer ? 0 : create_buffer();
    glBindBuffer(GL_QUERY_BUFFER, current->query_buffer);
}

/* This list holds only draws, so it stays safe to call. */
static void compile_or_call_list(struct world *world)
{
    if (!api_is("compat"))
        return;
    if (glIsList(world->first_list) && world_random(world, 3)) {
        glCallList(world->first_list);
        return;
    }
    glNewList(world->first_list, GL_COMPILE);
    for (unsigned draws = 1 + world_random(world, 3); draws > 0; draws--)
        draw_something(world);
    glEndList();
}

static void compile_timed_draw(struct world *world, GLuint query)
{
    fake_excuse_next();
    glBeginQuery(GL_TIME_ELAPSED, query);
    draw_something(world);
    fake_excuse_next();
    glEndQuery(GL_TIME_ELAPSED);
}

/* This one changes state, and is called just once, while the names in it are still good. */
static void run_stateful_list(struct world *world)
{
    unsigned slot = world_random(world, GROUP_PROGRAMS);
    GLuint program = current->group->linked[slot] ? current->group->programs[slot] : 0, query;
    if (!api_is("compat"))
        return;
    glGenQueries(1, &query);
    glNewList(world->first_list + 1, GL_COMPILE);
    if (world->listed_queries && !current->active_timer)
        compile_timed_draw(world, query);
    else
        draw_something(world);
    glUseProgram(program);
    glEndList();

    draw_something(world);
    glCallList(world->first_list + 1);
    current->program = program;
    glDeleteQueries(1, &query);
}

static const struct action {
    unsigned percent;
    void (*run)(struct world *world);
} actions[] = {
    {27, draw_something},     {16, use_program},         {8, other_work},
    {8, link_program},        {8, change_context},       {6, pause_a_while},
    {5, end_frame},           {5, compile_or_call_list}, {4, toggle_timer},
    {3, run_stateful_list},   {3, delete_program},       {2, pick_query_name},
    {2, toggle_query_buffer}, {2, world_leave},          {1, destroy_context},
};

void world_step(struct world *world)
{
    const struct action *action = actions;
    for (unsigned roll = world_random(world, 100); roll >= action->percent; action++)
        roll -= action->percent;
    (current ? action->run : change_context)(world);
}

void world_end(struct world *world)
{
    for (int i = 0; i < WORLD_CONTEXTS; i++) {
        if (world->contexts[i].handle) {
            switch_to(&world->contexts[i]);
            destroy_context(world);
        }
    }
}
