#include "analysis/shader_lookup.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "analysis/draws.h"
#include "analysis/graph_words.h"
#include "analysis/keys.h"
#include "analysis/subjects.h"
#include "analysis/trials.h"
#include "runtime/trial_list.h"

enum {
    LEAST_PART = 3,   /* letters; a shorter word has to match a whole one */
    LEAST_DIGITS = 6, /* fewer are a number, and no part of a hash */
    MOST_NEAREST = 3,
    MOST_AMBIGUOUS = 6,
    COMPARED_BYTES = 64
};

static const char separators[] = " \t(),:\"", dots[] = "...";

struct word {
    const char *at;
    size_t length;
    bool is_cut; /* it borders on the dots of a shortened name */
};

/* Has no length at the end. */
static struct word next_word(const char **text)
{
    struct word word = {0};
    for (;;) {
        bool is_dots = strncmp(*text, dots, strlen(dots)) == 0;
        if (!is_dots && !(**text && strchr(separators, **text)))
            break;
        word.is_cut = is_dots;
        *text += is_dots ? strlen(dots) : 1;
    }
    word.at = *text;
    while (**text && !strchr(separators, **text) && strncmp(*text, dots, strlen(dots)) != 0)
        ++*text;
    word.length = (size_t)(*text - word.at);
    word.is_cut |= **text == '.';
    return word;
}

static bool are_alike(struct word a, struct word b)
{
    return a.length && a.length == b.length && strncasecmp(a.at, b.at, a.length) == 0;
}

static bool has_word(const char *text, struct word word)
{
    for (struct word it; (it = next_word(&text)).length;)
        if (are_alike(it, word))
            return true;
    return false;
}

static bool has_part(const char *text, struct word word)
{
    for (; *text; text++)
        if (strncasecmp(text, word.at, word.length) == 0)
            return true;
    return false;
}

/* As reports print them. Titles are apart, or "shad" would be a part of every "Shader program". */
struct names {
    struct fips_text titles, words;
};

static void add_words(struct names *names, const char *words)
{
    fips_text_printable(&names->words, words, SIZE_MAX);
    fips_text_add(&names->words, " ");
}

static void name_shader(struct names *names, const struct fips_catalog *catalog, uint32_t id)
{
    const struct fips_name *name = &catalog->names[id];
    fips_text_clear(&names->titles);
    fips_text_clear(&names->words);
    fips_row_title(catalog, &(struct fips_row){.shader = id}, &names->titles);
    fips_text_add(&names->titles, name->kind || name->number ? " " : " fixed function ");
    add_words(names, fips_shader_words(catalog, name));
    add_words(names, fips_catalog_string(catalog, name->label));
    fips_text_format(&names->words, "%08" PRIx32 " ", name->hash);
}

static void name_use(struct names *names, const struct fips_catalog *catalog,
                     const struct fips_row *row)
{
    const struct fips_name *pass = &catalog->names[row->pass],
                           *draw = &catalog->names[row->keys[FIPS_BY_DRAW]];
    name_shader(names, catalog, row->shader);
    add_words(names, fips_catalog_string(catalog, pass->label));
    add_words(names, fips_catalog_string(catalog, draw->label));
    if (row->pass)
        fips_pass_title(catalog, row->pass, &names->titles);
    fips_text_format(&names->titles, " %s ", fips_catalog_string(catalog, pass->detail));
    if (draw->kind == FIPS_NAME_DRAW)
        fips_draw_title(catalog, draw, &names->titles);
}

/* "program 7" must not match a shader that draws to framebuffer 7, so a number has to follow the
 * same word as in a title. */
static bool has_number(const struct names *names, struct word before, struct word number)
{
    const char *text = fips_text_string(&names->titles);
    for (struct word it, last = {0}; (it = next_word(&text)).length; last = it)
        if (are_alike(it, number) &&
            (!has_word("program framebuffer", before) || are_alike(last, before)))
            return true;
    return false;
}

/* FIPS_MATCH_SOME_WORDS, FIPS_MATCH_PART or none. */
static enum fips_match match_words(const struct names *names, const char *wanted)
{
    const char *titles = fips_text_string(&names->titles), *words = fips_text_string(&names->words);
    enum fips_match match = FIPS_MATCH_NONE;
    for (struct word word, last = {0}; (word = next_word(&wanted)).length; last = word) {
        bool is_number = strspn(word.at, "0123456789") >= word.length;
        if (has_word(words, word) ||
            (is_number
                 ? (last.length || word.length >= LEAST_DIGITS) && has_number(names, last, word)
                 : has_word(titles, word)) ||
            (word.is_cut && (has_part(words, word) || has_part(titles, word))))
            match = match ? match : FIPS_MATCH_SOME_WORDS;
        else if (word.length >= (is_number ? LEAST_DIGITS : LEAST_PART) && has_part(words, word))
            match = FIPS_MATCH_PART;
        else
            return FIPS_MATCH_NONE;
    }
    return match;
}

