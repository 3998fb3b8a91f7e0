/*
 * Cuts one context's draws into runs, each of which is timed as one span.
 *
 * Timing a small draw alone costs more than the draw, and makes it look dearer than it is. So
 * small draws share a span, and its time. A run that turns out dear is charged to none of them;
 * its draws are then expected to be dear, which puts them in shorter runs, until the dear one
 * stands alone.
 */
#pragma once

#include "recorder/plan.h"

/* Consecutive calls of one identity (tree.h). */
struct fips_run_member {
    uint64_t identity;
    uint32_t calls;
    uint16_t row, shader;
};

struct fips_draw_runs {
    struct fips_draw_run_tables *tables;
    uint32_t end; /* of the ring of timed members */
    uint64_t random;
    double run_ns, dear_ns; /* from the latest plan */

    /* The open run. */
    uint64_t identity; /* of its latest draw */
    uint32_t row;      /* likewise */
    double call_ns;    /* expected of that draw */
    double room_ns;
    bool is_mixed;
    /* It begins with a draw of a dear run, and should be timed at once. Such a run is no sample of
     * its rows, so the owner clears this if chance has it timed anyway. */
    bool is_probe;
};

/* False when out of memory. */
bool fips_draw_runs_init(struct fips_draw_runs *runs);
void fips_draw_runs_free(struct fips_draw_runs *runs);

enum fips_run_rule {
    FIPS_RUN_MAY_JOIN,
    FIPS_RUN_IS_TIMED,  /* the same; but a draw that might cost anything is better off alone */
    FIPS_RUN_MAY_REPEAT /* only a repeat of the last draw may join */
};

/* Each draw, timed or not, either joins the open run or begins the next. The first changes nothing
 * if it returns false. */
bool fips_draw_runs_join(struct fips_draw_runs *runs, const struct fips_run_member *draw,
                         enum fips_run_rule rule);
void fips_draw_runs_begin(struct fips_draw_runs *runs, const struct fips_plan *plan,
                          const struct fips_run_member *draw, bool is_timed);

/* Adds a timed draw to the run with that ticket, which must be the latest, or to a new one if it
 * is 0. Returns the ticket. */
uint32_t fips_draw_runs_add(struct fips_draw_runs *runs, uint32_t ticket,
                            const struct fips_run_member *draw);

typedef void (*fips_run_share_taker)(void *data, uint32_t row, uint32_t calls, uint64_t ns);

/* Learns from a run's time. Returns true if it all belongs to `row`. Else it passes each row's
 * share to `take`, or none if they cannot be told. */
bool fips_draw_runs_settle(struct fips_draw_runs *runs, uint32_t ticket, uint32_t row, uint64_t ns,
                           fips_run_share_taker take, void *data);

/* That draw will probably come next. Only fetches its price into the cache. */
void fips_draw_runs_expect(const struct fips_draw_runs *runs, uint64_t identity);

/* Whether that draw has been timed alone, and was a notable part of its frame. */
bool fips_draw_runs_is_dear(const struct fips_draw_runs *runs, uint64_t identity);

/* Whether it is also far dearer than the shader's usual draw. */
bool fips_draw_runs_stands_out(const struct fips_draw_runs *runs, uint64_t identity,
                               uint32_t shader);
