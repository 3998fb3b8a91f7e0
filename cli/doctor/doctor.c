/* fips doctor: compares what each timing method measures with reference times. */
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "doctor/print.h"
#include "launch/preload.h"
#include "output.h"
#include "records/renderers.h"

struct request {
    uint64_t frames;
    int as_json;
};

static const struct fips_setting options[] = {
    {"frames", 0, FIPS_SETTING_INTEGER, "N", "frames to average (20)", AT(frames), .least = 1,
     .most = 10000},
    {FORMAT_OPTION(as_json, text_or_json)},
    {0},
};

static void time_references(const struct scene *scene, struct findings *findings, double weight)
{
    for (enum part part = 0; part < PART_COUNT; part++) {
        double calls_ms = 0,
               ms = scene->size.repeats[part] ? scene_time_ms(scene, part, part, &calls_ms) : 0;
        findings->trials[TRIAL_BUSY].truth.part_ms[part] += weight * ms;
        findings->trials[TRIAL_STARVED].truth.part_ms[part] +=
            findings->trials[TRIAL_STARVED].size.repeats[part] ? weight * ms : 0;
        findings->calls_ms[part] += weight * calls_ms;
    }
    struct measurement *in_frame = &findings->trials[TRIAL_BUSY].in_frame;
    double before_ms = 0;
    for (enum part part = 0; in_frame->complete && part < PART_COUNT; part++) {
        double through_ms =
            scene->size.repeats[part] ? scene_time_ms(scene, PART_CLEAR, part, NULL) : before_ms;
        in_frame->part_ms[part] += weight * (through_ms - before_ms);
        before_ms = through_ms;
    }
}

/* Once is enough to show which method auto picks. */
static enum fips_method first_method(enum trial_kind kind)
{
    return kind == TRIAL_BUSY ? FIPS_METHOD_AUTO : FIPS_METHOD_ELAPSED;
}

static bool try_methods(const struct scene *scene, struct findings *findings)
{
    struct subject subjects[TRIAL_COUNT * FIPS_METHOD_COUNT];
    struct measurement *results[FIPS_COUNT(subjects)];
    size_t count = 0;
    bool alive = true;
    for (enum trial_kind kind = 0; kind < TRIAL_COUNT; kind++) {
        struct trial *trial = &findings->trials[kind];
        trial->truth.complete = true;
        for (enum fips_method method = first_method(kind); method < FIPS_METHOD_COUNT; method++) {
            alive &= subject_start(&subjects[count], method, true, &trial->size);
            results[count++] = &trial->methods[method];
        }
    }
    for (int frame = -WARM_UP_FRAMES; alive && frame < findings->frames; frame++) {
        if (frame >= 0)
            time_references(scene, findings, 1.0 / findings->frames);
        for (size_t i = 0; i < count; i++)
            alive &= subject_draw(&subjects[i], 1);
    }
    for (size_t i = 0; i < count; i++)
        *results[i] = subject_finish(&subjects[i]);

    struct trial *busy = &findings->trials[TRIAL_BUSY], *starved = &findings->trials[TRIAL_STARVED];
    starved->methods[FIPS_METHOD_AUTO] = starved->methods[busy->methods[FIPS_METHOD_AUTO].method];
    for (enum part part = 0; part < PART_COUNT; part++)
        busy->in_frame.part_ms[part] = FIPS_MAX(busy->in_frame.part_ms[part], 0);
    return alive;
}

/* This copy draws without a break, since waiting for its turn would count as sleep. */
static bool try_account(struct findings *findings)
{
    struct subject subject;
    bool alive =
        subject_start(&subject, FIPS_METHOD_AUTO, false, &findings->trials[TRIAL_STARVED].size) &&
        subject_draw(&subject, WARM_UP_FRAMES + findings->frames);
    findings->own_times = subject.times;
    findings->default_run = subject_finish(&subject);
    return alive;
}

static int run(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], SUBJECT_ARGUMENT) == 0)
        return subject_main();
    struct request request = {.frames = 20};
    command_parse(&doctor_command, argc, argv, &request);
    struct findings findings = {.frames = (int)request.frames};
    bool has_32_bit_library;
    if (!preload_arrange(NULL, &has_32_bit_library))
        return EXIT_ERROR;

    struct scene scene;
    const char *failure = scene_open(&scene);
    if (failure)
        refuse("cannot open a GL context: %s", failure);
    findings.renderer = (const char *)glGetString(GL_RENDERER);
    findings.version = (const char *)glGetString(GL_VERSION);
    findings.trials[TRIAL_BUSY].in_frame.complete =
        !fips_renderer_has(findings.renderer, FIPS_QUIRK_SOFTWARE);
    scene_calibrate(&scene);
    findings.trials[TRIAL_BUSY].size = scene.size;
    findings.trials[TRIAL_STARVED].size = scene_starved_size(&scene);
    if (!try_methods(&scene, &findings) || !try_account(&findings))
        refuse("the process that draws the test frame under libfips failed");
    (request.as_json ? findings_print_json : findings_print_text)(&findings);
    headless_close(&scene.gl);
    return output_close(stdout, NULL) ? EXIT_SUCCESS : EXIT_ERROR;
}

const struct command doctor_command = {
    .name = "doctor",
    .arguments = "[OPTIONS]",
    .summary = "check how well this driver can be timed",
    .usage = "Usage: fips doctor [OPTIONS]\n\n"
             "Draws frames of known costs, and shows how far each timing method, and the\n"
             "frame's account, are from the truth on this driver. Needs no display.\n",
    .options = options,
    .run = run,
};
