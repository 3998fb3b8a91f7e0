/* Decides which series of different captures are the same row. */
#include <stdlib.h>

#include "cli.h"
#include "diff/comparison.h"

enum {
    NO_ROW = -1
};

/* A row known so far, or a series of the capture in hand. */
struct candidate {
    const struct identity *identity;
    uint64_t key; /* 0 if this round does not apply to it */
    long row;     /* NO_ROW until it is matched */
    size_t index; /* of the row or the series */
};

struct candidates {
    struct candidate *all;
    size_t count;
};

static uint64_t by_op(const struct identity *identity)
{
    return identity->is_linked ? 0 : identity->key;
}

static uint64_t by_label_and_hash(const struct identity *identity)
{
    return *identity->label ? identity_key(identity->op, identity->hash, identity->label) : 0;
}

static uint64_t by_label(const struct identity *identity)
{
    return *identity->label ? identity_key(identity->op, 0, identity->label) : 0;
}

static uint64_t by_hash(const struct identity *identity)
{
    return identity->hash ? identity_key(identity->op, identity->hash, "") : 0;
}

static uint64_t by_code(const struct identity *identity)
{
    return identity->code ? identity_key(identity->op, identity->code, "") : 0;
}

static uint64_t by_label_and_code(const struct identity *identity)
{
    return *identity->label && identity->code
               ? identity_key(identity->op, identity->code, identity->label)
               : 0;
}

static const struct round {
    enum matched_by by;
    int loose_key;                                    /* of draws */
    uint64_t (*key)(const struct identity *identity); /* NULL for link order and draws */
} rounds[] = {{MATCHED_BY_LABEL, .key = by_label_and_hash},
              {MATCHED_BY_LABEL, .key = by_label_and_code},
              {MATCHED_BY_LABEL, .key = by_label},
              {MATCHED_BY_OP, .key = by_op},
              {MATCHED_BY_HASH, .key = by_hash},
              {MATCHED_BY_HASH, .key = by_code},
              {MATCHED_BY_LINK_ORDER, .key = NULL}};

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->identity->link_order != b->identity->link_order)
        return a->identity->link_order < b->identity->link_order ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* A program's place in the link order is the matched program before it, so that one added or
 * removed elsewhere shifts nothing. */
static void sort_for_round(struct candidates *candidates, const struct round *round)
{
    for (size_t i = 0; i < candidates->count; i++)
        candidates->all[i].key = 0;
    if (round->by == MATCHED_BY_LINK_ORDER)
        qsort(candidates->all, candidates->count, sizeof *candidates->all, compare_candidates);
    long anchor = NO_ROW;
    for (struct candidate *it = candidates->all; it < candidates->all + candidates->count; it++) {
        if (it->row != NO_ROW)
            anchor = it->identity->is_linked ? it->row : anchor;
        else if (it->identity->is_draw || round->by == MATCHED_BY_DRAW)
            it->key = round->by == MATCHED_BY_DRAW ? it->identity->loose_keys[round->loose_key] : 0;
        else if (round->key)
            it->key = round->key(it->identity);
        else if (it->identity->is_linked)
            it->key = identity_key(it->identity->op, (uint64_t)anchor, "");
    }
    qsort(candidates->all, candidates->count, sizeof *candidates->all, compare_candidates);
}

/* Moves *at to the first candidate with the key, and counts those that have it. */
static size_t count_with_key(const struct candidates *candidates, size_t *at, uint64_t key)
{
    while (*at < candidates->count && candidates->all[*at].key < key)
        ++*at;
    size_t length = 0;
    while (*at + length < candidates->count && candidates->all[*at + length].key == key)
        length++;
    return length;
}

static void match_round(struct comparison *comparison, struct candidates *known,
                        struct candidates *fresh, const struct round *round, enum side side)
{
    sort_for_round(known, round);
    sort_for_round(fresh, round);
    for (size_t known_at = 0, fresh_at = 0, fresh_count; fresh_at < fresh->count;
         fresh_at += fresh_count) {
        uint64_t key = fresh->all[fresh_at].key;
        size_t known_count = count_with_key(known, &known_at, key);
        fresh_count = count_with_key(fresh, &fresh_at, key);
        /* With more programs on one side, link order cannot tell edited from added. Nor is
         * there any order among draws that look alike. */
        if (!key || (!round->key && known_count != fresh_count) ||
            (round->by == MATCHED_BY_DRAW && fresh_count > 1))
            continue;
        for (size_t i = 0; i < FIPS_MIN(known_count, fresh_count); i++) {
            struct candidate *old = &known->all[known_at + i], *new = &fresh->all[fresh_at + i];
            if (round->by == MATCHED_BY_LINK_ORDER && *old->identity->label &&
                *new->identity->label)
                continue;
            old->row = new->row = (long)old->index;
            struct row *row = &comparison->rows[old->index];
            if (side == AFTER && !row->identity[AFTER])
                row->matched_by = round->by;
        }
    }
}

static struct candidates make_candidates(size_t count)
{
    struct candidates candidates = {must(calloc(count + 1, sizeof *candidates.all)), count};
    for (size_t i = 0; i < count; i++)
        candidates.all[i] = (struct candidate){.row = NO_ROW, .index = i};
    return candidates;
}

static void match_capture(struct comparison *comparison, size_t capture)
{
    const struct samples *samples = &comparison->captures[capture];
    enum side side = comparison_side(comparison, capture);
    struct candidates known = make_candidates(comparison->row_count);
    struct candidates fresh = make_candidates(samples->series_count);
    for (size_t i = 0; i < known.count; i++)
        known.all[i].identity = row_identity(&comparison->rows[i]);
    for (size_t i = 0; i < fresh.count; i++)
        fresh.all[i].identity = &samples->series[i].identity;
    for (size_t i = 0; i < FIPS_COUNT(rounds); i++)
        match_round(comparison, &known, &fresh, &rounds[i], side);
    for (int i = 0; comparison->by == FIPS_BY_DRAW && i < LOOSE_KEYS; i++)
        match_round(comparison, &known, &fresh, &(struct round){MATCHED_BY_DRAW, i}, side);

    for (const struct candidate *it = fresh.all; it < fresh.all + fresh.count; it++) {
        bool is_new = it->row == NO_ROW;
        struct row *row = &comparison->rows[is_new ? comparison->row_count++ : (size_t)it->row];
        if (is_new)
            row->series = must(calloc(comparison_capture_count(comparison), sizeof(void *)));
        row->series[capture] = &samples->series[it->index];
        row->identity[side] = it->identity;
    }
    free(known.all);
    free(fresh.all);
}

void comparison_match(struct comparison *comparison)
{
    size_t most_rows = 0;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        most_rows += comparison->captures[i].series_count;
    comparison->rows = must(calloc(most_rows + 1, sizeof *comparison->rows));
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        match_capture(comparison, i);
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->row_count; i++)
        free(comparison->rows[i].series);
    free(comparison->rows);
    free(comparison->functions);
}
