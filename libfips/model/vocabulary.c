#include "model/vocabulary.h"

#include <string.h>

#include "model/api_counters.h"

#define WORD(id, word, ...) word,
#define TITLE(id, word, title, traits) title,
#define TRAITS(id, word, title, traits) traits,

const char *const fips_op_words[] = {FIPS_OPS(WORD) NULL};
const char *const fips_op_titles[] = {FIPS_OPS(TITLE)};
const unsigned char fips_op_traits[] = {FIPS_OPS(TRAITS)};

const char *const fips_method_words[] = {"auto", "elapsed", "timestamp", "serial", NULL};
const char *const fips_frame_end_words[] = {"exit",   "time", "flush",  "readback",
                                            "finish", "swap", "marker", NULL};
const char *const fips_name_kind_words[] = {"program", "pipeline", "arb_program", "merged",
                                            "group",   "pass",     "module",      "call",
                                            "counter", NULL};
const char *const fips_by_words[] = {"op", "group", "pass", "site", NULL};
const char *const fips_cause_words[] = {"cpu",      "compile", "first_draw", "upload",
                                        "readback", "wait",    "swap",       NULL};
const char *const fips_memory_words[] = {"vertex_buffers",
                                         "uniform_buffers",
                                         "other_buffers",
                                         "textures",
                                         "render_targets",
                                         "total",
                                         NULL};

#define COUNTER_WORD(id) #id,
const char *const fips_counter_words[] = {FIPS_COUNTERS(COUNTER_WORD) NULL};

int fips_word_find(const char *const *words, const char *word)
{
    for (int i = 0; word && words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}
