/* Comma-separated values (RFC 4180) in which no cell is a formula. Unmeasured is an empty cell. */
#pragma once

#include "report/formats.h"

/* One line per row of the report's view. */
void report_csv_rows(const struct report *report, FILE *out);

/* One line per frame, by reading the report's capture again from `path`. False after a
 * complaint. */
bool report_csv_frames(const struct report *report, const char *path, FILE *out);
