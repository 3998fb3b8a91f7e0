#include "base/ledger.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/settings.h"
#include "base/util.h"

struct ledger ledger;

static pid_t owner;
static clockid_t excluded_clock;

void ledger_open(clockid_t gpu_thread_clock)
{
    excluded_clock = gpu_thread_clock;
    owner = getpid();
}

EXPORT void rig_copy_ledger(struct ledger *copy)
{
#define COPY(name) copy->name = ledger.name;
    LEDGER_TOTALS(COPY)
    COPY(first_swap_ns)
    COPY(last_swap_ns)
    for (size_t vertices = 0; vertices < LEDGER_VERTEX_COUNTS; vertices++)
        COPY(draw_ns[vertices])
#undef COPY
    uint64_t excluded_ns = owner ? clock_ns(excluded_clock) : 0;
    copy->cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - excluded_ns;
}

/* One line of JSON. It fits in the stream's buffer, so the lines of processes do not mix. */
__attribute__((destructor)) static void append_to_file(void)
{
    if (owner != getpid() || !settings()->ledger)
        return;
    FILE *file = fopen(settings()->ledger, "ae");
    if (!file)
        DIE("cannot write the ledger to %s", settings()->ledger);
    struct ledger copy;
    rig_copy_ledger(&copy);

    fprintf(file, "{\"pid\": %d", owner);
#define PRINT(name) fprintf(file, ", \"" #name "\": %" PRIu64, (uint64_t)copy.name);
    LEDGER_TOTALS(PRINT)
    PRINT(first_swap_ns)
    PRINT(last_swap_ns)
    PRINT(cpu_ns)
#undef PRINT
    fputs(", \"draw_ns\": [", file);
    for (size_t vertices = 0; vertices < LEDGER_VERTEX_COUNTS; vertices++)
        fprintf(file, "%s%" PRIu64, vertices ? ", " : "", (uint64_t)copy.draw_ns[vertices]);
    fputs("]}\n", file);
    fclose(file);
}
