/* The record of all work that was really run. Accounts last until exit. */
#include "driver.h"

#include <string.h>

enum {
    MOST_OPS = 16
};

static struct fake_account *_Atomic ledger;

const struct fake_account *fake_ledger(void)
{
    return ledger;
}

struct fake_account *ledger_open(const char *op, GLuint program)
{
    struct fake_account *account = allocate(sizeof *account);
    account->op = op;
    account->program = program;
    account->next = atomic_exchange(&ledger, account);
    return account;
}

struct fake_account *ledger_op(const char *op)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct fake_account *accounts[MOST_OPS];

    pthread_mutex_lock(&lock);
    struct fake_account **account = accounts;
    while (*account && strcmp((*account)->op, op) != 0)
        account++;
    if (!*account)
        *account = ledger_open(op, 0);
    pthread_mutex_unlock(&lock);
    return *account;
}

void ledger_charge(struct fake_account *account, unsigned calls, struct cost cost)
{
    atomic_fetch_add_explicit(&account->calls, calls, memory_order_relaxed);
    atomic_fetch_add_explicit(&account->cpu_ns, cost.cpu_ns, memory_order_relaxed);
    atomic_fetch_add_explicit(&account->gpu_ns, cost.gpu_ns, memory_order_relaxed);
}
