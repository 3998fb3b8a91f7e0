#include "gl/state/draws/runs.h"

#include "base/util.h"
#include "records/catalog.h"

enum {
    MEMBERS = 1 << 19, /* in flight: five frames of 100,000 draws */
    PRICES = 1 << 14,
    ALONE_PERIOD = 8 /* one run in this many has a single draw, to correct its share of others */
};

_Static_assert(FIPS_MAX_ROWS <= 1 << 16 && FIPS_MAX_NAMES <= 1 << 16, "a member holds their ids");

/* Runs are cut at up to 1.5 times the planned time, so one of twice that has a surprise in it. */
static const double dear_run_factor = 3;
/* A draw that was dear once is watched for some twenty more timings: it may be dear now and then.
 */
static const float peak_decay = 0.85F;
static const float least_ns = 1, outlier_factor = 8;
/* A time under this share of a run is mostly that of timing it: on llvmpipe, a draw of 3 us reads
 * as 30 us alone. Such draws are taken to cost alike. */
static const double small_share = 1.0 / 6;

/* Per call. With more draws than places, the dearer keep theirs. */
struct price {
    uint32_t check;
    float ns, peak_ns;
    uint8_t dear_streak; /* times alone, up to 2 */
    bool is_suspect;     /* its latest run was dear */
};

struct fips_draw_run_tables {
    struct fips_run_member members[MEMBERS];
    struct {
        uint16_t length;
        bool is_probe;
    } heads[MEMBERS]; /* of the run that begins at that member */
    struct price prices[PRICES];
    float usual_ns[FIPS_MAX_NAMES]; /* by shader, of small and new draws; 0 if unknown */
};

bool fips_draw_runs_init(struct fips_draw_runs *runs)
{
    *runs = (struct fips_draw_runs){.tables = fips_pages_create(sizeof *runs->tables)};
    return runs->tables;
}

void fips_draw_runs_free(struct fips_draw_runs *runs)
{
    fips_pages_destroy(runs->tables, sizeof *runs->tables);
}

static uint32_t check_of(uint64_t identity)
{
    return (uint32_t)(identity >> 32) | 1;
}

/* A draw has two places, so that two dear ones seldom have to share. */
static struct price *place_of(const struct fips_draw_runs *runs, uint64_t identity)
{
    struct price *one = &runs->tables->prices[identity % PRICES],
                 *other = &runs->tables->prices[identity % PRICES ^ 1];
    uint32_t check = check_of(identity);
    return one->check == check || (other->check != check && one->peak_ns <= other->peak_ns) ? one
                                                                                            : other;
}

void fips_draw_runs_expect(const struct fips_draw_runs *runs, uint64_t identity)
{
    __builtin_prefetch(&runs->tables->prices[identity % PRICES]);
}

static const struct price *price_of(const struct fips_draw_runs *runs, uint64_t identity)
{
    const struct price *price = place_of(runs, identity);
    return price->check == check_of(identity) ? price : NULL;
}

static double feared_ns(const struct fips_draw_runs *runs, const struct fips_run_member *draw,
                        bool is_timed)
{
    const struct price *price = price_of(runs, draw->identity);
    double ns = price ? price->peak_ns : runs->tables->usual_ns[draw->shader];
    return ns <= 0 && is_timed ? 2 * runs->run_ns : ns;
}

static void follow(struct fips_draw_runs *runs, const struct fips_run_member *draw, double call_ns)
{
    runs->identity = draw->identity;
    runs->row = draw->row;
    runs->call_ns = call_ns;
    runs->room_ns -= call_ns;
}

bool fips_draw_runs_join(struct fips_draw_runs *runs, const struct fips_run_member *draw,
                         enum fips_run_rule rule)
{
    if (draw->identity == runs->identity && draw->row == runs->row && !runs->is_mixed) {
        runs->room_ns -= runs->call_ns;
        return true;
    }
    double call_ns = feared_ns(runs, draw, rule == FIPS_RUN_IS_TIMED);
    if (call_ns > runs->room_ns || rule == FIPS_RUN_MAY_REPEAT)
        return false;
    follow(runs, draw, call_ns);
    return runs->is_mixed = true;
}

void fips_draw_runs_begin(struct fips_draw_runs *runs, const struct fips_plan *plan,
                          const struct fips_run_member *draw, bool is_timed)
{
    /* Runs of random lengths give a draw other neighbours each time. */
    uint64_t bits = fips_random(&runs->random);
    runs->run_ns = plan->run_ns;
    runs->dear_ns = plan->dear_ns;
    runs->room_ns = bits % ALONE_PERIOD ? plan->run_ns * (0.5 + (double)(bits >> 32) / 0x1p32) : 0;
    runs->is_mixed = false;
    const struct price *price = price_of(runs, draw->identity);
    runs->is_probe = price && price->is_suspect;
    follow(runs, draw, feared_ns(runs, draw, is_timed));
}

static struct fips_run_member *member_at(const struct fips_draw_runs *runs, uint32_t position)
{
    return &runs->tables->members[position % MEMBERS];
}

