#include "analysis/conclusions.h"
#include "analysis/table.h"
#include "cli.h"
#include "report/formats.h"

void report_text(const struct report *report, FILE *out)
{
    struct fips_table_style style = {.view = report->view,
                                     .whole_run = true,
                                     .details = true,
                                     .terminal = fips_terminal_of(fileno(out)),
                                     .words = &report->words};
    struct fips_text text = {0};
    for (size_t i = 0; i < report->source_count; i++) {
        fips_text_add(&text, i ? "\n" : "");
        must_succeed(fips_table_print(&text, &report->sources[i], &style));
    }
    for (size_t i = 0; i < report->capture->process_count; i++) {
        const struct fips_run *run = &report->capture->processes[i]->run;
        if (!run->totals.sums.frames)
            fips_conclusions_print_frameless(&text, &run->catalog, &style);
    }
    fputs(text.length ? text.bytes : "fips: the capture holds no frames\n", out);
    fips_text_free(&text);
}