static bool is_exact(const struct fips_catalog *catalog, uint32_t id, const char *wanted)
{
    const struct fips_name *name = &catalog->names[id];
    char hash[16], number[16];
    struct fips_text title = {0};
    snprintf(hash, sizeof hash, "%08" PRIx32, name->hash);
    snprintf(number, sizeof number, "%" PRIu32, name->number);
    fips_row_title(catalog, &(struct fips_row){.shader = id}, &title);
    bool is_so = (name->label && strcmp(wanted, fips_catalog_string(catalog, name->label)) == 0) ||
                 (name->description && strcmp(wanted, fips_shader_words(catalog, name)) == 0) ||
                 strcmp(wanted, hash) == 0 || strcmp(wanted, number) == 0 ||
                 strcmp(wanted, fips_text_string(&title)) == 0;
    fips_text_free(&title);
    return is_so;
}

/* A description changes as other shaders appear, but a hash in it stays true. */
static enum fips_match match_shader(struct names *names, const struct fips_catalog *catalog,
                                    uint32_t id, const char *wanted)
{
    const struct fips_name *name = &catalog->names[id];
    char hash[16];
    snprintf(hash, sizeof hash, "%08" PRIx32, name->hash);
    if (is_exact(catalog, id, wanted) || has_word(wanted, (struct word){hash, strlen(hash)}))
        return FIPS_MATCH_EXACT;
    name_shader(names, catalog, id);
    enum fips_match match = match_words(names, wanted);
    const char *words = fips_shader_words(catalog, name),
               *end = words + fips_shader_brief_length(catalog, name);
    bool has_all = match == FIPS_MATCH_SOME_WORDS && *words;
    for (struct word word; has_all && (word = next_word(&words)).length && word.at < end;)
        has_all = has_word(wanted, word);
    return has_all ? FIPS_MATCH_ALL_WORDS : match;
}

static uint64_t identity_of(const struct fips_catalog *catalog, uint32_t id)
{
    return fips_subject_identity(catalog, (struct fips_subject){FIPS_BY_OP, id});
}

static void consider(struct fips_lookup *lookup, uint64_t *identity,
                     const struct fips_catalog *catalog, uint32_t id, enum fips_match match)
{
    if (!match || match < lookup->match)
        return;
    if (match > lookup->match) {
        fips_map_clear(&lookup->ids, NULL);
        *lookup = (struct fips_lookup){match};
        *identity = identity_of(catalog, id);
    }
    lookup->is_ambiguous |= match != FIPS_MATCH_EXACT && identity_of(catalog, id) != *identity;
    fips_map_put(&lookup->ids, id, 1);
}

static bool is_shader(const struct fips_catalog *catalog, uint32_t id)
{
    return id && catalog->names[id].kind < FIPS_NAME_MERGED;
}

struct fips_lookup fips_shader_look_up(const struct fips_catalog *catalog, const char *wanted)
{
    struct fips_lookup lookup = {0};
    struct names names = {0};
    uint64_t identity = 0;
    for (uint32_t id = 1; id <= catalog->last_name; id++)
        if (is_shader(catalog, id))
            consider(&lookup, &identity, catalog, id, match_shader(&names, catalog, id, wanted));
    for (uint32_t id = 1; id <= catalog->last_row && lookup.match <= FIPS_MATCH_USE; id++) {
        const struct fips_row *row = &catalog->rows[id];
        if (row->base || !is_shader(catalog, row->shader))
            continue;
        name_use(&names, catalog, row);
        enum fips_match match = match_words(&names, wanted);
        if (match)
            consider(&lookup, &identity, catalog, row->shader,
                     match == FIPS_MATCH_PART ? FIPS_MATCH_PART_OF_USE : FIPS_MATCH_USE);
    }
    fips_text_free(&names.titles);
    fips_text_free(&names.words);
    return lookup;
}

