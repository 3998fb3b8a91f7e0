#include "gl/state/draws/bundles.h"

#include "base/util.h"
#include "gl/state/draws/tree.h"
#include "records/catalog.h"

enum {
    MEMBERS = 1 << 19, /* in flight: five frames of 100,000 draws */
    COSTS = 1 << 14,
    ALONE_PERIOD = 8, /* one bundle in this many has a single draw, to correct its share */
    /* So many timings make a copy an outlier, or end that. A busy machine can disturb two. */
    OUTLIER_TIMINGS = 3
};

_Static_assert(FIPS_MAX_ROWS <= 1 << 16 && FIPS_MAX_NAMES <= 1 << 16 &&
                   FIPS_MAX_DRAW_NODES <= 1 << 16,
               "a member holds their ids");

/* Bundles are cut at up to 1.5 times the planned time, so one of twice that has a surprise in it.
 */
static const double surprise_factor = 3;
/* A draw that was expensive once is watched for some twenty more timings, in case that recurs. */
static const float peak_decay = 0.85F;
static const float least_ns = 1;
/* A time under this share of a bundle is mostly that of timing it: on llvmpipe, a draw of 3 us
 * reads as 30 us alone. Such draws are taken to cost the same. */
static const double small_share = 1.0 / 6;
/* An outlier takes this many times what a cheap copy would if timed alone, and this many times the
 * least that deserves a row. It remains one down to half of that, so that noise does not move it
 * between two rows. */
static const double outlier_factor = 5;

/* Per call. With more draws than places, the more expensive keep theirs. */
struct cost {
    uint32_t check;
    float ns, peak_ns;
    uint8_t outlier_score; /* up with each timing as an outlier, and down with each other one */
    bool is_outlier;
    bool is_expensive; /* when it was last timed alone */
    bool is_suspect;   /* it should be timed again at once */
};

struct fips_bundle_tables {
    struct fips_bundle_member members[MEMBERS];
    struct {
        uint16_t length;
        bool is_probe;
    } heads[MEMBERS]; /* of the bundle that begins at that member */
    struct cost costs[COSTS];
    float usual_ns[FIPS_MAX_NAMES];      /* by shader, of small and new draws; 0 if unknown */
    float cheap_ns[FIPS_MAX_DRAW_NODES]; /* by object, of its cheap copies; 0 if unknown */
};

bool fips_bundles_init(struct fips_bundles *bundles)
{
    *bundles = (struct fips_bundles){.tables = fips_pages_create(sizeof *bundles->tables)};
    return bundles->tables;
}

void fips_bundles_free(struct fips_bundles *bundles)
{
    fips_pages_destroy(bundles->tables, sizeof *bundles->tables);
}

static uint32_t check_of(uint64_t identity)
{
    return (uint32_t)(identity >> 32) | 1;
}

/* A draw has two places, so that two expensive ones seldom have to share. */
static struct cost *place_of(const struct fips_bundles *bundles, uint64_t identity)
{
    struct cost *one = &bundles->tables->costs[identity % COSTS],
                *other = &bundles->tables->costs[identity % COSTS ^ 1];
    uint32_t check = check_of(identity);
    return one->check == check || (other->check != check && one->peak_ns <= other->peak_ns) ? one
                                                                                            : other;
}

void fips_bundles_expect(const struct fips_bundles *bundles, uint64_t identity)
{
    __builtin_prefetch(&bundles->tables->costs[identity % COSTS]);
}

static const struct cost *cost_of(const struct fips_bundles *bundles, uint64_t identity)
{
    const struct cost *cost = place_of(bundles, identity);
    return cost->check == check_of(identity) ? cost : NULL;
}

/* The room that a draw takes in a bundle. Twice the planned time keeps it alone. */
static double room_needed_ns(const struct fips_bundles *bundles,
                             const struct fips_bundle_member *draw, bool is_timed)
{
    const struct cost *cost = cost_of(bundles, draw->identity);
    double ns = cost ? cost->peak_ns : bundles->tables->usual_ns[draw->shader];
    return (cost ? cost->outlier_score : ns <= 0 && is_timed) ? 2 * bundles->bundle_ns : ns;
}

static void follow(struct fips_bundles *bundles, const struct fips_bundle_member *draw,
                   double call_ns)
{
    bundles->identity = draw->identity;
    bundles->row = draw->row;
    bundles->call_ns = call_ns;
    bundles->room_ns -= call_ns;
}

