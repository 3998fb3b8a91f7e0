#include "usage/monitor.h"

void fips_monitor_start(void)
{
}
struct fips_plan fips_monitor_frame_begins(struct fips_plan plan, uint64_t number, uint64_t now_ns)
{
    return plan;
}
void fips_monitor_frame(const struct fips_frame *frame)
{
}
void fips_monitor_fold(bool keep)
{
}
void fips_monitor_stop(void)
{
}
void fips_monitor_forget(void)
{
}
