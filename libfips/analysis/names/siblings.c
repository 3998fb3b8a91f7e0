#include "analysis/names/siblings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WORDS = 16384,
    MAX_CLUES = 1024,
    MOST_SHOWN = 3,
    ROOM = 31, /* what a table of 80 columns leaves beside "program 12" */
    SET_WORDS = FIPS_COMPARED_SHADERS / 64
};

/* A bit for each compared shader. */
struct set {
    uint64_t bits[SET_WORDS];
};

struct fips_word {
    struct set holders;
    const struct fips_word *macro; /* "LIGHTS" for "LIGHTS=4"; may be NULL */
    char text[];
};

static uint8_t fact(enum fips_clue_kind kind)
{
    return (uint8_t)(1U << (kind - FIPS_CLUE_MORE_MACROS));
}

static uint32_t find_word(const struct fips_siblings *siblings, const char *text, size_t length)
{
    return (uint32_t)fips_map_get(&siblings->word_ids, fips_hash(FIPS_HASH_START, text, length));
}

/* 0 past the cap. */
static uint32_t intern(struct fips_siblings *siblings, const char *text, size_t length)
{
    uint32_t id = find_word(siblings, text, length);
    if (!siblings->words)
        siblings->words = calloc(MAX_WORDS, sizeof(void *)); /* where a leak checker can see it */
    if (id || !siblings->words || siblings->word_count + 1 == MAX_WORDS)
        return id;
    struct fips_word *word = calloc(1, sizeof *word + length + 1);
    id = siblings->word_count + 1;
    if (!word || !fips_map_put(&siblings->word_ids, fips_hash(FIPS_HASH_START, text, length), id)) {
        free(word);
        return 0;
    }
    memcpy(word->text, text, length);
    word->macro = siblings->words[find_word(siblings, text, strcspn(word->text, "="))];
    siblings->words[siblings->word_count = id] = word;
    return id;
}

void fips_sibling_add(struct fips_siblings *siblings, uint32_t hash, const char *clues)
{
    size_t most = 0;
    for (const char *at = clues; *at; at++)
        most += *at == '\n' && most < MAX_CLUES;
    struct fips_sibling *sibling =
        fips_map_object(&siblings->by_hash, hash, sizeof *sibling + most * sizeof *sibling->clues);
    if (!sibling || sibling->hash)
        return;
    sibling->hash = hash;
    for (const char *end; (end = strchr(clues, '\n')); clues = end + 1) {
        uint32_t word = 0;
        if (*clues >= FIPS_CLUE_MORE_MACROS)
            sibling->facts |= fact((enum fips_clue_kind) * clues);
        else if (sibling->clue_count < most &&
                 (word = intern(siblings, clues + 1, (size_t)(end - clues) - 1)))
            sibling->clues[sibling->clue_count++] = (struct fips_clue){word, *clues};
        else
            sibling->facts |= fact(FIPS_CLUE_MORE_MACROS) | fact(FIPS_CLUE_MORE_CODE);
    }
}

static void add_member(struct set *set, uint32_t index)
{
    set->bits[index / 64] |= UINT64_C(1) << index % 64;
}

static bool has_member(const struct set *set, uint32_t index)
{
    return index < FIPS_COMPARED_SHADERS && set->bits[index / 64] >> index % 64 & 1;
}

static unsigned count_common(const struct set *a, const struct set *b)
{
    unsigned count = 0;
    for (size_t i = 0; i < SET_WORDS; i++)
        if (a->bits[i] & b->bits[i])
            count += (unsigned)__builtin_popcountll(a->bits[i] & b->bits[i]);
    return count;
}

static unsigned count_of(const struct set *set)
{
    return count_common(set, set);
}

bool fips_sibling_join(struct fips_siblings *siblings, struct fips_sibling *sibling)
{
    if (sibling->number)
        return false;
    uint32_t index = siblings->joined++;
    sibling->number = siblings->joined;
    if (index >= FIPS_COMPARED_SHADERS)
        return true;
    siblings->compared[index] = sibling;
    for (size_t i = 0; i < sibling->clue_count; i++)
        add_member(&siblings->words[sibling->clues[i].word]->holders, index);
    return true;
}

/* NULL if none is known. */
static const char *role_of(const struct fips_sibling *sibling)
{
    unsigned roles = sibling->ruled_out ? ~(unsigned)sibling->ruled_out : 0, facts = sibling->facts;
    bool fills = facts & fact(FIPS_CLUE_READS_IMAGE) && !(facts & fact(FIPS_CLUE_MOVES)) &&
                 (facts & fact(FIPS_CLUE_COPIES_VERTICES)
                      ? roles & FIPS_ROLE_COVERING_QUAD
                      : facts & fact(FIPS_CLUE_MAKES_VERTICES) && roles & FIPS_ROLE_ONE_QUAD);
    if (facts & fact(FIPS_CLUE_COMPUTES))
        return "compute";
    if (roles & FIPS_ROLE_DEPTH_ONLY)
        return "depth only";
    return fills ? "full-screen" : roles & FIPS_ROLE_BLENDED ? "blended" : NULL;
}

