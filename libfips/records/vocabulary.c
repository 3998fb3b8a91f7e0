#include "records/vocabulary.h"

#include <string.h>

#include "records/api_counters.h"

#define WORD(id, word, ...) word,
#define TITLE(id, word, title, traits) title,
#define FIELD(id, word, field, traits) #field,
#define TRAITS(id, word, title, traits) traits,

const char *const fips_op_words[] = {FIPS_OPS(WORD) NULL};
const char *const fips_op_titles[] = {FIPS_OPS(TITLE)};
const unsigned char fips_op_traits[] = {FIPS_OPS(TRAITS)};

const char *const fips_key_words[] = {FIPS_KEYS(WORD) NULL};
const char *const fips_by_words[] = {FIPS_KEYS(WORD) "function", "call", NULL};
const char *const fips_key_fields[] = {FIPS_KEYS(FIELD)};
const unsigned char fips_key_traits[] = {FIPS_KEYS(TRAITS)};

const char *const fips_method_words[] = {"auto", "elapsed", "timestamp", "serial", NULL};
const char *const fips_frame_end_words[] = {"exit",   "time", "flush",  "readback",
                                            "finish", "swap", "marker", NULL};
const char *const fips_name_kind_words[] = {FIPS_NAME_KINDS(WORD) NULL};
const char *const fips_cause_words[] = {"cpu",  "compile", "first_draw", "upload", "readback",
                                        "wait", "swap",    "sleep",      NULL};
const char *const fips_part_words[] = {"program",      "sleep", "driver", "gpu_wait",
                                       "display_wait", "fips",  NULL};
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
