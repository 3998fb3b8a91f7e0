#include "filmstrip/filmstrip.h"

void fips_filmstrip_frame_ending(struct fips_context *context, enum fips_frame_end end)
{
}
void fips_filmstrip_leaving(struct fips_context *context)
{
}
void fips_filmstrip_destroy(struct fips_filmstrip *filmstrip)
{
}
