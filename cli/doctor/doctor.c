/* fips doctor */
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "doctor/findings.h"
#include "launch/preload.h"
#include "model/renderers.h"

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

static void time_in_frame(const struct scene *scene, struct findings *findings)
{
    double before_ms = 0;
    for (enum part part = 0; part < PART_COUNT; part++) {
        double through_ms = scene_time_through_ms(scene, part);
        findings->in_frame.part_ms[part] += (through_ms - before_ms) / findings->frames;
        before_ms = through_ms;
    }
}

static bool examine(const struct scene *scene, struct findings *findings)
{
    struct subject subjects[FIPS_METHOD_COUNT];
    bool alive = true;
    for (enum fips_method method = 0; method < FIPS_METHOD_COUNT; method++)
        alive &= subject_start(&subjects[method], method, &scene->size);
    for (int frame = -WARM_UP_FRAMES; alive && frame < findings->frames; frame++) {
        for (enum part part = 0; part < PART_COUNT; part++) {
            double ms = scene_time_alone_ms(scene, part);
            findings->truth.part_ms[part] += frame >= 0 ? ms / findings->frames : 0;
        }
        if (findings->in_frame.complete && frame >= 0)
            time_in_frame(scene, findings);
        for (enum fips_method method = 0; method < FIPS_METHOD_COUNT; method++)
            alive &= subject_draw(&subjects[method]);
    }
    for (enum fips_method method = 0; method < FIPS_METHOD_COUNT; method++)
        findings->methods[method] = subject_finish(&subjects[method]);
    for (enum part part = 0; part < PART_COUNT; part++)
        findings->in_frame.part_ms[part] = FIPS_MAX(findings->in_frame.part_ms[part], 0);
    if (!alive)
        complain("the process that draws the test frame under libfips failed");
    return alive;
}

static int run(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], SUBJECT_ARGUMENT) == 0)
        return subject_main();
    struct request request = {.frames = 20};
    command_parse(&doctor_command, argc, argv, &request);
    struct findings findings = {.frames = (int)request.frames, .truth.complete = true};
    bool has_32_bit_library;
    if (!preload_arrange(&has_32_bit_library))
        return EXIT_ERROR;

    struct scene scene;
    const char *failure = scene_open(&scene);
    if (failure) {
        complain("cannot open a GL context: %s", failure);
        return EXIT_ERROR;
    }
    findings.renderer = (const char *)glGetString(GL_RENDERER);
    findings.version = (const char *)glGetString(GL_VERSION);
    findings.in_frame.complete = !fips_renderer_is_software(findings.renderer);
    scene_calibrate(&scene);
    bool examined = examine(&scene, &findings);
    if (examined)
        (request.as_json ? findings_print_json : findings_print_text)(&findings);
    scene_close(&scene);
    return examined ? EXIT_SUCCESS : EXIT_ERROR;
}

const struct command doctor_command = {
    .name = "doctor",
    .arguments = "[OPTIONS]",
    .summary = "check how well this driver can be timed",
    .usage = "Usage: fips doctor [OPTIONS]\n\n"
             "Draws a frame of known costs, and shows how far each timing method is from\n"
             "the truth on this driver. Needs no display.\n",
    .options = options,
    .run = run,
};
