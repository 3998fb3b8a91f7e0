/* What a whole-run text report opens with. */
#pragma once

#include "analysis/style.h"

/* Any hang, the verdict, the loads, the time left out, the trends and the findings. */
void fips_conclusions_print(struct fips_text *out, const struct fips_summary *summary,
                            const struct fips_source *source, const struct fips_table_style *style);

/* The whole report on a process that finished no frame. It is empty unless that hung. */
void fips_conclusions_print_frameless(struct fips_text *out, const struct fips_catalog *catalog,
                                      const struct fips_table_style *style);
