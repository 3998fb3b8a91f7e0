/* Random call sequences from a seed, on several threads. */
#include "world.h"

#include <pthread.h>

/* A profiler may give up on results after 64 frames, and here a context can rest for the whole run.
 * Until the first swap, flushes and waits end frames too, so they need room. */
enum {
    MOST_THREADS = 4,
    MOST_SWAPS = 40
};

struct player {
    pthread_t thread;
    struct world *world;
};

static struct {
    struct player players[MOST_THREADS];
    unsigned count;
    uint64_t steps;

    pthread_mutex_t lock; /* For taking turns; also guards `steps` then. */
    pthread_cond_t turn_changed;
    struct player *turn;
} game = {.lock = PTHREAD_MUTEX_INITIALIZER, .turn_changed = PTHREAD_COND_INITIALIZER};

static struct world create_world(unsigned index)
{
    uint64_t seed = option("seed", 0);
    return (struct world){
        .random = {index, seed, seed >> 16},
        .first_list = 1 + 2 * index,
        .swaps_left = MOST_SWAPS,
        .own_timers = option("own_timers", false),
        .listed_queries = option("listed_queries", false),
    };
}

static void read_options(void)
{
    game.count = option("threads", 1);
    game.steps = option("steps", 1000);
    EXPECT(game.count >= 1 && game.count <= MOST_THREADS);
}

static void play(void *(*part)(void *player))
{
    for (unsigned i = 0; i < game.count; i++)
        EXPECT(pthread_create(&game.players[i].thread, NULL, part, &game.players[i]) == 0);
    for (unsigned i = 0; i < game.count; i++)
        EXPECT(pthread_join(game.players[i].thread, NULL) == 0);
}

static void *take_turns(void *argument)
{
    struct player *player = argument;
    pthread_mutex_lock(&game.lock);
    while (game.steps > 0) {
        if (game.turn != player) {
            pthread_cond_wait(&game.turn_changed, &game.lock);
            continue;
        }
        world_step(player->world);
        game.steps--;
        if (world_random(player->world, 5) == 0)
            game.turn = &game.players[world_random(player->world, game.count)];
        pthread_cond_broadcast(&game.turn_changed);
    }
    world_leave(player->world);
    pthread_mutex_unlock(&game.lock);
    return NULL;
}

/* Contexts move between threads, but one thread runs at a time, so a seed repeats exactly. */
void scenario_random_in_turns(void)
{
    static struct world world;
    read_options();
    world = create_world(0);
    for (unsigned i = 0; i < game.count; i++)
        game.players[i].world = &world;
    game.turn = game.players;
    play(take_turns);
    world_end(&world);
}

static void *play_alone(void *argument)
{
    struct player *player = argument;
    for (uint64_t step = 0; step < game.steps; step++)
        world_step(player->world);
    world_leave(player->world);
    world_end(player->world);
    return NULL;
}

/* The threads race within one share group, where each takes the names that the others free. */
void scenario_random_at_once(void)
{
    static struct world worlds[MOST_THREADS];
    read_options();
    fake_settings()->jostle = true;
    for (unsigned i = 0; i < game.count; i++) {
        worlds[i] = create_world(i);
        worlds[i].share = eglGetCurrentContext();
        worlds[i].swaps_left /= game.count;
        game.players[i].world = &worlds[i];
    }
    play(play_alone);
}