bool fips_bundles_join(struct fips_bundles *bundles, const struct fips_bundle_member *draw,
                       enum fips_bundle_rule rule)
{
    if (draw->identity == bundles->identity && draw->row == bundles->row && !bundles->is_mixed) {
        bundles->room_ns -= bundles->call_ns;
        return true;
    }
    double call_ns = room_needed_ns(bundles, draw, rule == FIPS_BUNDLE_IS_TIMED);
    if (call_ns > bundles->room_ns || rule == FIPS_BUNDLE_MAY_REPEAT)
        return false;
    follow(bundles, draw, call_ns);
    return bundles->is_mixed = true;
}

void fips_bundles_begin(struct fips_bundles *bundles, const struct fips_plan *plan,
                        const struct fips_bundle_member *draw, bool is_timed)
{
    /* Bundles of random lengths give a draw other neighbours each time. */
    uint64_t bits = fips_random(&bundles->random);
    bundles->bundle_ns = plan->bundle_ns;
    bundles->expensive_ns = plan->expensive_ns;
    bundles->span_ns = plan->span_ns;
    bundles->room_ns =
        bits % ALONE_PERIOD ? bundles->bundle_ns * (0.5 + (double)(bits >> 32) / 0x1p32) : 0;
    bundles->is_mixed = false;
    const struct cost *cost = cost_of(bundles, draw->identity);
    bundles->is_probe = cost && cost->is_suspect;
    follow(bundles, draw, room_needed_ns(bundles, draw, is_timed));
}

static struct fips_bundle_member *member_at(const struct fips_bundles *bundles, uint32_t position)
{
    return &bundles->tables->members[position % MEMBERS];
}

uint32_t fips_bundles_add(struct fips_bundles *bundles, uint32_t ticket,
                          const struct fips_bundle_member *draw)
{
    struct fips_bundle_member *last = member_at(bundles, bundles->end - 1);
    if (ticket && last->identity == draw->identity && last->row == draw->row &&
        last->calls < UINT16_MAX) {
        last->calls++;
        return ticket;
    }
    if (!ticket)
        ticket = bundles->end += !bundles->end;
    *member_at(bundles, bundles->end++) = *draw;
    uint32_t length = bundles->tables->heads[ticket % MEMBERS].length =
        (uint16_t)(bundles->end - ticket);
    bundles->tables->heads[ticket % MEMBERS].is_probe = bundles->is_probe;
    if (length >= COSTS / 2) /* or the costs of its members could not be remembered */
        bundles->room_ns = -1;
    return ticket;
}

static bool is_small(const struct fips_bundles *bundles, const struct fips_bundle_member *member,
                     const struct cost *cost)
{
    return cost && (double)cost->ns * member->calls < small_share * bundles->bundle_ns;
}

static double expected_ns(const struct fips_bundles *bundles,
                          const struct fips_bundle_member *member)
{
    const struct cost *cost = cost_of(bundles, member->identity);
    double ns = bundles->tables->usual_ns[member->shader];
    if (is_small(bundles, member, cost))
        ns = FIPS_MIN(ns, small_share * bundles->bundle_ns);
    else if (cost)
        ns = cost->ns;
    return FIPS_MAX(ns, least_ns);
}

/* Falls fast and rises slowly, so that it stays near the cheap copies even where half are not. */
static void follow_cheap_copies(float *cheap_ns, float ns)
{
    if (*cheap_ns <= 0)
        *cheap_ns = ns;
    *cheap_ns = ns < *cheap_ns ? (*cheap_ns + ns) / 2 : FIPS_MIN(ns, *cheap_ns * (1 + 1.0F / 16));
}

/* After a timing alone. A copy is probed until the question is settled either way. */
static void judge_copy(const struct fips_bundles *bundles, struct cost *cost, double cheap_ns)
{
    double limit_ns = outlier_factor * FIPS_MAX(cheap_ns + bundles->span_ns, bundles->expensive_ns);
    if (cheap_ns > 0 && cost->ns > (cost->is_outlier ? limit_ns / 2 : limit_ns))
        cost->outlier_score += cost->outlier_score < OUTLIER_TIMINGS;
    else
        cost->outlier_score -= cost->outlier_score > 0;
    cost->is_suspect = cost->outlier_score % OUTLIER_TIMINGS;
    if (!cost->is_suspect)
        cost->is_outlier = cost->outlier_score;
}

