#include "recorder/windows.h"

/* The main window changes only when another does much more work. Otherwise two similar windows
 * would alternate. */
static const double kept_work = 1 - 1.0 / 32, much_more = 1.5;
enum {
    MISSED_SWAPS = 3 /* after which the main window is taken to have closed or gone idle */
};

/* One hitch must not make a side panel the main window, so its work can at most double. */
static void add_work(struct fips_window_record *window, uint64_t ns)
{
    window->work_ns += window->work_ns > 0 ? FIPS_MIN((double)ns, window->work_ns) : (double)ns;
}

FIPS_EACH_FRAME void fips_windows_add_work(struct fips_windows *windows, uint32_t key, uint64_t ns)
{
    for (size_t i = 0; i < FIPS_MAX_WINDOWS && windows->all[i].last_swap; i++)
        if (windows->all[i].key == key)
            add_work(&windows->all[i], ns);
}

FIPS_EACH_FRAME bool fips_windows_swap(struct fips_windows *windows, uint32_t key, uint64_t work_ns)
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
        own = window->key == key ? window : own;
    }
    /* A new window may be the old one's successor, and its first swap holds its loading. */
    if (!own) {
        *stalest = (struct fips_window_record){.key = key, .last_swap = windows->swaps, .gap = 1};
        return true;
    }
    uint64_t gap = windows->swaps - own->last_swap;
    bool main_has_stopped =
        main->last_swap < own->last_swap &&
        windows->swaps - main->last_swap > (main->gap > 1 ? MISSED_SWAPS * main->gap : 1);
    own->gap = FIPS_MAX(gap, own->gap - 1);
    own->last_swap = windows->swaps;
    add_work(own, work_ns);
    if (main_has_stopped || (own->work_ns > much_more * main->work_ns && main->work_ns > 0))
        windows->main = (unsigned)(own - windows->all);
    return own == &windows->all[windows->main];
}