uint32_t fips_draw_runs_add(struct fips_draw_runs *runs, uint32_t ticket,
                            const struct fips_run_member *draw)
{
    struct fips_run_member *last = member_at(runs, runs->end - 1);
    if (ticket && last->identity == draw->identity && last->row == draw->row) {
        last->calls++;
        return ticket;
    }
    if (!ticket)
        ticket = runs->end += !runs->end;
    *member_at(runs, runs->end++) = *draw;
    uint32_t length = runs->tables->heads[ticket % MEMBERS].length = (uint16_t)(runs->end - ticket);
    runs->tables->heads[ticket % MEMBERS].is_probe = runs->is_probe;
    if (length >= PRICES / 2) /* or a dear run could not be remembered */
        runs->room_ns = -1;
    return ticket;
}

static bool is_small(const struct fips_draw_runs *runs, const struct fips_run_member *member,
                     const struct price *price)
{
    return price && (double)price->ns * member->calls < small_share * runs->run_ns;
}

static double expected_ns(const struct fips_draw_runs *runs, const struct fips_run_member *member)
{
    const struct price *price = price_of(runs, member->identity);
    double ns = runs->tables->usual_ns[member->shader];
    if (is_small(runs, member, price))
        ns = FIPS_MIN(ns, small_share * runs->run_ns);
    else if (price)
        ns = price->ns;
    return FIPS_MAX(ns, least_ns);
}

static void learn(struct fips_draw_runs *runs, const struct fips_run_member *member, float ns,
                  bool is_alone, bool is_suspect)
{
    struct price *price = place_of(runs, member->identity);
    ns = FIPS_MAX(ns, least_ns);
    price->peak_ns *= peak_decay;
    if (price->check != check_of(member->identity) && price->peak_ns > ns)
        return;
    if (price->check != check_of(member->identity))
        *price = (struct price){.check = check_of(member->identity)};
    price->ns = ns;
    price->peak_ns = FIPS_MAX(price->peak_ns, ns);
    price->is_suspect = is_suspect;
    if (is_alone)
        price->dear_streak =
            (double)ns * member->calls >= runs->dear_ns ? 1 + (price->dear_streak > 0) : 0;
}

bool fips_draw_runs_settle(struct fips_draw_runs *runs, uint32_t ticket, uint32_t row, uint64_t ns,
                           fips_run_share_taker take, void *data)
{
    if (runs->end - ticket > MEMBERS)
        return false;
    uint32_t end = ticket + runs->tables->heads[ticket % MEMBERS].length;
    double all_ns = 0, all_calls = 0;
    bool is_alone = end == ticket + 1, is_of_row = true;
    for (uint32_t at = ticket; at != end; at++) {
        const struct fips_run_member *member = member_at(runs, at);
        all_ns += expected_ns(runs, member) * member->calls;
        all_calls += member->calls;
        is_of_row &= member->row == row;
    }
    /* Any member of a dear run may be the cause, whatever it used to cost. */
    bool is_dear = !is_alone && (double)ns > dear_run_factor * runs->run_ns;
    bool is_sample = !is_dear && !runs->tables->heads[ticket % MEMBERS].is_probe;
    float *mean_ns = &runs->tables->usual_ns[member_at(runs, ticket)->shader];
    double left_ns = (double)ns, usual_ns = 0, usual_calls = 0;
    for (uint32_t at = ticket; at != end; at++) {
        const struct fips_run_member *member = member_at(runs, at);
        double call_ns =
            (double)ns * (is_dear ? 1 / all_calls : expected_ns(runs, member) / all_ns);
        /* Learning may have evicted a later member's price, so the sum is held to the whole. */
        double share_ns = FIPS_MIN(call_ns * member->calls, left_ns);
        left_ns -= share_ns;
        const struct price *price = price_of(runs, member->identity);
        bool is_fair = !is_dear && (!is_alone || call_ns < *mean_ns);
        if (!price || (is_small(runs, member, price) && is_fair)) {
            usual_ns += share_ns;
            usual_calls += member->calls;
        }
        learn(runs, member, (float)call_ns, is_alone, is_dear);
        if (is_sample && !is_of_row)
            take(data, member->row, member->calls, (uint64_t)(share_ns + 0.5));
    }
    if (usual_calls > 0)
        *mean_ns += (FIPS_MAX((float)(usual_ns / usual_calls), least_ns) - *mean_ns) /
                    (*mean_ns > 0 ? 2.0F : 1.0F);
    return is_of_row && is_sample;
}

bool fips_draw_runs_is_dear(const struct fips_draw_runs *runs, uint64_t identity)
{
    const struct price *price = price_of(runs, identity);
    return price && price->dear_streak;
}

bool fips_draw_runs_stands_out(const struct fips_draw_runs *runs, uint64_t identity,
                               uint32_t shader)
{
    const struct price *price = price_of(runs, identity);
    return price && price->dear_streak > 1 &&
           price->ns > outlier_factor * runs->tables->usual_ns[shader];
}
