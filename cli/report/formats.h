/* The output formats of `fips report`. */
#pragma once

#include <stdio.h>

#include "analysis/advice.h"
#include "capture/capture.h"

struct report {
    const struct capture *capture;
    struct symbols *symbols;
    struct fips_view view;
    struct fips_command_words words;
    const struct fips_source *sources; /* one per process */
    size_t source_count;
};

void report_text(const struct report *report, FILE *out);
void report_json(const struct report *report, FILE *out);
void report_folded(const struct report *report, FILE *out);

/* These read the report's capture again from `path`. False after a complaint. */
bool report_html(const struct report *report, const char *path, FILE *out);
bool report_trace(const struct report *report, const char *path, FILE *out);

/* Reads the capture a second time: the same selection, with the callbacks and data of `callbacks`.
 */
bool report_replay(const struct report *report, const char *path, struct capture_options callbacks);

/* The sources of the programs with that label, hash or GL name. False after a complaint. */
bool report_shader(const struct report *report, const char *wanted, struct fips_text *text);