/* A description in the making. Rivals are the shaders that it would fit as well. */
struct draft {
    const struct fips_siblings *siblings;
    const struct fips_sibling *sibling;
    struct set others, rivals;
    const struct fips_clue *shown[MOST_SHOWN];
    size_t shown_count;
    size_t held_length; /* of the text, without the missing words at its end */
    struct fips_text *text;
};

/* A clue of a later tier is shown only where none of an earlier one helps. */
enum tier {
    AUTHORS_CHOICE,
    CODE,
    LANGUAGE,
    LEFTOVERS,
    NEVER
};

static enum tier tier_of(const struct fips_word *word, enum fips_clue_kind kind)
{
    switch (kind) {
    case FIPS_CLUE_SWITCH:
    case FIPS_CLUE_SAMPLER:
    case FIPS_CLUE_UNIFORM:
    case FIPS_CLUE_MEMBER:
        return AUTHORS_CHOICE;
    case FIPS_CLUE_FUNCTION:
        return CODE;
    case FIPS_CLUE_FEATURE:
        return LANGUAGE;
    case FIPS_CLUE_CONSTANT:
        /* With another value in another shader it is a setting, and not just a constant. */
        return word->macro && count_of(&word->macro->holders) > count_of(&word->holders) &&
                       count_of(&word->holders)
                   ? CODE
                   : LEFTOVERS;
    default:
        return NEVER;
    }
}

static bool is_shown(const struct draft *draft, const struct fips_clue *clue)
{
    for (size_t i = 0; i < draft->shown_count; i++)
        if (draft->shown[i]->word == clue->word)
            return true;
    return false;
}

/* The clue that leaves the fewest of `among`, if that is under `limit`; else NULL. Of equals, the
 * first kind in `preference` wins, and then the first in the source. */
static const struct fips_clue *rarest(const struct draft *draft, const struct set *among,
                                      unsigned limit, enum tier last_tier, size_t most_bytes)
{
    static const char preference[] = {
        FIPS_CLUE_SWITCH,   FIPS_CLUE_SAMPLER,  FIPS_CLUE_UNIFORM, FIPS_CLUE_MEMBER,
        FIPS_CLUE_CONSTANT, FIPS_CLUE_FUNCTION, FIPS_CLUE_FEATURE, 0};
    const struct fips_clue *clues = draft->sibling->clues, *best = NULL;
    uint64_t best_rank = UINT64_MAX;
    for (const struct fips_clue *clue = clues; clue < clues + draft->sibling->clue_count; clue++) {
        const struct fips_word *word = draft->siblings->words[clue->word];
        enum tier tier = tier_of(word, clue->kind);
        unsigned left = tier <= last_tier ? count_common(among, &word->holders) : limit;
        if (left >= limit || is_shown(draft, clue) || strlen(word->text) > most_bytes)
            continue;
        uint64_t rank = (uint64_t)tier << 48 | (uint64_t)left << 32 |
                        count_common(&draft->others, &word->holders) << 8 |
                        (uint64_t)(strchr(preference, clue->kind) - preference);
        if (rank < best_rank) {
            best = clue;
            best_rank = rank;
        }
    }
    return best;
}

static void keep_rivals(struct draft *draft, const struct fips_word *word, bool that_hold_it)
{
    for (size_t i = 0; i < SET_WORDS; i++)
        draft->rivals.bits[i] &= that_hold_it ? word->holders.bits[i] : ~word->holders.bits[i];
}

static void show(struct draft *draft, const struct fips_clue *clue, bool is_held)
{
    const struct fips_word *word = draft->siblings->words[clue->word];
    fips_text_format(draft->text, "%s%s%s", draft->text->length ? " " : "", is_held ? "" : "!",
                     word->text);
    keep_rivals(draft, word, is_held);
    if (is_held)
        draft->held_length = draft->text->length;
    draft->shown[draft->shown_count++] = clue;
}

static void show_title(struct draft *draft, const char *name)
{
    const struct fips_clue *clues = draft->sibling->clues;
    fips_text_add(draft->text, name);
    draft->held_length = draft->text->length;
    for (const struct fips_clue *clue = clues; clue < clues + draft->sibling->clue_count; clue++) {
        const struct fips_word *word = draft->siblings->words[clue->word];
        if (*name && clue->kind == FIPS_CLUE_NAME)
            keep_rivals(draft, word, true);
        /* A comment that many share belongs to an engine's preamble. */
        if (!draft->text->length && clue->kind == FIPS_CLUE_COMMENT &&
            3 * count_common(&draft->others, &word->holders) <= count_of(&draft->others))
            show(draft, clue, true);
    }
}

