/* Programs that spend their frames in their own functions. */
#include <dirent.h>
#include <fips.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"
#include "game.h"
#include "stage.h"
#include "truth.h"

static int current_frame;

static NAMED void play(int frames, void (*update)(void))
{
    struct context window = open_window(SIDE / 8);
    GLuint shader = create_shader(1, "plain");
    for (current_frame = 0; current_frame < frames; current_frame++) {
        update();
        fill(shader, SIDE / 8, 1);
        present(&window);
    }
}

/* The password lies where every sample copies it. */
static NAMED void update_actors(void)
{
    volatile char password[] = "correct horse battery staple";
    const char *ms = getenv("ACTORS_MS");
    COMPUTE(ms ? strtod(ms, NULL) : 6);
    CHECK(password[0]);
}

static NAMED void mark_objects(void)
{
    COMPUTE(20);
}

static NAMED void sweep_objects(void)
{
    COMPUTE(21);
}

static NAMED void collect_garbage(void)
{
    mark_objects();
    sweep_objects();
    __asm__ volatile(""); /* or the last call would be a jump, and leave no frame */
}

static void update_and_collect(void)
{
    update_actors();
    if (current_frame % 40 == 39)
        collect_garbage();
}

void collects_garbage(void)
{
    play(220, update_and_collect);
}

static sem_t asked, answered;

static void *simulate(void *unused)
{
    pthread_setname_np(pthread_self(), "game");
    for (;;) {
        sem_wait(&asked);
        FIPS_REGION_BEGIN("simulate");
        step_physics(8);
        FIPS_REGION_END();
        sem_post(&answered);
    }
    return unused;
}

static void wait_for_game_thread(void)
{
    pthread_t thread;
    if (current_frame == 2)
        CHECK(pthread_create(&thread, NULL, simulate, NULL) == 0);
    if (current_frame >= 2) {
        sem_post(&asked);
        sem_wait(&answered);
    }
}

static void play_with_game_thread(void (*update)(void))
{
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    play(120, update);
}

/* A child that never calls exec, with a thread that starts in its third frame. */
void starts_late(void)
{
    sleep_ms(100);
    pid_t child = fork();
    if (child)
        CHECK(waitpid(child, NULL, 0) == child);
    else
        play_with_game_thread(wait_for_game_thread);
}

static void (*made_code)(unsigned long spins);

static NAMED void run_script(void)
{
    for (double end_ms = thread_ms() + 6; thread_ms() < end_ms;)
        made_code(200000);
}

/* With JIT_MAP set, it lists its code as perf expects. */
static void make_code(void)
{
#if defined(__aarch64__)
    static const unsigned loop[] = {0xf1000400, 0x54ffffe1, 0xd65f03c0}; /* subs, b.ne, ret */
#else
    static const unsigned char loop[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3}; /* dec, jnz, ret */
#endif
    char *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
         path[32];
    memcpy(code, loop, sizeof loop);
    __builtin___clear_cache(code, code + sizeof loop);
    CHECK(mprotect(code, 4096, PROT_READ | PROT_EXEC) == 0);
    made_code = (void (*)(unsigned long))code;
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = getenv("JIT_MAP") ? fopen(path, "w") : NULL;
    if (map) {
        fprintf(map, "%lx %zx script:find_enemy\r\n", (unsigned long)code, sizeof loop);
        fclose(map);
    }
    puts(path);
}

void runs_jit_code(void)
{
    make_code();
    play(150, run_script);
}

static NAMED void load_level(void)
{
    usleep(200000);
    __asm__ volatile("");
}

static void update_and_load(void)
{
    COMPUTE(3);
    if (current_frame % 60 == 59)
        load_level();
}

void waits_for_a_file(void)
{
    play(200, update_and_load);
}

static void update_in_regions(void)
{
    FIPS_REGION_BEGIN("update");
    FIPS_REGION_BEGIN("think");
    COMPUTE(2);
    FIPS_REGION_END();
    wait_for_game_thread();
    FIPS_REGION_END();
}

static void *mix_sound(void *unused)
{
    for (;;) {
        FIPS_REGION_BEGIN("mix");
        COMPUTE(5);
        FIPS_REGION_END();
        sleep_ms(5);
    }
    return unused;
}

static void update_and_doze(void)
{
    pthread_t thread;
    if (!current_frame)
        CHECK(pthread_create(&thread, NULL, mix_sound, NULL) == 0);
    COMPUTE(10);
    FIPS_REGION_BEGIN("doze");
    sleep_ms(4);
    FIPS_REGION_END();
}

/* Neither region holds any of the render thread's work. */
void has_other_regions(void)
{
    play(120, update_and_doze);
}

void has_regions(void)
{
    play_with_game_thread(update_in_regions);
}

/* The kernel has a buffer of samples for each CPU, and one that is left stays silent on its loss.
 * So this keeps all threads to one CPU, and when called again to the others. */
static void change_cpus(void)
{
    static cpu_set_t others;
    cpu_set_t cpus = others;
    if (!CPU_COUNT(&others)) {
        CHECK(sched_getaffinity(0, sizeof others, &others) == 0);
        int cpu = sched_getcpu();
        CPU_SET(cpu, &cpus);
        CPU_CLR(cpu, &others);
    }
    DIR *threads = opendir("/proc/self/task");
    CHECK(threads);
    for (struct dirent *it; (it = readdir(threads));)
        CHECK(sched_setaffinity((pid_t)strtol(it->d_name, NULL, 10), sizeof cpus, &cpus) == 0);
    closedir(threads);
}

static void update_unwatched(void)
{
    if (current_frame == 20 || current_frame == 100)
        change_cpus();
    if (current_frame == 20 || current_frame == 120)
        kill(getppid(), current_frame == 20 ? SIGSTOP : SIGCONT);
    if (current_frame == 110)
        make_code();
    (current_frame < 110 ? update_actors : run_script)();
}

void stops_the_launcher(void)
{
    play(160, update_unwatched);
}

static NAMED unsigned descend(unsigned path, int depth);

static NAMED unsigned turn_left(unsigned path, int depth)
{
    return descend(path / 2, depth - 1) * 3;
}

static NAMED unsigned turn_right(unsigned path, int depth)
{
    return descend(path / 2, depth - 1) * 5;
}

static NAMED unsigned descend(unsigned path, int depth)
{
    volatile unsigned spins = 0;
    while (!depth && spins < 10000)
        spins++;
    return !depth ? spins : (path % 2 ? turn_left : turn_right)(path, depth) + 1;
}

static void *work(void *unused)
{
    for (unsigned path = 0;; path++)
        descend(path % 256, 15);
    return unused;
}

static void keep_rate(void)
{
    hold_rate(60);
}

/* For the benchmark: ten seconds of four threads, on 256 stacks that are 30 functions deep. */
void keeps_threads_busy(void)
{
    pthread_t thread;
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&thread, NULL, work, NULL) == 0);
    play(600, keep_rate);
}
