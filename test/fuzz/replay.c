/* Runs the fuzz target on each file given, in a build that has no libFuzzer. */
#include "cli.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "re");
        if (!file) {
            perror(argv[i]);
            return EXIT_ERROR;
        }
        struct fips_text content = {0};
        char block[4096];
        while (!feof(file) && !ferror(file))
            fips_text_bytes(&content, block, fread(block, 1, sizeof block, file));
        fclose(file);
        LLVMFuzzerTestOneInput((const uint8_t *)fips_text_string(&content), content.length);
        fips_text_free(&content);
    }
    return 0;
}
