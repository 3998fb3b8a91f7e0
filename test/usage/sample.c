/* Usage: sample PID RENDERER
 *
 * Takes a reading for each line of input, which gives the time in nanoseconds, and prints it. */
#include <stdio.h>
#include <stdlib.h>

#include "usage/format.h"

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct fips_sampler *sampler = fips_sampler_open((uint32_t)atoi(argv[1]), argv[2]);
    for (char request[32]; fgets(request, sizeof request, stdin);) {
        struct fips_usage_line line = {.fps = NAN};
        bool alive = fips_sampler_read(sampler, strtoull(request, NULL, 10), &line.usage);
        struct fips_text members = {0};
        fips_usage_add_members(&members, &line);
        printf("{\"alive\":%s%s}\n", alive ? "true" : "false", fips_text_string(&members));
        fflush(stdout);
        fips_text_free(&members);
    }
    fips_sampler_close(sampler);
    return 0;
}
