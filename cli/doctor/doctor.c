/* fips doctor: compares what each timing method measures with reference times. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "doctor/subject.h"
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

struct findings {
    const char *renderer, *version;
    int frames;
    struct measurement truth;
    /* What each part adds to those before it. Hardware runs parts side by side, so that can be far
     * less than its time alone. Not taken on a software renderer. */
    struct measurement in_frame;
    struct measurement methods[FIPS_METHOD_COUNT]; /* by the method asked for */
};

static const double good_points = 3, good_percent = 15;

struct grade {
    bool available;
    bool in_frame; /* compared with findings.in_frame, not findings.truth */
    double total_ms, shares[PART_COUNT];
    double worst_points;  /* of any share from the true one */
    double total_percent; /* of the total from the true one, with its sign */
};

static double total_ms(const struct measurement *measurement)
{
    double sum = 0;
    for (enum part part = 0; part < PART_COUNT; part++)
        sum += measurement->part_ms[part];
    return sum;
}

static struct grade grade(const struct measurement *truth, const struct measurement *measurement)
{
    struct grade grade = {.available = measurement->complete, .total_ms = total_ms(measurement)};
    double true_ms = total_ms(truth);
    for (enum part part = 0; grade.available && part < PART_COUNT; part++) {
        grade.shares[part] = 100 * measurement->part_ms[part] / grade.total_ms;
        double points = fabs(grade.shares[part] - 100 * truth->part_ms[part] / true_ms);
        grade.worst_points = FIPS_MAX(grade.worst_points, points);
    }
    grade.total_percent = 100 * (grade.total_ms / true_ms - 1);
    return grade;
}

static struct grade grade_method(const struct findings *findings, enum fips_method method)
{
    /* The serial method drains the GPU between parts, so it measures each alone. Queries measure
     * them as they overlap in the frame. */
    bool in_frame =
        findings->in_frame.complete && findings->methods[method].method != FIPS_METHOD_SERIAL;
    struct grade result =
        grade(in_frame ? &findings->in_frame : &findings->truth, &findings->methods[method]);
    result.in_frame = in_frame;
    result.available &= method == FIPS_METHOD_AUTO || findings->methods[method].method == method;
    return result;
}

static bool is_good(const struct grade *grade)
{
    return grade->available && grade->worst_points <= good_points &&
           fabs(grade->total_percent) <= good_percent;
}

static void print_shares(const char *title, const struct grade *grade)
{
    printf("  %-9s", title);
    for (enum part part = 0; part < PART_COUNT; part++)
        printf("%7.1f", grade->shares[part]);
    printf("%9.1f", grade->total_ms);
}

static void print_advice(const struct findings *findings)
{
    struct grade automatic = grade_method(findings, FIPS_METHOD_AUTO);
    printf("\nauto picks %s here, which is %swithin %.0f points and %.0f%% of the truth.\n",
           fips_method_words[findings->methods[FIPS_METHOD_AUTO].method],
           is_good(&automatic) ? "" : "NOT ", good_points, good_percent);
    if (is_good(&automatic))
        return;
    for (enum fips_method method = FIPS_METHOD_ELAPSED; method < FIPS_METHOD_COUNT; method++) {
        struct grade other = grade_method(findings, method);
        if (is_good(&other))
            printf("--method %s is.\n", fips_method_words[method]);
    }
    puts("Other load on the machine also causes this: try again, or with more --frames.");
}

static void print_text(const struct findings *findings)
{
    printf("%.80s\n%.80s\n\n", findings->renderer, findings->version);
    printf("Shares of a frame's GPU time in %%, over %d frames. The truth is each part alone.\n\n",
           findings->frames);
    printf("  %-9s", "");
    for (enum part part = 0; part < PART_COUNT; part++)
        printf("%7s", part_titles[part]);
    printf("%9s%9s%8s\n", "ms", "off by", "total");
    struct grade truth = grade(&findings->truth, &findings->truth);
    struct grade in_frame = grade(&findings->in_frame, &findings->in_frame);
    print_shares("truth", &truth);
    putchar('\n');
    if (in_frame.available) {
        print_shares("in frame", &in_frame);
        putchar('\n');
    }
    for (enum fips_method method = FIPS_METHOD_ELAPSED; method <= FIPS_METHOD_COUNT; method++) {
        enum fips_method shown = method % FIPS_METHOD_COUNT; /* auto comes last */
        struct grade result = grade_method(findings, shown);
        if (result.available) {
            print_shares(fips_method_words[shown], &result);
            printf("%6.1f pt%+7.0f%%\n", result.worst_points, result.total_percent);
        } else {
            printf("  %-9s  gives no usable figures on this driver\n", fips_method_words[shown]);
        }
    }
    if (in_frame.available)
        puts("\nA GPU runs parts side by side. \"in frame\" is what each adds to those before it,\n"
             "and queries are held against that. serial keeps the parts apart, and is held\n"
             "against their times alone.");
    print_advice(findings);
}

static json_t *describe(const struct grade *grade)
{
    if (!grade->available)
        return json_null();
    json_t *shares = json_object();
    for (enum part part = 0; part < PART_COUNT; part++)
        json_object_set_new(shares, part_titles[part], json_real(grade->shares[part]));
    return json_pack("{so sf sf sf sb ss}", "shares", shares, "gpu_ms", grade->total_ms,
                     "worst_points", grade->worst_points, "total_percent", grade->total_percent,
                     "good", is_good(grade), "against", grade->in_frame ? "in_frame" : "truth");
}

static void print_json(const struct findings *findings)
{
    json_t *methods = json_object();
    for (enum fips_method method = 0; method < FIPS_METHOD_COUNT; method++) {
        struct grade result = grade_method(findings, method);
        json_object_set_new(methods, fips_method_words[method], describe(&result));
    }
    struct grade truth = grade(&findings->truth, &findings->truth);
    struct grade in_frame = grade(&findings->in_frame, &findings->in_frame);
    in_frame.in_frame = true;
    json_t *root =
        must(json_pack("{ss ss si ss so so so}", "renderer", findings->renderer, "gl_version",
                       findings->version, "frames", findings->frames, "auto",
                       fips_method_words[findings->methods[FIPS_METHOD_AUTO].method], "truth",
                       describe(&truth), "in_frame", describe(&in_frame), "methods", methods));
    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    putchar('\n');
    json_decref(root);
}

static void time_in_frame(const struct scene *scene, struct findings *findings)
{
    double before_ms = 0;
    for (enum part part = 0; part < PART_COUNT; part++) {
        double through_ms = scene_time_ms(scene, PART_CLEAR, part);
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
            double ms = scene_time_ms(scene, part, part);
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
    if (!preload_arrange(NULL, &has_32_bit_library))
        return EXIT_ERROR;

    struct scene scene;
    const char *failure = scene_open(&scene);
    if (failure)
        refuse("cannot open a GL context: %s", failure);
    findings.renderer = (const char *)glGetString(GL_RENDERER);
    findings.version = (const char *)glGetString(GL_VERSION);
    findings.in_frame.complete = !fips_renderer_has(findings.renderer, FIPS_QUIRK_SOFTWARE);
    scene_calibrate(&scene);
    if (!examine(&scene, &findings))
        refuse("the process that draws the test frame under libfips failed");
    (request.as_json ? print_json : print_text)(&findings);
    return EXIT_SUCCESS;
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
