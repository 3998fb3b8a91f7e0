#include "gl/intercept/audit.h"

#include "gl/intercept/context.h"

void fips_audit_begin(void)
{
    fips_thread_clock_lap(&fips_thread.clock, FIPS_IN_PROGRAM);
}

void fips_audit_end(void)
{
    struct fips_lap lap = fips_thread_clock_lap(&fips_thread.clock, FIPS_IN_STATE_CALL);
    if (lap.wait_ns)
        fips_thread_clock_note_long_call(&fips_thread.clock, lap, 0);
    if (fips_thread.context) {
        fips_thread.context->state.counts.costs.audited_calls++;
        fips_thread.context->state.counts.costs.audited_wait_ns += lap.wait_ns;
    }
}
