/* Writes the results of experiments to the capture (docs/reference/capture-format.md). */
#pragma once

#include "records/catalog.h"
#include "sinks/experiments/task.h"
#include "sinks/writer.h"

void fips_record_why(struct fips_writer *writer, const struct fips_why *why);
void fips_record_trial(struct fips_writer *writer, const struct fips_catalog *catalog,
                       const struct fips_trial *trial);
void fips_record_picture(struct fips_writer *writer, const struct fips_task *task,
                         const struct fips_task_result *result);
void fips_record_comparison(struct fips_writer *writer, const struct fips_task *task,
                            uint64_t trial, const struct fips_comparison *comparison);
