#include "sinks/experiments/budget.h"

#include "base/util.h"

void fips_budget_spend(struct fips_budget *budget, uint64_t ns)
{
    budget->debt_ns += FIPS_MAX((double)ns - budget->credit_ns, 0);
    budget->credit_ns = FIPS_MAX(budget->credit_ns - (double)ns, 0);
    budget->spent_ns += ns;
}

uint64_t fips_budget_when(struct fips_budget *budget, struct fips_budget_shares shares, double ns,
                          double overdraft_ns, uint64_t now_ns, uint64_t cost_ns)
{
    /* The frames' costs come later than the experiments' own. */
    uint64_t others_ns = FIPS_MAX(budget->others_ns, fips_minus_or_zero(cost_ns, budget->spent_ns));
    double passed_ns = budget->until_ns ? (double)(now_ns - budget->until_ns) : 0;
    double earned_ns = FIPS_MAX(shares.all * passed_ns - (double)(others_ns - budget->others_ns),
                                shares.least * passed_ns);
    double due_ns = FIPS_MAX(budget->debt_ns - overdraft_ns, 0),
           repaid_ns = FIPS_MIN(due_ns, earned_ns);
    budget->debt_ns -= repaid_ns;
    budget->credit_ns = FIPS_MIN(budget->credit_ns + earned_ns - repaid_ns, ns);
    budget->others_ns = others_ns;
    budget->until_ns = now_ns;
    return now_ns + (uint64_t)((ns - budget->credit_ns + due_ns - repaid_ns) / shares.all);
}
