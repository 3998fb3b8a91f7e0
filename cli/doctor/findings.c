#include "doctor/findings.h"

#include <math.h>

#include "analysis/run.h"

static const double busy_share = 0.1;

bool machine_was_busy(const struct findings *findings)
{
    return findings->own_times.preempted_ms > busy_share * findings->own_times.program_ms;
}

static double total_ms(const struct measurement *measurement)
{
    double sum = 0;
    for (enum part part = 0; part < PART_COUNT; part++)
        sum += measurement->part_ms[part];
    return sum;
}

/* Up to 1 is good. */
static double badness(struct error error)
{
    return FIPS_MAX(error.worst_points / GOOD_POINTS, fabs(error.total_percent) / GOOD_PERCENT);
}

struct grade grade_against(const struct measurement *truth, const struct measurement *measurement)
{
    struct grade grade = {.available = measurement->complete, .total_ms = total_ms(measurement)};
    double true_ms = total_ms(truth);
    for (enum part part = 0; grade.available && part < PART_COUNT; part++) {
        grade.shares[part] = 100 * measurement->part_ms[part] / grade.total_ms;
        double points = fabs(grade.shares[part] - 100 * truth->part_ms[part] / true_ms);
        grade.error.worst_points = FIPS_MAX(grade.error.worst_points, points);
    }
    grade.error.total_percent = 100 * (grade.total_ms / true_ms - 1);
    grade.good = grade.available && badness(grade.error) <= 1;
    return grade;
}

struct grade grade_method(const struct trial *trial, enum fips_method method)
{
    const struct measurement *measurement = &trial->methods[method];
    if (method != FIPS_METHOD_AUTO && measurement->method != method)
        return (struct grade){0};
    /* The serial method drains the GPU between parts, so it measures each alone. Queries measure
     * them as they overlap in the frame. */
    bool in_frame = trial->in_frame.complete && measurement->method != FIPS_METHOD_SERIAL;
    struct grade grade = grade_against(in_frame ? &trial->in_frame : &trial->truth, measurement);
    grade.in_frame = in_frame;
    return grade;
}

struct standing standing_of(const struct findings *findings, enum fips_method method)
{
    struct standing standing = {findings->trials[TRIAL_BUSY].methods[method].method,
                                .available = true};
    struct error *worst = &standing.error;
    for (enum trial_kind kind = 0; kind < TRIAL_COUNT; kind++) {
        struct grade grade = grade_method(&findings->trials[kind], method);
        standing.available &= grade.available;
        worst->worst_points = FIPS_MAX(worst->worst_points, grade.error.worst_points);
        if (fabs(grade.error.total_percent) > fabs(worst->total_percent))
            worst->total_percent = grade.error.total_percent;
    }
    standing.good = standing.available && badness(*worst) <= 1;
    return standing;
}

struct standing best_standing(const struct findings *findings)
{
    struct standing best = standing_of(findings, FIPS_METHOD_AUTO);
    if (best.good || (best.available && machine_was_busy(findings)))
        return best;
    for (enum fips_method method = FIPS_METHOD_ELAPSED; method < FIPS_METHOD_COUNT; method++) {
        struct standing other = standing_of(findings, method);
        if (other.available && (!best.available || badness(other.error) < badness(best.error)))
            best = other;
    }
    return best;
}

struct account_grade grade_account(const struct findings *findings)
{
    const struct thread_times *own = &findings->own_times;
    const double *ms = findings->default_run.account_ms;
    /* A drain of ours does the waiting that the program's glFinish would have done. */
    struct account_grade grade = {
        .available = findings->default_run.has_account,
        .true_ms = {own->program_ms, own->sleep_ms, own->gl_ms, own->finish_ms},
        .measured_ms = {ms[FIPS_PART_PROGRAM], ms[FIPS_PART_SLEEP],
                        ms[FIPS_PART_DRIVER] + ms[FIPS_PART_GPU_WAIT] + ms[FIPS_PART_DISPLAY_WAIT] +
                            ms[FIPS_PART_FIPS],
                        ms[FIPS_PART_GPU_WAIT] + ms[FIPS_PART_FIPS]}};
    double frame_ms = (own->program_ms + own->sleep_ms + own->gl_ms) / findings->frames;
    for (enum account_column column = 0; column < ACCOUNT_COLUMNS; column++) {
        grade.true_ms[column] /= findings->frames;
        double short_ms = grade.true_ms[column] - grade.measured_ms[column];
        double off_ms = column == ACCOUNT_GPU_WAIT ? short_ms : fabs(short_ms);
        grade.worst_points = FIPS_MAX(grade.worst_points, 100 * off_ms / frame_ms);
    }
    grade.good = grade.available && grade.worst_points <= GOOD_POINTS &&
                 (findings->default_run.limit == FIPS_LIMIT_PROGRAM ||
                  findings->frames < FIPS_LEAST_SCENE_FRAMES);
    return grade;
}
