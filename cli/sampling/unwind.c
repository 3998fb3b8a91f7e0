#include "sampling/unwind.h"

#include <string.h>

enum {
    SEARCHED_WORDS = 128, /* for a return address, where no table tells its place */
    LEAST_PROVEN_FRAMES = 3,
    LOWEST_CODE = 1 << 16 /* the kernel maps nothing below this */
};

struct walk {
    struct space *space;
    const struct thread_state *state;
    uint64_t pc, sp, fp;
    bool is_innermost;
    bool has_ended; /* at the outermost frame, or at the end of the copy */
};

static size_t word_bytes(const struct walk *walk)
{
    return walk->state->is_32_bit ? sizeof(uint32_t) : sizeof(uint64_t);
}

static bool read_word(const struct walk *walk, uint64_t address, uint64_t *word)
{
    uint64_t at = address - walk->state->sp;
    *word = 0;
    if (at >= walk->state->stack_bytes || walk->state->stack_bytes - at < word_bytes(walk))
        return false;
    memcpy(word, walk->state->stack + at, word_bytes(walk));
    return true;
}

/* A return address is just past its call, and may be past the function. */
static uint64_t address_of(const struct walk *walk)
{
    return walk->pc - !walk->is_innermost;
}

static const struct code_point *point_of(const struct walk *walk)
{
    return walk->pc < LOWEST_CODE ? NULL : space_point_at(walk->space, address_of(walk));
}

static bool follow_rule(struct walk *walk, const struct code_point *point)
{
    uint64_t base = (point->base == BASE_FROM_FP ? walk->fp : walk->sp) +
                    (uint64_t)(int64_t)point->base_offset,
             pc = walk->is_innermost ? walk->state->link : 0, fp;
    walk->has_ended = point->base == BASE_NONE;
    if (point->base == BASE_UNKNOWN || walk->has_ended || base < walk->sp + !walk->is_innermost)
        return false;
    if (point->return_offset &&
        !read_word(walk, base + (uint64_t)(int64_t)point->return_offset, &pc)) {
        walk->has_ended =
            point->base == BASE_FROM_SP && walk->state->stack_bytes == SAMPLED_STACK_BYTES;
        return false;
    }
    /* In an epilogue, the register has been restored from what is now below the stack. */
    if (point->fp_offset && read_word(walk, base + (uint64_t)(int64_t)point->fp_offset, &fp))
        walk->fp = fp;
    *walk = (struct walk){walk->space, walk->state, pc, base, walk->fp};
    return true;
}

/* Whether the tables lead from there to the end. They seldom do from a stale return address. */
static bool is_proven(struct walk walk)
{
    size_t frames = 1;
    for (const struct code_point *point; (point = point_of(&walk)) && follow_rule(&walk, point);)
        frames++;
    return walk.has_ended && frames >= LEAST_PROVEN_FRAMES;
}

/* For JIT code and the kernel's vDSO, which have no tables that we read: by the frame pointer, or
 * else by the first word on the stack that proves to be a return address. */
static bool guess(struct walk *walk)
{
    size_t word = word_bytes(walk);
    struct walk caller = {walk->space, walk->state, .sp = walk->fp + 2 * word};
    bool has_frame = walk->fp >= walk->sp && read_word(walk, walk->fp, &caller.fp) &&
                     read_word(walk, walk->fp + word, &caller.pc) && point_of(&caller);
    /* A distant frame pointer is more likely an outer function's, which this code has left alone.
     */
    bool is_found = has_frame && walk->fp - walk->sp < SEARCHED_WORDS * word;
    for (size_t i = 0; i < SEARCHED_WORDS && !is_found; i++) {
        struct walk candidate = {walk->space, walk->state, .sp = walk->sp + (i + 1) * word,
                                 walk->fp};
        if (read_word(walk, candidate.sp - word, &candidate.pc) &&
            (is_found = is_proven(candidate)))
            caller = candidate;
    }
    if (is_found || has_frame)
        *walk = caller;
    return is_found || has_frame;
}

size_t unwind(struct spaces *spaces, struct space *space, const struct thread_state *state,
              struct code_function *functions[FIPS_MAX_STACK_DEPTH])
{
    struct walk walk = {space, state, state->pc, state->sp, state->fp, .is_innermost = true};
    uint64_t addresses[FIPS_MAX_STACK_DEPTH];
    size_t count = 0;
    for (const struct code_point *point;
         count < FIPS_MAX_STACK_DEPTH && (point = point_of(&walk));) {
        /* Recursion, and a file's unnamed functions, take one place. */
        if (!count || !point->function || point->function != functions[count - 1]) {
            addresses[count] = address_of(&walk);
            functions[count++] = point->function;
        }
        if (!follow_rule(&walk, point) && (walk.has_ended || !guess(&walk)))
            break;
    }
    const struct code_function *caller = NULL;
    for (size_t i = count; i-- > 0;) {
        if (functions[i])
            caller = functions[i];
        else
            functions[i] = spaces_name_made_code(spaces, space, addresses[i], caller);
    }
    return count;
}
