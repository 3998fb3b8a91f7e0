/* fips doctor */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "doctor/findings.h"
#include "launch/preload.h"
#include "model/renderers.h"

enum {
    DEFAULT_FRAMES = 20,
    MAX_FRAMES = 10000
};

static const char usage[] =
    "Usage: fips doctor [OPTIONS]\n\n"
    "Draws a frame of known costs, and shows how far each timing method is from\n"
    "the truth on this driver. Needs no display.\n\n"
    "      --frames N        frames to average (20)\n"
    "  -f, --format FORMAT   text (the default) or json\n"
    "  -h, --help            show this\n";

static void parse_options(int argc, char **argv, int *frames, bool *as_json)
{
    static const struct option options[] = {{"frames", required_argument, NULL, 'n'},
                                            {"format", required_argument, NULL, 'f'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int code; (code = getopt_long(argc, argv, ":f:h", options, NULL)) != -1;) {
        if (code == 'h') {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        } else if (code == 'n') {
            *frames = (int)parse_whole_number("--frames", optarg, 1, MAX_FRAMES);
        } else if (code == 'f') {
            *as_json = parse_word("--format", optarg, (const char *const[]){"text", "json", NULL});
        } else {
            complain_about_option(code, argv, "fips doctor");
            exit(EXIT_ERROR);
        }
    }
    if (optind < argc) {
        complain("doctor takes no argument such as '%s'", argv[optind]);
        exit(EXIT_ERROR);
    }
}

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

int doctor_command(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], SUBJECT_ARGUMENT) == 0)
        return subject_main();
    struct findings findings = {.frames = DEFAULT_FRAMES, .truth.complete = true};
    bool as_json = false, has_32_bit_library;
    parse_options(argc, argv, &findings.frames, &as_json);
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
        (as_json ? findings_print_json : findings_print_text)(&findings);
    scene_close(&scene);
    return examined ? EXIT_SUCCESS : EXIT_ERROR;
}