/* The fewest edits that make `wanted` a part of `name`. */
static size_t distance_to_part(const char *wanted, const char *name)
{
    size_t length = FIPS_MIN(strlen(wanted), COMPARED_BYTES), edits[COMPARED_BYTES + 1],
           least = length;
    for (size_t i = 0; i <= length; i++)
        edits[i] = i;
    for (; *name; name++) {
        for (size_t i = 1, diagonal = 0; i <= length; i++) {
            size_t replaced = diagonal + (strncasecmp(name, wanted + i - 1, 1) != 0);
            diagonal = edits[i];
            edits[i] = FIPS_MIN(replaced, 1 + FIPS_MIN(edits[i], edits[i - 1]));
        }
        least = FIPS_MIN(least, edits[length]);
    }
    return least;
}

/* The nearest that is not yet listed, or 0. Of equals, the one with the shortest name. */
static uint32_t find_nearest(const struct fips_catalog *catalog, const char *wanted,
                             const struct fips_lookup *lookup, const struct fips_map *listed)
{
    uint32_t nearest = 0;
    size_t least = SIZE_MAX;
    for (uint32_t id = 1; id <= catalog->last_name; id++) {
        if (!is_shader(catalog, id) || fips_map_get(listed, identity_of(catalog, id)) ||
            (lookup->match && !fips_map_get(&lookup->ids, id)))
            continue;
        const char *words = fips_shader_words(catalog, &catalog->names[id]);
        size_t rank = distance_to_part(wanted, words) << 16 | (uint16_t)(strlen(words) - 1);
        if (rank < least) {
            nearest = id;
            least = rank;
        }
    }
    return nearest;
}

void fips_lookup_explain(const struct fips_catalog *catalog, const char *wanted,
                         const struct fips_lookup *lookup, struct fips_text *text)
{
    fips_text_format(text, lookup->match ? "'%s' fits several shaders" : "no shader is named '%s'",
                     wanted);
    struct fips_map listed = {0};
    const char *joint = lookup->match ? ": " : "; nearest: ";
    size_t most = lookup->match ? MOST_AMBIGUOUS : MOST_NEAREST;
    for (uint32_t id; (id = find_nearest(catalog, wanted, lookup, &listed)); joint = ", ") {
        if (listed.count == most || !fips_map_put(&listed, identity_of(catalog, id), 1)) {
            fips_text_add(text, lookup->match ? " and others" : "");
            break;
        }
        fips_text_format(text, "%s'", joint);
        fips_subject_name(catalog, (struct fips_subject){FIPS_BY_OP, id}, text);
        fips_text_add(text, "'");
    }
    fips_map_clear(&listed, NULL);
}

static bool has_trial(const struct fips_catalog *catalog, const struct fips_lookup *lookup)
{
    for (const struct fips_trial *trial = NULL; (trial = fips_trial_next(catalog, trial));)
        if (fips_map_get(&lookup->ids, trial->head.subject.name))
            return true;
    return lookup->match && catalog->results.last_trial > FIPS_MAX_TRIALS;
}

/* It speaks of the process that has the best match, or else the most names. */
static void describe_miss(const struct fips_catalog *const *catalogs, size_t count,
                          const char *wanted, struct fips_text *text)
{
    uint64_t best = 0;
    for (size_t i = 0; i < count && best < UINT64_MAX; i++) {
        struct fips_lookup lookup = fips_shader_look_up(catalogs[i], wanted);
        uint64_t rank = has_trial(catalogs[i], &lookup)
                            ? UINT64_MAX
                            : ((uint64_t)lookup.match << 32) + catalogs[i]->last_name + 1;
        if (rank > best) {
            best = rank;
            fips_text_clear(text);
            if (rank < UINT64_MAX && fips_lookup_succeeded(&lookup))
                fips_text_format(text, "'%s' was not drawn for long enough to be tried", wanted);
            else if (rank < UINT64_MAX)
                fips_lookup_explain(catalogs[i], wanted, &lookup, text);
        }
        fips_map_clear(&lookup.ids, NULL);
    }
}

void fips_lookup_warn_of_trials(const struct fips_catalog *const *catalogs, size_t count,
                                const char *trials, struct fips_text *out)
{
    struct fips_text request = {0}, miss = {0};
    while (fips_trial_list_take(&trials, &request)) {
        char *separator = request.length ? fips_trial_separator(request.bytes) : NULL;
        if (!separator)
            continue;
        *separator = '\0';
        fips_text_clear(&miss);
        describe_miss(catalogs, count, request.bytes, &miss);
        if (!miss.length)
            continue;
        fips_text_add(out, "fips: warning: --try: ");
        fips_text_printable(out, miss.bytes, SIZE_MAX);
        fips_text_add(out, "\n");
    }
    fips_text_free(&request);
    fips_text_free(&miss);
}
