/*
 * Divides one context's draws into bundles: consecutive draws that are timed as one span.
 *
 * Timing a small draw alone costs more than the draw, and overstates it. So small draws share a
 * span, and its time. When a bundle takes far longer than expected, its draws are all expected to
 * be expensive. That puts them in shorter bundles, until the expensive one is timed alone.
 */
#pragma once

#include "recorder/plan.h"

/* One draw, or consecutive calls that cannot be told apart. */
struct fips_bundle_member {
    uint64_t identity; /* of the copy (copies.h) */
    uint16_t calls, row, shader;
    uint16_t object; /* its node in the tree (tree.h), or 0 */
};

struct fips_bundles {
    struct fips_bundle_tables *tables;
    uint32_t end; /* of the ring of timed members */
    uint64_t random;
    double bundle_ns, expensive_ns, span_ns; /* from the latest plan */

    /* The open bundle. */
    uint64_t identity; /* of its latest draw */
    uint32_t row;      /* likewise */
    double call_ns;    /* expected of that draw */
    double room_ns;
    bool is_mixed;
    /* It begins with a suspect draw, and should be timed at once. It is then no random sample of
     * its rows, so the owner clears this if chance has it timed anyway. */
    bool is_probe;
};

/* False when out of memory. */
bool fips_bundles_init(struct fips_bundles *bundles);
void fips_bundles_free(struct fips_bundles *bundles);

enum fips_bundle_rule {
    FIPS_BUNDLE_MAY_JOIN,
    FIPS_BUNDLE_IS_TIMED,  /* the same; but a draw of unknown cost is better off alone */
    FIPS_BUNDLE_MAY_REPEAT /* only a repeat of the last draw may join */
};

/* Each draw, timed or not, either joins the open bundle or begins the next. Joining changes nothing
 * if it returns false, as it always does for an outlier. */
bool fips_bundles_join(struct fips_bundles *bundles, const struct fips_bundle_member *draw,
                       enum fips_bundle_rule rule);
void fips_bundles_begin(struct fips_bundles *bundles, const struct fips_plan *plan,
                        const struct fips_bundle_member *draw, bool is_timed);

/* Adds a timed draw to the bundle with that ticket, which must be the latest, or to a new one if it
 * is 0. Returns the ticket. */
uint32_t fips_bundles_add(struct fips_bundles *bundles, uint32_t ticket,
                          const struct fips_bundle_member *draw);

typedef void (*fips_bundle_share_taker)(void *data, uint32_t row, uint32_t calls, uint64_t ns);

/* Learns from a bundle's time. Returns true if it all belongs to `row`. Else it passes each row's
 * share to `take`, or none if the shares are unknown. */
bool fips_bundles_settle(struct fips_bundles *bundles, uint32_t ticket, uint32_t row, uint64_t ns,
                         fips_bundle_share_taker take, void *data);

/* That draw will probably come next. Only fetches its cost into the cache. */
void fips_bundles_expect(const struct fips_bundles *bundles, uint64_t identity);

/* Whether the draw is a notable part of its frame: when it was last timed alone, or together with
 * the identical draws that came before it in this frame. */
bool fips_bundles_is_expensive(const struct fips_bundles *bundles,
                               const struct fips_bundle_member *draw, uint32_t earlier_copies);

/* Whether that copy keeps costing far more than the cheap copies of its object. */
bool fips_bundles_is_outlier(const struct fips_bundles *bundles, uint64_t identity);
