/* Usage: sample PID RENDERER
 *
 * Takes a reading for each line of input, which gives the time in nanoseconds, and prints it. */
#include <stdio.h>
#include <stdlib.h>

#include "system/nvml.h"
#include "system/usage_format.h"

struct fips_nvml_library fips_nvml_library;

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct fips_usage_reader *reader = fips_usage_reader_open((uint32_t)atoi(argv[1]), argv[2]);
    for (char request[32]; fgets(request, sizeof request, stdin);) {
        struct fips_usage_line line = {.fps = NAN};
        bool alive = fips_usage_reader_read(reader, strtoull(request, NULL, 10), &line.usage);
        struct fips_text members = {0};
        fips_usage_add_members(&members, &line);
        printf("{\"alive\":%s%s}\n", alive ? "true" : "false", fips_text_string(&members));
        fflush(stdout);
        fips_text_free(&members);
    }
    fips_usage_reader_close(reader);
    return 0;
}
