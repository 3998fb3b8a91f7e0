#include "gl/driver/hw_counters/choice.h"

#include <string.h>

#include "analysis/derived.h"
#include "gl/driver/hw_counters/backend.h"

enum {
    SUGGESTIONS = 3
};

struct wish {
    char set[FIPS_MAX_HW_COUNTER_NAME], name[FIPS_MAX_HW_COUNTER_NAME];
};

struct chooser {
    struct fips_choice *choice;
    const struct fips_hw_counter_list *list;
    const char *names;
    bool overflowed;
};

/* Takes the next name from the list. */
static bool next_wish(const char **names, struct wish *wish)
{
    while (**names) {
        const char *start = *names, *end = start + strcspn(start, ",");
        const char *dot = memchr(start, '.', (size_t)(end - start)), *name = dot ? dot + 1 : start;
        *names = *end ? end + 1 : end;
        fips_hw_counter_spell(wish->set, start, (size_t)(name - start));
        fips_hw_counter_spell(wish->name, name, (size_t)(end - name));
        if (*wish->set || *wish->name)
            return true;
    }
    return false;
}

static bool answers(const struct fips_hw_counter *counter, const struct wish *wish)
{
    return strcmp(counter->name, wish->name) == 0 &&
           (!*wish->set || strcmp(counter->set, wish->set) == 0);
}

/* How many of the names the counter's set could serve. Fewer sets mean fewer turns. */
static size_t usefulness(const struct chooser *chooser, const struct fips_hw_counter *counter)
{
    const struct fips_hw_counter *counters = chooser->list->counters,
                                 *end = counters + chooser->list->count;
    const struct fips_hw_counter *other = counter;
    while (other > counters && strcmp(other[-1].set, counter->set) == 0)
        other--;
    size_t served = 0;
    for (; other < end && strcmp(other->set, counter->set) == 0; other++) {
        struct wish wish;
        for (const char *names = chooser->names; next_wish(&names, &wish);)
            served += answers(other, &wish);
    }
    return served;
}

static const struct fips_hw_counter *find(const struct chooser *chooser, const struct wish *wish)
{
    const struct fips_hw_counter *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < chooser->list->count; i++) {
        const struct fips_hw_counter *counter = &chooser->list->counters[i];
        if (!answers(counter, wish))
            continue;
        if (!counter->backend || !counter->backend->is_vendors)
            return counter;
        size_t served = usefulness(chooser, counter);
        if (!best || served > most) {
            best = counter;
            most = served;
        }
    }
    return best;
}

static void take_measured(struct chooser *chooser, const struct fips_hw_counter *counter,
                          bool with_set)
{
    struct fips_choice *choice = chooser->choice;
    for (size_t i = 0; i < choice->count; i++)
        if (choice->chosen[i].counter == counter)
            return;
    if (choice->count < FIPS_MAX_HW_COUNTERS)
        choice->chosen[choice->count++] = (struct fips_chosen){counter, with_set};
    else
        chooser->overflowed = true;
}

static void take(struct chooser *chooser, const struct fips_hw_counter *counter, bool with_set)
{
    if (counter->backend) {
        take_measured(chooser, counter, with_set);
        return;
    }
    const struct fips_derived *derived = fips_derived_figures;
    while (strcmp(derived->name, counter->name) != 0)
        derived++;
    for (size_t i = 0; i < FIPS_COUNT(derived->inputs) && derived->inputs[i]; i++) {
        struct wish input = {.set = "pipeline"};
        fips_hw_counter_spell(input.name, derived->inputs[i], strlen(derived->inputs[i]));
        take_measured(chooser, find(chooser, &input), false);
    }
}

static bool take_set(struct chooser *chooser, const struct wish *wish)
{
    const char *set = !*wish->set ? wish->name : *wish->name ? "" : wish->set;
    bool found = false;
    for (size_t i = 0; i < chooser->list->count; i++) {
        if (strcmp(chooser->list->counters[i].set, set) == 0) {
            take(chooser, &chooser->list->counters[i], true);
            found = true;
        }
    }
    return found;
}

/* Letters to add, drop or change to find `typed` somewhere in `name`, and then the length. */
static size_t distance(const char *typed, const char *name)
{
    size_t length = strlen(name), costs[FIPS_MAX_HW_COUNTER_NAME] = {0}, least = SIZE_MAX;
    for (size_t i = 0; typed[i]; i++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (typed[i] != name[j - 1]);
            diagonal = costs[j];
            costs[j] = FIPS_MIN(changed, FIPS_MIN(costs[j], costs[j - 1]) + 1);
        }
    }
    for (size_t j = 0; j <= length; j++)
        least = FIPS_MIN(least, costs[j]);
    return least * FIPS_MAX_HW_COUNTER_NAME + length;
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

static void suggest(const struct fips_hw_counter_list *list, const struct wish *wish,
                    struct fips_text *out)
{
    const char *shown[SUGGESTIONS];
    for (size_t count = 0; count < SUGGESTIONS; count++) {
        size_t least = SIZE_MAX;
        for (size_t i = 0; i < 2 * list->count; i++) {
            const char *name = i % 2 ? list->counters[i / 2].set : list->counters[i / 2].name;
            size_t apart = distance(*wish->name ? wish->name : wish->set, name);
            if (apart < least && !is_among(name, shown, count)) {
                least = apart;
                shown[count] = name;
            }
        }
        if (least == SIZE_MAX)
            break;
        fips_text_format(out, "%s%s", count ? ", " : "; nearest: ", shown[count]);
    }
    fips_text_add(out, list->count ? "\n" : "; this context offers none\n");
}

void fips_choose(struct fips_choice *choice, const struct fips_hw_counter_list *list,
                 const char *names, struct fips_text *complaints)
{
    struct chooser chooser = {choice, list, names, false};
    choice->count = 0;
    for (struct wish wish; next_wish(&names, &wish);) {
        const struct fips_hw_counter *counter = find(&chooser, &wish);
        if (counter) {
            take(&chooser, counter, *wish.set);
        } else if (!take_set(&chooser, &wish)) {
            fips_text_format(complaints, "no counter '%s%s%s'", wish.set, *wish.set ? "." : "",
                             wish.name);
            suggest(list, &wish, complaints);
        }
    }
    if (chooser.overflowed)
        fips_text_format(complaints, "more than the limit of %d counters\n", FIPS_MAX_HW_COUNTERS);
}