static void learn(struct fips_bundles *bundles, const struct fips_bundle_member *member, float ns,
                  bool is_alone, bool is_suspect)
{
    struct cost *cost = place_of(bundles, member->identity);
    float *cheap_ns = &bundles->tables->cheap_ns[member->object];
    ns = FIPS_MAX(ns, least_ns);
    if (member->object && !is_suspect)
        follow_cheap_copies(cheap_ns, ns);
    cost->peak_ns *= peak_decay;
    if (cost->check != check_of(member->identity) && cost->peak_ns > ns)
        return;
    if (cost->check != check_of(member->identity))
        *cost = (struct cost){.check = check_of(member->identity)};
    cost->ns = ns;
    cost->peak_ns = FIPS_MAX(cost->peak_ns, ns);
    cost->is_suspect = is_suspect;
    if (is_alone) {
        cost->is_expensive = (double)ns * member->calls >= bundles->expensive_ns;
        judge_copy(bundles, cost, *cheap_ns);
    }
}

bool fips_bundles_settle(struct fips_bundles *bundles, uint32_t ticket, uint32_t row, uint64_t ns,
                         fips_bundle_share_taker take, void *data)
{
    if (bundles->end - ticket > MEMBERS)
        return false;
    const struct fips_bundle_member *first = member_at(bundles, ticket);
    uint32_t end = ticket + bundles->tables->heads[ticket % MEMBERS].length;
    double all_ns = 0, all_calls = 0;
    bool is_alone = end == ticket + 1, is_of_row = true, is_of_object = first->object;
    for (uint32_t at = ticket; at != end; at++) {
        const struct fips_bundle_member *member = member_at(bundles, at);
        all_ns += expected_ns(bundles, member) * member->calls;
        all_calls += member->calls;
        is_of_row &= member->row == row;
        is_of_object &= member->object == first->object;
    }
    /* Any member may be the cause of a surprise, whatever it used to cost. So the time is charged
     * to none, unless they are all copies in one row. */
    bool is_surprise = !is_alone && (double)ns > surprise_factor * bundles->bundle_ns;
    bool is_sample = (!is_surprise || (is_of_row && is_of_object)) &&
                     !bundles->tables->heads[ticket % MEMBERS].is_probe;
    float *mean_ns = &bundles->tables->usual_ns[first->shader];
    double left_ns = (double)ns, usual_ns = 0, usual_calls = 0;
    for (uint32_t at = ticket; at != end; at++) {
        const struct fips_bundle_member *member = member_at(bundles, at);
        double call_ns =
            (double)ns * (is_surprise ? 1 / all_calls : expected_ns(bundles, member) / all_ns);
        /* Learning may have evicted a later member's cost, so the sum is limited to the whole. */
        double share_ns = FIPS_MIN(call_ns * member->calls, left_ns);
        left_ns -= share_ns;
        const struct cost *cost = cost_of(bundles, member->identity);
        bool is_fair = !is_surprise && (!is_alone || call_ns < *mean_ns);
        if (!cost || (is_small(bundles, member, cost) && is_fair)) {
            usual_ns += share_ns;
            usual_calls += member->calls;
        }
        learn(bundles, member, (float)call_ns, is_alone, is_surprise);
        if (is_sample && !is_of_row)
            take(data, member->row, member->calls, (uint64_t)(share_ns + 0.5));
    }
    if (usual_calls > 0)
        *mean_ns += (FIPS_MAX((float)(usual_ns / usual_calls), least_ns) - *mean_ns) /
                    (*mean_ns > 0 ? 2.0F : 1.0F);
    /* With none left in flight, the ring starts over, so that few of its pages become resident. */
    if (end == bundles->end)
        bundles->end = 0;
    return is_of_row && is_sample;
}

bool fips_bundles_is_expensive(const struct fips_bundles *bundles,
                               const struct fips_bundle_member *draw, uint32_t earlier_copies)
{
    const struct cost *cost = cost_of(bundles, draw->identity);
    return (cost && cost->is_expensive) ||
           (double)bundles->tables->cheap_ns[draw->object] * earlier_copies > bundles->expensive_ns;
}

bool fips_bundles_is_outlier(const struct fips_bundles *bundles, uint64_t identity)
{
    const struct cost *cost = cost_of(bundles, identity);
    return cost && cost->is_outlier;
}
