#include "command_line.h"

#include <argz.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli.h"

/* The working folder and then the arguments, each ending in a zero. */
static const char attribute[] = "user.fips.command";

void command_line_keep(const char *capture, char *const *argv)
{
    char *folder = getcwd(NULL, 0), *words;
    size_t length;
    must_succeed(argz_create(argv, &words, &length) == 0);
    if (folder && argz_insert(&words, &length, words, folder) == 0)
        setxattr(capture, attribute, words, length, 0);
    free(words);
    free(folder);
}

void command_line_recall(const char *capture, bool to_share, struct fips_command_words *words)
{
    char *kept = must(malloc(XATTR_SIZE_MAX)), *folder = getcwd(NULL, 0);
    ssize_t length = getxattr(capture, attribute, kept, XATTR_SIZE_MAX);
    size_t count = length > 0 && !kept[length - 1] ? argz_count(kept, (size_t)length) : 0;
    bool is_here = count && folder && strcmp(folder, kept) == 0;
    if (count > 1 && (!to_share || (count == 2 && is_here))) {
        char **argv = must(calloc(count + 3, sizeof *argv));
        argv[0] = "env";
        argv[1] = "-C";
        argz_extract(kept, (size_t)length, argv + 2);
        fips_command_words_set_program(words, is_here ? argv + 3 : argv);
        free(argv);
    }
    free(kept);
    free(folder);
}
