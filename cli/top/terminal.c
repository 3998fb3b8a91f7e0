#include "top/terminal.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "analysis/table.h"
#include "cli.h"
#include "runtime/terminal.h"

enum {
    EIGHTHS = 8,
    CHART_COLOUR = 1,
    WARNING_COLOUR
};

static SCREEN *screen;
static bool is_utf8, has_colour;
static FILE *real_stderr;
static char *complaints;
static size_t complaints_length;
static volatile sig_atomic_t is_interrupted;

static void on_interrupt(int number)
{
    is_interrupted = number;
}

bool terminal_open(void)
{
    signal(SIGINT, on_interrupt);
    setlocale(LC_CTYPE, "");
    is_utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    /* ncurses prefers these variables to the terminal's real size. */
    unsetenv("COLUMNS");
    unsetenv("LINES");
    screen = newterm(NULL, stdout, stdin);
    if (!screen || !tigetstr("cup")) {
        if (screen)
            endwin();
        const char *type = getenv("TERM");
        complain("cannot draw a full screen on this terminal (TERM is '%s')", type ? type : "");
        return false;
    }
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    set_escdelay(50);
    has_colour = fips_terminal_of(STDOUT_FILENO).has_colour && start_color() == OK &&
                 use_default_colors() == OK;
    if (has_colour) {
        init_pair(CHART_COLOUR, COLOR_CYAN, -1);
        init_pair(WARNING_COLOUR, COLOR_YELLOW, -1);
    }
    real_stderr = stderr;
    stderr = must(open_memstream(&complaints, &complaints_length));
    /* Restores the terminal when must() exits for lack of memory. */
    atexit(terminal_close);
    return true;
}

void terminal_close(void)
{
    if (!real_stderr)
        return;
    endwin();
    delscreen(screen);
    fclose(stderr);
    stderr = real_stderr;
    real_stderr = NULL;
    fputs(complaints, stderr);
    free(complaints);
}

const char *terminal_complaint(void)
{
    fflush(stderr);
    const char *newline =
        complaints_length ? memrchr(complaints, '\n', complaints_length - 1) : NULL;
    return newline ? newline + 1 : complaints;
}

int terminal_key(int timeout_ms)
{
    timeout(timeout_ms);
    int key = getch();
    /* Under nohup there is no SIGHUP, but a closed terminal polls as ready. */
    bool is_gone = key == ERR && poll(&(struct pollfd){.fd = STDIN_FILENO}, 1, 0) > 0;
    return is_gone || is_interrupted ? 'q' : key;
}

static void set_style(enum style style)
{
    static const attr_t attributes[] = {[STYLE_BOLD] = A_BOLD,
                                        [STYLE_DIM] = A_DIM,
                                        [STYLE_BANNER] = A_REVERSE,
                                        [STYLE_WARNING] = A_NORMAL};
    short colour = style == STYLE_CHART     ? CHART_COLOUR
                   : style == STYLE_WARNING ? WARNING_COLOUR
                                            : 0;
    attr_set(attributes[style], has_colour ? colour : 0, NULL);
}

/* Returns the column after it, which may be off the screen. */
static int put(int row, int column, wchar_t character)
{
    if (wcwidth(character) < 0)
        character = L'?';
    int width = wcwidth(character);
    if (width && column + width <= COLS)
        mvaddnwstr(row, column, &character, 1);
    return column + width;
}

/* Takes a character from valid UTF-8. */
static wchar_t next_character(const char **at)
{
    const char *start = (*at)++;
    while ((**at & 0xc0) == 0x80)
        ++*at;
    wchar_t character = L'?';
    if (is_utf8 || *at == start + 1)
        mbtowc(&character, start, (size_t)(*at - start));
    return character;
}

int terminal_print(int row, int column, enum style style, const char *format, ...)
{
    struct fips_text text = {0}, printable = {0};
    va_list arguments;
    va_start(arguments, format);
    fips_text_vformat(&text, format, arguments);
    va_end(arguments);
    fips_text_printable(&printable, fips_text_string(&text), SIZE_MAX);
    set_style(style);
    for (const char *at = fips_text_string(&printable); *at && column < COLS;)
        column = put(row, column, next_character(&at));
    fips_text_free(&text);
    fips_text_free(&printable);
    return column;
}

static int eighths_of(double share)
{
    return share > 0 ? (int)lround(fmin(share, 1) * EIGHTHS) : 0;
}

void terminal_column(int row, int column, double share)
{
    const wchar_t *levels = is_utf8 ? L" ▁▂▃▄▅▆▇█" : L" _..::|##";
    set_style(STYLE_CHART);
    put(row, column, levels[eighths_of(share)]);
}

void terminal_bar(int row, int column, int width, double share)
{
    const wchar_t *levels = is_utf8 ? L" ▏▎▍▌▋▊▉█" : L" ...#####";
    set_style(STYLE_CHART);
    for (int i = 0; i < width; i++)
        put(row, column + i, levels[eighths_of(share * width - i)]);
}
