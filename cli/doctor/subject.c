#include "doctor/subject.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "launch/follower.h"
#include "runtime/settings.h"

static bool say(int socket, const void *message, size_t size)
{
    return send(socket, message, size, MSG_NOSIGNAL) == (ssize_t)size;
}

static bool hear(int socket, void *message, size_t size)
{
    return recv(socket, message, size, MSG_WAITALL) == (ssize_t)size;
}

int subject_main(void)
{
    struct scene scene;
    if (scene_open(&scene))
        return EXIT_ERROR;
    if (!hear(STDIN_FILENO, &scene.size, sizeof scene.size) ||
        !say(STDIN_FILENO, scene.programs, sizeof scene.programs))
        return EXIT_SUCCESS;
    struct thread_times times = {0}, warm_up = {0};
    double think_ms = scene.size.think_ms;
    for (int drawn = 0, frames; hear(STDIN_FILENO, &frames, sizeof frames);) {
        for (; frames > 0; frames--) {
            bool is_warm = drawn++ >= WARM_UP_FRAMES;
            scene.size.think_ms = is_warm ? think_ms : 0;
            scene_draw_frame(&scene, is_warm ? &times : &warm_up);
        }
        say(STDIN_FILENO, &times, sizeof times);
    }
    headless_close(&scene.gl);
    return EXIT_SUCCESS;
}

static void set_variables(enum fips_method method, bool times_all)
{
    for (const struct fips_setting *setting = fips_setting_table; setting->option; setting++)
        unsetenv(setting->variable);
    char start[] = {'0' + WARM_UP_FRAMES, '\0'};
    setenv("FIPS_START", start, true);
    setenv("FIPS_METHOD", fips_method_words[method], true);
    if (times_all)
        setenv("FIPS_SAMPLE", "1", true);
    setenv("FIPS_QUIET", "1", true);
}

bool subject_start(struct subject *subject, enum fips_method method, bool times_all,
                   const struct scene_size *size)
{
    *subject = (struct subject){.socket = -1, .size = *size};
    session_create(&subject->session);
    static const struct fips_settings quiet = {.quiet = true};
    subject->follower = follower_start(&subject->session, &quiet, (struct fips_channel){.fd = -1});
    set_variables(method, times_all);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    char *argv[] = {"fips", "doctor", SUBJECT_ARGUMENT, NULL};
    posix_spawn(&subject->pid, "/proc/self/exe", &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    subject->socket = ends[0];
    return say(subject->socket, size, sizeof *size) &&
           hear(subject->socket, subject->programs, sizeof subject->programs);
}

bool subject_draw(struct subject *subject, int frames)
{
    return say(subject->socket, &frames, sizeof frames) &&
           hear(subject->socket, &subject->times, sizeof subject->times);
}

static struct measurement measure(const struct subject *subject, const struct fips_summary *summary)
{
    struct measurement measurement = {
        .method = summary->method, .has_account = summary->has_account, .limit = summary->limit};
    memcpy(measurement.account_ms, summary->account_ms, sizeof measurement.account_ms);
    int missing = 0;
    for (enum part part = 0; part < PART_COUNT; part++)
        missing += subject->size.repeats[part] > 0;
    for (const struct fips_line *line = summary->lines; line < summary->lines + summary->line_count;
         line++) {
        for (enum part part = 0; part < PART_COUNT; part++) {
            if (subject->size.repeats[part] && line->has_gpu && line->op == part_ops[part] &&
                (line->name ? line->name->number : 0) == subject->programs[part]) {
                measurement.part_ms[part] = line->gpu_ms;
                missing--;
            }
        }
    }
    measurement.complete = !missing && summary->gpu_ms > 0;
    return measurement;
}

struct measurement subject_finish(struct subject *subject)
{
    close(subject->socket);
    if (subject->pid > 0)
        waitpid(subject->pid, NULL, 0);
    session_close(&subject->session);
    follower_stop(subject->follower);
    const struct process *process = follower_process(subject->follower, 0);
    const struct fips_run *run = process ? &process->run : NULL;
    struct measurement measurement = {0};
    struct fips_summary summary = {0};
    if (run && fips_summary_init(&summary, &(struct fips_source){&run->catalog, &run->totals}, 1,
                                 &(struct fips_view){0}))
        measurement = measure(subject, &summary);
    fips_summary_free(&summary);
    follower_destroy(subject->follower);
    session_destroy(&subject->session);
    return measurement;
}
