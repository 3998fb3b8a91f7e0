/* The schedule's list of studies, for the files of this folder. All need the recorder's lock. */
#pragma once

#include "sinks/experiments/schedule.h"

static inline const struct fips_settings *
fips_schedule_settings(const struct fips_schedule *schedule)
{
    return fips_recorder_setup(schedule->recorder)->settings;
}

static inline void fips_schedule_look_soon(struct fips_schedule *schedule)
{
    schedule->due_ns = schedule->look_ns = schedule->idle_ns = 0;
}

/* NULL if there is no room. */
struct fips_study *fips_studies_add(struct fips_schedule *schedule, enum fips_study_kind kind,
                                    struct fips_subject subject, const struct fips_line *line);
void fips_studies_remove(struct fips_schedule *schedule, struct fips_study *study);
bool fips_studies_have(const struct fips_schedule *schedule, enum fips_study_kind kind);

/* Puts its result so far into the catalog and the capture. */
void fips_studies_publish(struct fips_schedule *schedule, const struct fips_study *study);

/* Removes it, and prints its result. */
void fips_studies_finish(struct fips_schedule *schedule, struct fips_study *study);
