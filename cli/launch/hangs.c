#include "launch/hangs.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/verdict_words.h"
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

static void warn(const struct fips_catalog *catalog, const char *call, struct fips_hang hang)
{
    struct fips_text text = {0}, title = {0};
    fips_text_printable(&text, fips_catalog_string(catalog, catalog->command), TITLE_COLUMNS);
    fips_text_format(&text, " (pid %" PRIu32 ") has been in ", catalog->pid);
    fips_text_printable(&text, call, TITLE_COLUMNS);
    fips_text_format(&text, " for %" PRIu64 " s, in frame %" PRIu64, hang.seconds, hang.frame);
    if (hang.row) {
        fips_hang_name_row(catalog, hang.row, &title);
        fips_text_add(&text, "; its latest GPU work: ");
        fips_text_printable(&text, fips_text_string(&title), TITLE_COLUMNS);
    }
    complain("warning: %s", fips_text_string(&text));
    fips_text_free(&text);
    fips_text_free(&title);
}

static void see_call(const struct hangs *hangs, const struct fips_breadcrumb *breadcrumb,
                     struct sighting *seen)
{
    uint32_t slot = breadcrumb->owner - 1, row = breadcrumb->row;
    const struct fips_catalog *catalog = hangs->find(hangs->data, slot);
    if (!catalog || !is_running(catalog->pid) || ++seen->seconds < HANG_S)
        return;
    char call[FIPS_BREADCRUMB_NAME_BYTES + 1] = "";
    memcpy(call, breadcrumb->name, FIPS_BREADCRUMB_NAME_BYTES);
    struct fips_hang hang = {breadcrumb->frame, seen->seconds,
                             .row = row <= catalog->last_row ? row : 0};
    hangs->record(hangs->data, slot, call, hang);
    if (!seen->is_reported)
        warn(catalog, call, hang);
    seen->is_reported = true;
    seen->slot = slot;
}

void hangs_look(struct hangs *hangs, const struct fips_breadcrumbs *breadcrumbs)
{
    bool is_due = fips_now_ns() - hangs->looked_ns >= FIPS_SECOND;
    hangs->looked_ns = is_due ? fips_now_ns() : hangs->looked_ns;
    for (size_t i = 0; i < FIPS_BREADCRUMBS; i++) {
        struct sighting *seen = &hangs->sightings[i];
        /* A return is looked for at once, since the program may end soon after it. */
        if (!is_due && !seen->is_reported)
            continue;
        uint32_t turn = breadcrumbs->all[i].turn;
        if (turn != seen->turn && seen->is_reported) {
            complain("that call returned after about %" PRIu32 " s", seen->seconds + 1);
            hangs->record(hangs->data, seen->slot, "", (struct fips_hang){0});
        }
        if (turn != seen->turn)
            *seen = (struct sighting){.turn = turn};
        else if (turn % 2 && is_due)
            see_call(hangs, &breadcrumbs->all[i], seen);
    }
}
