#include <stdio.h>
#include <string.h>

#include "analysis/verdict.h"
#include "doctor/print.h"

static int width_of(enum part part)
{
    return (int)strlen(part_titles[part]) + 1;
}

static void print_figures(const struct trial *trial, const char *title, const double *figures)
{
    printf("  %-9s", title);
    for (enum part part = 0; part < PART_COUNT; part++)
        if (trial->size.repeats[part])
            printf("%*.1f", width_of(part), figures[part]);
}

static void print_shares(const struct trial *trial, const char *title, const struct grade *grade)
{
    print_figures(trial, title, grade->shares);
    printf("%7.1f", grade->total_ms);
}

static void print_truth(const struct trial *trial, const char *title,
                        const struct measurement *truth)
{
    struct grade grade = grade_against(truth, truth);
    if (grade.available) {
        print_shares(trial, title, &grade);
        putchar('\n');
    }
}

static void print_trial(const struct trial *trial)
{
    printf("  %-9s", "");
    for (enum part part = 0; part < PART_COUNT; part++)
        if (trial->size.repeats[part])
            printf("%*s", width_of(part), part_titles[part]);
    printf("%7s%8s%6s\n", "ms", "off by", "total");
    print_truth(trial, "truth", &trial->truth);
    print_truth(trial, "in frame", &trial->in_frame);
    for (enum fips_method method = FIPS_METHOD_ELAPSED; method <= FIPS_METHOD_COUNT; method++) {
        enum fips_method shown = method % FIPS_METHOD_COUNT; /* auto comes last */
        struct grade grade = grade_method(trial, shown);
        if (grade.available) {
            print_shares(trial, fips_method_words[shown], &grade);
            printf("%5.1f pt%+5.0f%%\n", grade.error.worst_points, grade.error.total_percent);
        } else {
            printf("  %-9s  gives no usable figures on this driver\n", fips_method_words[shown]);
        }
    }
}

static void explain_hardware(const struct findings *findings)
{
    const struct trial *busy = &findings->trials[TRIAL_BUSY];
    double percents[PART_COUNT];
    for (enum part part = 0; part < PART_COUNT; part++)
        percents[part] =
            100 * FIPS_MIN(findings->calls_ms[part] / FIPS_MAX(busy->truth.part_ms[part], 1e-6), 1);
    print_figures(busy, "in calls", percents);
    puts("\n\nA GPU runs parts side by side. \"in frame\" is what each adds to those before it,\n"
         "and queries are held against that. serial keeps the parts apart, and is held\n"
         "against their times alone. \"in calls\" is the % of a part's time alone that\n"
         "passed inside its calls: near 100, it may be the CPU's time and not the GPU's.");
}

static void print_account(const struct findings *findings)
{
    struct account_grade grade = grade_account(findings);
    puts("\nIts account in ms, in a run with no options. The truth is the program's clock.\n");
    if (!grade.available) {
        puts("  fips gave no account");
        return;
    }
    printf("  %-9s%9s%9s%9s%19s%9s\n", "", "program", "sleep", "in GL", "of that, waiting",
           "off by");
    char least[32];
    const double *ms = grade.true_ms;
    snprintf(least, sizeof least, "at least %.1f", ms[ACCOUNT_GPU_WAIT]);
    printf("  %-9s%9.1f%9.1f%9.1f%19s\n", "truth", ms[ACCOUNT_PROGRAM], ms[ACCOUNT_SLEEP],
           ms[ACCOUNT_GL], least);
    ms = grade.measured_ms;
    printf("  %-9s%9.1f%9.1f%9.1f%19.1f%6.1f pt\n", "fips", ms[ACCOUNT_PROGRAM], ms[ACCOUNT_SLEEP],
           ms[ACCOUNT_GL], ms[ACCOUNT_GPU_WAIT], grade.worst_points);
    printf("\nThe limit is the program, and fips says: %s.\n",
           fips_limit_words[findings->default_run.limit]);
}

static void print_advice(const struct findings *findings)
{
    struct standing automatic = standing_of(findings, FIPS_METHOD_AUTO),
                    best = best_standing(findings);
    struct account_grade account = grade_account(findings);
    printf("\nauto picks %s here, which is %swithin %d points and %d%% of the truth.\n",
           fips_method_words[automatic.method], automatic.good ? "" : "NOT ", GOOD_POINTS,
           GOOD_PERCENT);
    bool was_busy = machine_was_busy(findings);
    if (best.available)
        printf("--method %s %s: off by up to %.1f points, and %+.0f%% in total.\n",
               fips_method_words[best.method],
               best.good  ? "suits this driver"
               : was_busy ? "is in doubt"
                          : "comes closest",
               best.error.worst_points, best.error.total_percent);
    printf("The account is %s.\n", account.good ? "right" : "NOT right");
    if (was_busy)
        puts("The machine was busy, so these figures say little. Try again when it is quiet.");
    else if (!automatic.good || !account.good)
        puts("Other load on the machine also causes this: try again, or with more --frames.");
}

void findings_print_text(const struct findings *findings)
{
    printf("%.80s\n%.80s\n\n", findings->renderer, findings->version);
    printf("Shares of a frame's GPU time in %%, over %d frames. The truth is each part alone.\n\n",
           findings->frames);
    print_trial(&findings->trials[TRIAL_BUSY]);
    if (findings->trials[TRIAL_BUSY].in_frame.complete)
        explain_hardware(findings);
    puts("\nA frame that is short of CPU, so that the GPU idles between the light draws.\n");
    print_trial(&findings->trials[TRIAL_STARVED]);
    print_account(findings);
    print_advice(findings);
}
