#include "gl/measure/experiments/statistics.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "gl/measure/debug_output.h"

static const uint64_t patience_ns = 2 * FIPS_SECOND, pause_ns = 200 * FIPS_US;

/* Messages may come from the driver's own threads, and late. They go to memory that lasts. */
struct fips_heard_code {
    pthread_mutex_t lock;
    struct fips_code_facts by_stage[FIPS_SHADER_STAGES];
};

/* The number after `words`, or with a leading blank in them, the one before. 0 if there is none. */
static uint64_t number_at(const char *message, const char *words)
{
    const char *at = strstr(message, words);
    if (!at)
        return 0;
    if (*words != ' ')
        return strtoull(at + strlen(words), NULL, 10);
    /* "3:4 spills:fills" counts the spills first. */
    while (at > message && strchr("0123456789:", at[-1]))
        at--;
    return strtoull(at, NULL, 10);
}

static uint64_t first_number(const char *message, const char *const *choices)
{
    uint64_t number = 0;
    for (; *choices && !number; choices++)
        number = number_at(message, *choices);
    return number;
}

/* By each driver's word for it: iris, radeonsi, v3d and panfrost, and nouveau. */
static size_t stage_of(const char *message)
{
    static const char *const words[FIPS_SHADER_STAGES][5] = {
        [FIPS_STAGE_VERTEX] = {"VS ", "(VS", "VERTEX ", "type: 0,"},
        [FIPS_STAGE_FRAGMENT] = {"FS ", "(PS", "FRAGMENT ", "type: 4,"},
        [FIPS_STAGE_COMPUTE] = {"CS ", "(CS", "COMPUTE ", "type: 5,"}};
    for (size_t stage = 0; stage < FIPS_SHADER_STAGES; stage++) {
        for (const char *const *word = words[stage]; *word; word++) {
            const char *at = strstr(message, *word);
            if (at && (at == message || strchr(" _", at[-1])))
                return stage;
        }
    }
    return FIPS_SHADER_STAGES;
}

#define NUMBER(message, ...) first_number(message, (const char *[]){__VA_ARGS__, NULL})

/* iris compiles a fragment shader for several widths. Only the narrowest is always there to be
 * compared, and only that one can spill. */
static void hear(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                 const GLchar *message, const void *data)
{
    struct fips_heard_code *heard = (void *)(uintptr_t)data;
    size_t stage = stage_of(message);
    struct fips_code_facts facts = {
        .instructions = NUMBER(message, " inst,", "inst: "),
        .bytes = NUMBER(message, "Code Size: "),
        .registers = NUMBER(message, "VGPRS: ", " GRF registers", " max-temps", "gpr: "),
        .spills = NUMBER(message, " spills") + NUMBER(message, "Spilled VGPRs: ") +
                  NUMBER(message, "Spilled SGPRs: "),
        .cycles = NUMBER(message, " cycles"),
        .simd_width = NUMBER(message, "SIMD")};
    if (source != GL_DEBUG_SOURCE_SHADER_COMPILER || stage == FIPS_SHADER_STAGES ||
        !fips_code_is_known(&facts))
        return;
    pthread_mutex_lock(&heard->lock);
    if (!heard->by_stage[stage].simd_width || facts.simd_width < heard->by_stage[stage].simd_width)
        heard->by_stage[stage] = facts;
    pthread_mutex_unlock(&heard->lock);
}

/* radeonsi compiles in the background, and reports from there. */
static void await_compiler(const struct fips_kit *kit, GLuint program)
{
    if (!fips_kit_has(kit, 0, 0, "KHR_parallel_shader_compile"))
        return;
    for (uint64_t end_ns = fips_now_ns() + patience_ns;
         !fips_kit_program_integer(kit, program, GL_COMPLETION_STATUS_KHR) &&
         fips_kit_program_integer(kit, program, GL_LINK_STATUS) && fips_now_ns() < end_ns;)
        nanosleep(&(struct timespec){0, (long)pause_ns}, NULL);
}

void fips_statistics_find(struct fips_copies *copies, struct fips_kit *kit,
                          const struct fips_origins *origins, const struct fips_edited_stage *edit,
                          struct fips_code_facts by_stage[FIPS_SHADER_STAGES])
{
    struct fips_hearing hearing;
    if (!copies->heard && (copies->heard = fips_pages_create(sizeof *copies->heard)))
        pthread_mutex_init(&copies->heard->lock, NULL);
    struct fips_heard_code *heard = copies->heard;
    if (!heard || !fips_hearing_begin(&hearing, kit, hear, heard))
        return;
    GLuint program = fips_copy_link_afresh(copies, kit, origins, edit);
    await_compiler(kit, program);
    fips_hearing_end(&hearing, kit);
    kit->DeleteProgram(program);
    fips_kit_failed(kit);
    pthread_mutex_lock(&heard->lock);
    memcpy(by_stage, heard->by_stage, sizeof heard->by_stage);
    memset(heard->by_stage, 0, sizeof heard->by_stage);
    pthread_mutex_unlock(&heard->lock);
}