/* The switch, or else uniform, that most rivals have and this shader lacks, from among the first
 * rival's. */
static const struct fips_clue *missing(const struct draft *draft, bool is_switch)
{
    uint32_t first = 0, own = draft->sibling->number - 1;
    while (!has_member(&draft->rivals, first))
        first++;
    if (own >= FIPS_COMPARED_SHADERS ||
        draft->sibling->facts & fact(is_switch ? FIPS_CLUE_MORE_MACROS : FIPS_CLUE_MORE_CODE))
        return NULL;
    const struct fips_sibling *rival = draft->siblings->compared[first];
    const struct fips_clue *best = NULL;
    unsigned most = 0;
    for (const struct fips_clue *it = rival->clues; it < rival->clues + rival->clue_count; it++) {
        const struct fips_word *word = draft->siblings->words[it->word];
        unsigned count = count_common(&draft->rivals, &word->holders);
        bool fits = is_switch ? it->kind == FIPS_CLUE_SWITCH
                              : it->kind == FIPS_CLUE_SAMPLER || it->kind == FIPS_CLUE_UNIFORM;
        if (fits && !word->macro && !has_member(&word->holders, own) && count > most) {
            best = it;
            most = count;
        }
    }
    return best;
}

/* Adds the word that does most to tell the shader from its rivals. False if there is none. */
static bool tell_from_rivals(struct draft *draft)
{
    unsigned rivals = count_of(&draft->rivals);
    if (!rivals || draft->shown_count == MOST_SHOWN)
        return false;
    for (enum tier tier = AUTHORS_CHOICE; tier < NEVER; tier++) {
        const struct fips_clue *held = rarest(draft, &draft->rivals, rivals, tier, SIZE_MAX);
        const struct fips_clue *clue =
            held || tier > CODE ? held : missing(draft, tier == AUTHORS_CHOICE);
        if (clue) {
            show(draft, clue, held);
            return true;
        }
    }
    return false;
}

static bool is_same_role(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

void fips_sibling_describe(const struct fips_siblings *siblings, const struct fips_sibling *sibling,
                           const char *name, struct fips_text *text)
{
    struct draft draft = {.siblings = siblings, .sibling = sibling, .text = text};
    struct set same_role = {0};
    const char *role = role_of(sibling);
    for (uint32_t i = 0; i < FIPS_MIN(siblings->joined, FIPS_COMPARED_SHADERS); i++) {
        if (i + 1 == sibling->number)
            continue;
        add_member(&draft.others, i);
        if (is_same_role(role, role_of(siblings->compared[i])))
            add_member(&same_role, i);
    }
    draft.rivals = draft.others;
    unsigned others = count_of(&draft.others);
    show_title(&draft, name);
    bool has_title = text->length;
    /* The first word is for recognising the shader, so it is the rarest of all, whatever the role.
     * Where all is common, one that they share says more than none. */
    const struct fips_clue *clue = NULL;
    if (!has_title &&
        ((clue = rarest(&draft, &draft.others, others, LANGUAGE, SIZE_MAX)) ||
         (clue = rarest(&draft, &draft.others, others + 1, AUTHORS_CHOICE, SIZE_MAX))))
        show(&draft, clue, true);
    for (size_t i = 0; i < SET_WORDS; i++)
        draft.rivals.bits[i] &= same_role.bits[i];
    while (tell_from_rivals(&draft))
        continue;
    /* One word is seldom enough to recognise it by. */
    size_t used = text->length + 1 + (role ? strlen(role) + 2 : 0);
    if (clue && draft.shown_count == 1 && used < ROOM &&
        (clue = rarest(&draft, &draft.others, others / 2 + 1,
                       tier_of(siblings->words[clue->word], clue->kind), ROOM - used)))
        show(&draft, clue, true);
    bool is_ambiguous = count_of(&draft.rivals) || sibling->number > FIPS_COMPARED_SHADERS;
    /* Beside the hash, what it lacks adds nothing. */
    if (is_ambiguous && text->length > draft.held_length)
        text->bytes[text->length = draft.held_length] = '\0';
    if (text->length ? is_ambiguous : role != NULL)
        fips_text_format(text, "%s%08" PRIx32, text->length ? " " : "", sibling->hash);
    if (role)
        fips_text_format(text, ", %s", role);
}

void fips_siblings_free(struct fips_siblings *siblings)
{
    for (uint32_t id = 1; id <= siblings->word_count; id++)
        free(siblings->words[id]);
    free(siblings->words);
    fips_map_clear(&siblings->word_ids, NULL);
    fips_map_clear(&siblings->by_hash, free);
}
