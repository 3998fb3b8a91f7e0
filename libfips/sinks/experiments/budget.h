/* Keeps experiments to their share of the wall time. */
#pragma once

#include <stdint.h>

/* Shares of the wall time: all that fips may cost, and what experiments get however much of that
 * the rest takes. */
struct fips_budget_shares {
    double all, least;
};

/* Valid when zeroed. */
struct fips_budget {
    double debt_ns;     /* what steps have cost beyond their credit */
    double credit_ns;   /* what may be spent now */
    uint64_t until_ns;  /* the time that has been credited */
    uint64_t spent_ns;  /* by experiments */
    uint64_t others_ns; /* by the rest of fips, until then */
};

void fips_budget_spend(struct fips_budget *budget, uint64_t ns);

/* The time from which `ns` can be spent, at the earliest. `cost_ns` is all that fips has cost.
 * Credit is not saved up beyond that, so experiments never come in a burst. A debt of up to
 * `overdraft_ns` is left for later. */
uint64_t fips_budget_when(struct fips_budget *budget, struct fips_budget_shares shares, double ns,
                          double overdraft_ns, uint64_t now_ns, uint64_t cost_ns);
