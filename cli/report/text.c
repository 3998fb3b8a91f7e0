#include "analysis/table.h"
#include "cli.h"
#include "report/formats.h"
#include "runtime/colour.h"

void report_text(const struct report *report, FILE *out)
{
    struct fips_table_style style = {.view = report->view,
                                     .whole_run = true,
                                     .details = true,
                                     .colour = fips_wants_colour(fileno(out))};
    struct fips_text text = {0};
    if (!report->source_count)
        fips_text_add(&text, "fips: the capture holds no frames\n");
    for (size_t i = 0; i < report->source_count; i++) {
        fips_text_add(&text, i ? "\n" : "");
        must_succeed(fips_table_print(&text, &report->sources[i], &style));
    }
    fputs(fips_text_string(&text), out);
    fips_text_free(&text);
}
