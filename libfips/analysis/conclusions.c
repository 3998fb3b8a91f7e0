#include "analysis/conclusions.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/findings.h"
#include "analysis/prose.h"
#include "analysis/trend_words.h"
#include "analysis/verdict_words.h"

/* Empties `words`. */
static void print_in(enum fips_ink ink, struct fips_text *out, struct fips_text *words,
                     const struct fips_table_style *style)
{
    fips_paint(out, style, ink);
    fips_prose_wrap(out, 2, words);
    fips_paint(out, style, FIPS_PLAIN);
}

/* A command is never broken or cut, so that it can be pasted. */
static void print_advice(struct fips_text *out, const struct fips_advice *advice,
                         const struct fips_table_style *style)
{
    const char *indent = "    ", *lead = advice->run_under.length ? " run it again under" : "",
               *command = fips_text_string(*lead ? &advice->run_under : &advice->command);
    bool fits =
        strlen(indent) + strlen(advice->question) + strlen(lead) + strlen(": ") + strlen(command) <=
        fips_text_columns(out);
    fips_text_format(out, "%s%s:%s%s", indent, advice->question, lead, fits ? " " : "\n      ");
    fips_paint(out, style, FIPS_CYAN);
    fips_text_add(out, command);
    fips_paint(out, style, FIPS_PLAIN);
    fips_text_add(out, "\n");
}

static void print_hang(struct fips_text *out, const struct fips_catalog *catalog,
                       const struct fips_table_style *style)
{
    if (!catalog->hang.seconds)
        return;
    struct fips_text words = {0};
    fips_hang_describe(catalog, &words);
    print_in(FIPS_RED, out, &words, style);
    struct fips_advice advice = fips_advise_on_hang(catalog, style->words);
    if (advice.question)
        print_advice(out, &advice, style);
    fips_advice_free(&advice);
    fips_text_free(&words);
}

static void print_trends(struct fips_text *out, const struct fips_source *source)
{
    struct fips_text words = {0};
    struct fips_trend_list trends;
    fips_trends_find(&source->totals->trends, &trends);
    for (size_t i = 0; i < trends.count; i++) {
        /* The frame's trend, which comes first, has told this. */
        if (i && trends.all[i].series == FIPS_SERIES_GPU && trends.all->part == FIPS_SERIES_GPU)
            continue;
        fips_trend_describe(&trends.all[i], source, &words);
        fips_prose_wrap(out, 2, &words);
    }
    fips_text_free(&words);
}

static void print_findings(struct fips_text *out, const struct fips_summary *summary,
                           const struct fips_table_style *style)
{
    struct fips_findings findings;
    struct fips_text words = {0};
    fips_findings_init(&findings, summary, style->words);
    fips_text_add(out, findings.count ? "\n" : "");
    for (size_t i = 0; i < findings.count; i++) {
        const struct fips_finding *finding = &findings.all[i];
        fips_text_format(&words, "%zu. %s", i + 1, fips_text_string(&finding->text));
        fips_prose_wrap(out, 2, &words);
        bool is_repeated = false;
        for (const struct fips_finding *it = findings.all; it < finding; it++)
            is_repeated |= strcmp(fips_text_string(&it->advice.command),
                                  fips_text_string(&finding->advice.command)) == 0;
        if (!is_repeated)
            print_advice(out, &finding->advice, style);
    }
    fips_text_free(&words);
    fips_findings_free(&findings);
}

void fips_conclusions_print(struct fips_text *out, const struct fips_summary *summary,
                            const struct fips_source *source, const struct fips_table_style *style)
{
    struct fips_text words = {0};
    fips_text_add(out, "\n");
    print_hang(out, source->catalog, style);
    fips_verdict_describe(summary, &words);
    print_in(FIPS_BOLD, out, &words, style);
    fips_loads_describe(summary, &words);
    fips_prose_wrap(out, 2, &words);
    fips_left_out_describe(summary, &words);
    fips_prose_wrap(out, 2, &words);
    print_trends(out, source);
    print_findings(out, summary, style);
    fips_text_add(out, "\n");
    fips_text_free(&words);
}

void fips_conclusions_print_frameless(struct fips_text *out, const struct fips_catalog *catalog,
                                      const struct fips_table_style *style)
{
    if (!catalog->hang.seconds)
        return;
    out->columns = style->terminal.columns;
    fips_text_add(out, "fips: ");
    fips_text_abridged(out, fips_catalog_string(catalog, catalog->command), 20);
    fips_text_format(out, " (pid %" PRIu32 ") has no frame to report\n", catalog->pid);
    print_hang(out, catalog, style);
}
