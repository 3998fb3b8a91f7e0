#include "recorder/windows.h"

#include "base/util.h"

/* A rival needs a clear lead, or two like windows would keep trading the frames. */
static const double kept_work = 1 - 1.0 / 32, lead = 1.5;
enum {
    MISSED_SWAPS = 3 /* after which the main window is taken to have closed or gone idle */
};

FIPS_EACH_FRAME bool fips_windows_swap(struct fips_windows *windows, uintptr_t id, uint64_t work_ns)
{
    struct fips_window_record *main = &windows->all[windows->main], *own = NULL,
                              *stalest = windows->all;
    windows->swaps++;
    for (struct fips_window_record *window = windows->all; window < windows->all + FIPS_MAX_WINDOWS;
         window++) {
        stalest = window->last_swap < stalest->last_swap ? window : stalest;
        if (!window->last_swap)
            break;
        window->work_ns *= kept_work;
        own = window->id == id ? window : own;
    }
    /* A new window may be the old one's successor, and its first swap holds its loading. */
    if (!own) {
        *stalest = (struct fips_window_record){.id = id, .last_swap = windows->swaps, .gap = 1};
        return true;
    }
    uint64_t gap = windows->swaps - own->last_swap;
    bool main_has_stopped =
        main->last_swap < own->last_swap &&
        windows->swaps - main->last_swap > (main->gap > 1 ? MISSED_SWAPS * main->gap : 1);
    own->gap = FIPS_MAX(gap, own->gap - 1);
    own->last_swap = windows->swaps;
    /* One hitch must not make a side panel the main window. */
    own->work_ns += own->work_ns > 0 ? FIPS_MIN((double)work_ns, own->work_ns) : (double)work_ns;
    bool leads = own->work_ns > lead * main->work_ns && main->work_ns > 0;
    if (main_has_stopped || leads)
        windows->main = (unsigned)(own - windows->all);
    return own == &windows->all[windows->main];
}
