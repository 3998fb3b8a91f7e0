/* fips top [CAPTURE] */
#include <curses.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "command.h"
#include "top/feed.h"
#include "top/screen.h"
#include "top/terminal.h"

enum {
    /* Often enough that a program at thousands of frames a second never finds its socket full. */
    READ_MS = 20
};
static const uint64_t redraw_ns = 250 * FIPS_MS;

struct top {
    const char *path;
    uint32_t pid;
    struct feed feed;
    struct screen screen;
    const struct process *shown;
    bool is_chosen; /* by the user */
};

struct request {
    uint64_t pid;
    int by;
};

static const struct fips_setting options[] = {
    {PID_OPTION(pid, "the program or its launcher, if there are several")},
    {BY_OPTION(by, fips_by_words)},
    {0},
};

static void take_snapshot(struct top *top)
{
    if (!top->is_chosen)
        top->shown = feed_busiest(&top->feed);
    snapshot_destroy(top->screen.snapshot);
    top->screen.snapshot = top->shown ? feed_snapshot(&top->feed, top->shown) : NULL;
    top->screen.has_other_processes = feed_next(&top->feed, top->shown) != top->shown;
}

/* Few runs tell draws apart, and only a capture has samples. */
static enum fips_by next_key(const struct screen *screen)
{
    const struct fips_catalog *catalog = screen->snapshot ? screen->snapshot->catalog : NULL;
    int by = (int)screen->by + 1;
    by += by == FIPS_BY_DRAW && !(catalog && fips_catalog_has_key(catalog, FIPS_BY_DRAW));
    by += by == FIPS_BY_FUNCTION && !(catalog && catalog->samples);
    return fips_by_words[by] ? by : FIPS_BY_OP;
}

static void obey(struct top *top, int key)
{
    struct screen *screen = &top->screen;
    switch (key) {
    case 's':
        screen->sort = rows_next_sort(screen->sort);
        screen->scroll = 0;
        break;
    case 'g':
        screen->by = next_key(screen);
        screen->scroll = 0;
        break;
    case 'p':
    case ' ':
        screen->is_paused = !screen->is_paused;
        break;
    case 'w':
        screen->shows_whole = !screen->shows_whole;
        break;
    case 'n':
        if (!screen->has_other_processes)
            break;
        top->shown = feed_next(&top->feed, top->shown);
        top->is_chosen = true;
        take_snapshot(top);
        break;
    case 'j':
    case KEY_DOWN:
    case KEY_NPAGE:
        screen->scroll += key == KEY_NPAGE ? LINES / 2 : 1;
        break;
    case 'k':
    case KEY_UP:
    case KEY_PPAGE:
        screen->scroll -= key == KEY_PPAGE ? LINES / 2 : 1;
        break;
    case 'L' & 0x1f:
        clearok(curscr, true);
        break;
    default:
        break;
    }
}

/* False after a complaint. */
static bool begin(struct top *top)
{
    top->screen.symbols = symbols_create();
    top->shown = NULL;
    top->is_chosen = top->screen.has_other_processes = false;
    return feed_open(&top->feed, top->path, top->pid);
}

static void end(struct top *top)
{
    snapshot_destroy(top->screen.snapshot);
    top->screen.snapshot = NULL;
    symbols_destroy(top->screen.symbols);
    feed_close(&top->feed);
}

static bool read_on(struct top *top)
{
    if (!feed_is_replaced(&top->feed))
        return feed_advance(&top->feed);
    /* The paused snapshot refers to the old capture's names. */
    if (top->screen.is_paused)
        return true;
    end(top);
    return begin(top);
}

static bool watch(struct top *top)
{
    uint64_t due_ns = 0;
    for (int key = ERR; key != 'q' && key != 'Q';
         key = terminal_key(top->feed.is_behind && !top->screen.is_paused ? 0 : READ_MS)) {
        if (!read_on(top))
            return false;
        obey(top, key);
        if (key == ERR && fips_now_ns() < due_ns)
            continue;
        if (!top->screen.is_paused)
            take_snapshot(top);
        top->screen.condition = feed_condition(&top->feed);
        screen_draw(&top->screen);
        due_ns = fips_now_ns() + redraw_ns;
    }
    return true;
}

/* Standard input may be the capture. */
static bool find_keyboard(void)
{
    bool found = isatty(STDIN_FILENO) || freopen("/dev/tty", "r", stdin);
    if (!found)
        complain("top needs a terminal for its keys");
    return found;
}

static int run(int argc, char **argv)
{
    struct request request = {0};
    int first = command_parse(&top_command, argc, argv, &request);
    if (argc - first > 1)
        refuse("top takes one capture at most; see 'fips top --help'");
    if (request.by == FIPS_BY_FUNCTION && !argv[first])
        refuse(
            "only a capture has samples: run with -o FILE, and then 'fips top FILE --by function'");
    if ((!is_dash(argv[first]) && !isatty(STDIN_FILENO)) || !isatty(STDOUT_FILENO))
        refuse("top needs a terminal; in a script, use 'fips report' or 'fips ctl status'");
    struct top top = {.path = argv[first], .pid = (uint32_t)request.pid, .screen.by = request.by};
    bool succeeded =
        begin(&top) && read_on(&top) && find_keyboard() && terminal_open() && watch(&top);
    terminal_close();
    end(&top);
    return succeeded ? EXIT_SUCCESS : EXIT_ERROR;
}

const struct command top_command = {
    .name = "top",
    .arguments = "[CAPTURE] [OPTIONS]",
    .summary = "watch a run, full screen",
    .usage = "Usage: fips top [CAPTURE] [OPTIONS]\n\n"
             "Shows the last second or two of a program that runs under fips with --control,\n"
             "or of a capture as it grows.\n",
    .epilogue =
        "Keys: s sorts, g regroups, p pauses the display, w shows the whole run, n goes to\n"
        "a capture's next process, j and k or the arrows scroll, and q quits.\n",
    .options = options,
    .operands = ONE_FILE,
    .run = run,
};
