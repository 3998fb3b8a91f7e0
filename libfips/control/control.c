#include "control/control.h"

void fips_control_start(void)
{
}
void fips_control_serve(uint64_t next_frame, uint64_t now_ns)
{
}
void fips_control_stop(void)
{
}
void fips_control_forget(void)
{
}
