/* The command that a finding suggests. It can be pasted, and shows what the report does not. */
#pragma once

#include "analysis/summary.h"

/* What commands can refer to, quoted for a shell. Each is empty if unknown. */
struct fips_command_words {
    struct fips_text program;   /* with its arguments */
    struct fips_text capture;   /* its path */
    struct fips_text selection; /* options of `fips report`, each after a space */
};

void fips_command_words_set_program(struct fips_command_words *words, char *const *argv);

/* Takes only a plain file, since a pipe cannot be read again. */
void fips_command_words_set_capture(struct fips_command_words *words, const char *path);
void fips_command_words_free(struct fips_command_words *words);

enum fips_action {
    FIPS_COMPARE_RUNS, /* always possible, so it ends every list */
    FIPS_VIEW_SHADERS, /* only for the explanations in a capture */
    FIPS_VIEW_DRAWS,
    FIPS_VIEW_PASSES,
    FIPS_VIEW_SITES,
    FIPS_VIEW_CALLS,
    FIPS_VIEW_FUNCTIONS,
    FIPS_TIME_ALL,
    FIPS_ASK_WHY,
    FIPS_TRY_EDIT
};

/* What could be done about a finding, in order. The advice is the first action that comes after the
 * report's own view and would show more, so following it never leads in a circle. */
struct fips_actions {
    enum fips_action all[3];
    uint32_t hash; /* for FIPS_TRY_EDIT: the shader's */
    bool is_compute;
};

/* All is printable. */
struct fips_advice {
    const char *question;
    struct fips_text command;
    /* Where the command has to run a program whose arguments are unknown, it ends in "...", and
     * this is the part before the program. Otherwise this is empty. */
    struct fips_text run_under;
};

/* `words` may be NULL. */
struct fips_advice fips_advise(const struct fips_summary *summary,
                               const struct fips_command_words *words, struct fips_actions actions);

/* How to read the source of the shader that a hang names. It has no question if there is none. */
struct fips_advice fips_advise_on_hang(const struct fips_catalog *catalog,
                                       const struct fips_command_words *words);
void fips_advice_free(struct fips_advice *advice);
