/* The lines of a report that experiments are about. */
#pragma once

#include "analysis/summary.h"

/* Whether a subject or result from outside this process refers only to what exists. */
bool fips_subject_is_sound(const struct fips_catalog *catalog, struct fips_subject subject);
bool fips_result_is_sound(const struct fips_catalog *catalog, const struct fips_result_head *head);

/* Subjects of one line share it. */
uint64_t fips_subject_identity(const struct fips_catalog *catalog, struct fips_subject subject);

bool fips_subject_has_row(const struct fips_catalog *catalog, struct fips_subject subject,
                          const struct fips_row *row);

/* Its name is 0 unless the line is a shader or a drawn object. */
struct fips_subject fips_subject_of_line(const struct fips_summary *summary,
                                         const struct fips_line *line);

uint32_t fips_subject_shader(const struct fips_catalog *catalog, struct fips_subject subject);

/* "water", or its title and whatever follows that in a table. Not yet printable. */
void fips_subject_name(const struct fips_catalog *catalog, struct fips_subject subject,
                       struct fips_text *text);
