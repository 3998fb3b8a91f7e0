#include "launch/hangs.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/keys.h"
#include "base/clock.h"
#include "cli.h"
#include "system/files.h"

enum {
    HANG_S = 5, /* longer than most links, and shorter than the kernel waits before a GPU reset */
    TITLE_COLUMNS = 80
};

/* A process that has died, or that Ctrl-Z or a debugger has stopped, leaves its breadcrumb as it
 * was. */
static bool is_running(uint32_t pid)
{
    struct fips_path path = fips_path_format("/proc/%" PRIu32 "/stat", pid);
    return !strchr("TtZX", fips_task_state(&path)); /* which also finds a 0 */
}

static void add_row(struct fips_text *text, const struct fips_catalog *catalog,
                    const struct fips_row *row)
{
    struct fips_text title = {0};
    fips_row_title(catalog, row, &title);
    const char *label = fips_catalog_string(catalog, catalog->names[row->shader].label);
    if (row->shader && *label)
        fips_text_format(&title, " \"%s\"", label);
    fips_text_add(text, "; its latest GPU work: ");
    fips_text_printable(text, fips_text_string(&title), TITLE_COLUMNS);
    fips_text_free(&title);
}

/* False if there is nothing to report after all. */
static bool report(const struct fips_catalog *catalog, const struct fips_breadcrumb *breadcrumb)
{
    uint32_t row = breadcrumb->row;
    bool hangs = catalog && is_running(catalog->pid);
    if (hangs) {
        char name[FIPS_BREADCRUMB_NAME_BYTES + 1] = "";
        memcpy(name, breadcrumb->name, FIPS_BREADCRUMB_NAME_BYTES);
        struct fips_text text = {0};
        fips_text_printable(&text, fips_catalog_string(catalog, catalog->command), TITLE_COLUMNS);
        fips_text_format(&text, " (pid %" PRIu32 ") has been in ", catalog->pid);
        fips_text_printable(&text, name, TITLE_COLUMNS);
        fips_text_format(&text, " for %d s, in frame %" PRIu64, HANG_S, breadcrumb->frame);
        if (row && row <= catalog->last_row)
            add_row(&text, catalog, &catalog->rows[row]);
        complain("warning: %s", fips_text_string(&text));
        fips_text_free(&text);
    }
    return hangs;
}

void hangs_look(struct hangs *hangs, const struct fips_breadcrumbs *breadcrumbs,
                catalog_finder find, void *data)
{
    if (fips_now_ns() - hangs->looked_ns < FIPS_SECOND)
        return;
    hangs->looked_ns = fips_now_ns();
    for (size_t i = 0; i < FIPS_BREADCRUMBS; i++) {
        const struct fips_breadcrumb *breadcrumb = &breadcrumbs->all[i];
        struct sighting *seen = &hangs->sightings[i];
        uint32_t turn = breadcrumb->turn;
        if (turn != seen->turn) {
            if (seen->is_reported)
                complain("that call returned after about %" PRIu32 " s", seen->seconds + 1);
            *seen = (struct sighting){.turn = turn};
        } else if (turn % 2 && ++seen->seconds == HANG_S) {
            seen->is_reported = report(find(data, breadcrumb->owner - 1), breadcrumb);
        }
    }
}
