#include "records/experiments.h"

#include "base/util.h"

#define X(id, word, reason) word,
const char *const fips_refusal_words[] = {"", FIPS_REFUSALS(X) NULL};
#undef X
#define X(id, word, reason) (reason),
const char *const fips_refusal_reasons[] = {"", FIPS_REFUSALS(X)};
#undef X

#define HEAD(name) {#name, offsetof(struct fips_result_head, name)},
#define HEAD_FIELDS HEAD(number) HEAD(frame) HEAD(rounds) HEAD(draws) HEAD(repeats)
#define VARIANT(id, word) {#word "_ns", offsetof(struct fips_why, ns[FIPS_VARIANT_##id])},
#define FACT(name) {#name, offsetof(struct fips_why, facts.name)},
#define WHY(name) {#name, offsetof(struct fips_why, name)},
#define TRIAL(name) {#name, offsetof(struct fips_trial, name)},
#define CODE(name) {"code_" #name, offsetof(struct fips_why, code.name)},
#define VERTEX_CODE(name) {"vertex_" #name, offsetof(struct fips_why, vertex_code.name)},
#define BEFORE(name) {#name "_before", offsetof(struct fips_trial, code_before.name)},
#define AFTER(name) {#name "_after", offsetof(struct fips_trial, code_after.name)},
#define WHY_FIELDS                                                                                 \
    HEAD_FIELDS FIPS_VARIANTS(VARIANT) FIPS_FACTS(FACT) WHY(has_branches) WHY(is_binary)           \
        WHY(count_draws) WHY(count_repeats) FIPS_CODE_FACTS(CODE) FIPS_CODE_FACTS(VERTEX_CODE)
#define TRIAL_FIELDS                                                                               \
    HEAD_FIELDS TRIAL(before_ns) TRIAL(after_ns) TRIAL(margin_ns) TRIAL(compared_pixels)           \
        TRIAL(differing_pixels) TRIAL(max_difference) TRIAL(max_is_integer) TRIAL(compare_draws)   \
            TRIAL(compare_repeats) TRIAL(is_unedited) TRIAL(has_other_edits) TRIAL(is_compute)     \
                FIPS_CODE_FACTS(BEFORE) FIPS_CODE_FACTS(AFTER)

const struct fips_result_field fips_why_fields[] = {WHY_FIELDS{0}};
const struct fips_result_field fips_trial_fields[] = {TRIAL_FIELDS{0}};

void fips_results_put_why(struct fips_results *results, const struct fips_why *why)
{
    results->whys[why->head.number % FIPS_MAX_WHYS] = *why;
    results->last_why = FIPS_MAX(results->last_why, why->head.number);
}

void fips_results_put_trial(struct fips_results *results, const struct fips_trial *trial)
{
    results->trials[trial->head.number % FIPS_MAX_TRIALS] = *trial;
    results->last_trial = FIPS_MAX(results->last_trial, trial->head.number);
}
