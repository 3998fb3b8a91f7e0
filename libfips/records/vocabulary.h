/* The fixed words of a profile. Their spellings appear in captures and reports: never rename. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define FIPS_CAPTURE_VERSION 1

enum fips_op_trait {
    FIPS_ON_GPU = 1 << 0,
    FIPS_RENDERS = 1 << 1,    /* makes a following glFinish, glFlush or readback a frame's end */
    FIPS_READS_BACK = 1 << 2, /* waits for the GPU */
    FIPS_LISTABLE = 1 << 3,   /* is recorded, not run, under glNewList(GL_COMPILE) */
    FIPS_UPLOADS = 1 << 4,
    FIPS_DRAWING = FIPS_ON_GPU | FIPS_RENDERS | FIPS_LISTABLE,
};

#define FIPS_OPS(X)                                                                                \
    X(SHADER, "shader", "Shader program", FIPS_DRAWING)                                            \
    X(ACCUM, "accum", "glAccum", FIPS_DRAWING)                                                     \
    X(BITMAP, "bitmap", "glBitmap", FIPS_DRAWING)                                                  \
    X(BLIT_FRAMEBUFFER, "blit_framebuffer", "glBlitFramebuffer(+)", FIPS_DRAWING)                  \
    X(BUFFER_DATA, "buffer_data", "glBufferData(+)", FIPS_ON_GPU | FIPS_UPLOADS)                   \
    X(COPY_BUFFER, "copy_buffer", "glCopyBufferSubData(+)", FIPS_ON_GPU)                           \
    X(CLEAR, "clear", "glClear(+)", FIPS_DRAWING)                                                  \
    X(CLEAR_BUFFER_DATA, "clear_buffer_data", "glClearBufferData(+)", FIPS_ON_GPU)                 \
    X(CLEAR_TEX_IMAGE, "clear_tex_image", "glClearTexImage(+)", FIPS_ON_GPU)                       \
    X(COPY_PIXELS, "copy_pixels", "glCopyPixels", FIPS_DRAWING)                                    \
    X(COPY_TEX_IMAGE, "copy_tex_image", "glCopyTexImage*(+)", FIPS_ON_GPU | FIPS_LISTABLE)         \
    X(COPY_IMAGE, "copy_image", "glCopyImageSubData(+)", FIPS_ON_GPU)                              \
    X(DRAW_PIXELS, "draw_pixels", "glDrawPixels(+)", FIPS_DRAWING)                                 \
    X(GENERATE_MIPMAP, "generate_mipmap", "glGenerateMipmap(+)", FIPS_ON_GPU | FIPS_UPLOADS)       \
    X(GET_TEX_IMAGE, "get_tex_image", "glGetTexImage(+)", FIPS_ON_GPU | FIPS_READS_BACK)           \
    X(READ_PIXELS, "read_pixels", "glReadPixels(+)", FIPS_ON_GPU | FIPS_READS_BACK)                \
    X(TEX_IMAGE, "tex_image", "glTexImage*(+)", FIPS_ON_GPU | FIPS_UPLOADS | FIPS_LISTABLE)        \
    X(GET_BUFFER_DATA, "get_buffer_data", "glGetBufferSubData(+)", FIPS_ON_GPU | FIPS_READS_BACK)  \
    X(COMPILE, "compile", "glCompileShader(+)", 0)                                                 \
    X(MAP_BUFFER, "map_buffer", "glMapBuffer(+)", 0)                                               \
    X(SYNC, "sync", "glFinish(+)", 0)                                                              \
    X(SWAP, "swap", "SwapBuffers", 0)                                                              \
    X(SWAP_WORK, "swap_work", "SwapBuffers, on the GPU", FIPS_ON_GPU)

enum fips_op {
#define X(id, ...) FIPS_OP_##id,
    FIPS_OPS(X)
#undef X
    FIPS_OP_COUNT
};

enum fips_method {
    FIPS_METHOD_AUTO,
    FIPS_METHOD_ELAPSED,
    FIPS_METHOD_TIMESTAMP,
    FIPS_METHOD_SERIAL,
    FIPS_METHOD_COUNT
};

enum fips_frame_end {
    FIPS_END_EXIT, /* the work after the last frame, which is no frame itself */
    FIPS_END_TIME,
    FIPS_END_FLUSH,
    FIPS_END_READBACK,
    FIPS_END_FINISH,
    FIPS_END_SWAP,
    FIPS_END_MARKER, /* glFrameTerminatorGREMEDY or FIPS_FRAME_END */
    FIPS_END_COUNT
};

/* What a name in the catalog stands for, and what the fields of its struct fips_name hold. */
#define FIPS_NAME_KINDS(X)                                                                         \
    X(PROGRAM, "program")                                                                          \
    X(PIPELINE, "pipeline")                                                                        \
    X(ARB_PROGRAM, "arb_program")                                                                  \
    X(MERGED, "merged")   /* all programs past the cap */                                          \
    X(GROUP, "group")     /* parent: the group around it; detail: "file:line" for a region */      \
    X(PASS, "pass")       /* detail: "WIDTHxHEIGHT"; see trace.h */                                \
    X(MODULE, "module")   /* label: its path; detail: its build id */                              \
    X(CALL, "call")       /* parent: its caller; number: its module; hash: return offset */        \
    X(COUNTER, "counter") /* number: its slot; detail: its unit; hash: 1 if it is averaged */      \
    X(GL_FUNCTION, "gl_function") /* label: its name; detail: its op's word, if it has one */      \
    X(RESOURCE, "resource") /* that the GPU writes; detail: its size and format; see trace.h */    \
    X(DRAW, "draw") /* parent: its shader; number: its pass; sources: its objects; see draws.h */

enum fips_name_kind {
#define X(id, ...) FIPS_NAME_##id,
    FIPS_NAME_KINDS(X)
#undef X
    FIPS_NAME_KIND_COUNT
};

enum fips_key_trait {
    FIPS_KEY_NESTS = 1 << 0,   /* its names form a tree, and a line includes the lines below it */
    FIPS_KEY_SPLITS = 1 << 1,  /* known only in timed frames: its rows are parts of a base row */
    FIPS_KEY_REFINES = 1 << 2, /* a row that lacks it keeps its line by op */
};

/* The row keys: what tells one row from another, and what a report can group rows by. Each has its
 * word for --by, and its field in struct fips_row and in a capture's row record. The field holds
 * the id of a name, or 0. keys.c says how each key is shown. */
#define FIPS_KEYS(X)                                                                               \
    X(OP, "op", shader, 0)                                                                         \
    X(GROUP, "group", group, FIPS_KEY_NESTS)                                                       \
    X(PASS, "pass", pass, 0)                                                                       \
    X(SITE, "site", site, FIPS_KEY_SPLITS | FIPS_KEY_REFINES)                                      \
    X(DRAW, "draw", draw, FIPS_KEY_REFINES)

enum fips_by {
#define X(id, ...) FIPS_BY_##id,
    FIPS_KEYS(X)
#undef X
    FIPS_KEY_COUNT,
    /* These are no keys: they list CPU time in place of the rows. */
    FIPS_BY_FUNCTION = FIPS_KEY_COUNT,
    FIPS_BY_CALL
};

/* The parts of a frame's account, which add up to its wall time. docs/internals/timing.md defines
 * each. */
enum fips_account_part {
    FIPS_PART_PROGRAM,
    FIPS_PART_SLEEP,
    FIPS_PART_DRIVER,
    FIPS_PART_GPU_WAIT,
    FIPS_PART_DISPLAY_WAIT,
    FIPS_PART_FIPS,
    FIPS_PART_COUNT
};

/* What made a frame long. */
enum fips_cause {
    FIPS_CAUSE_CPU, /* running, in the program or in a GL call that is not below */
    FIPS_CAUSE_COMPILE,
    FIPS_CAUSE_FIRST_DRAW,
    FIPS_CAUSE_UPLOAD,
    FIPS_CAUSE_READBACK,
    FIPS_CAUSE_WAIT,
    FIPS_CAUSE_SWAP,
    FIPS_CAUSE_SLEEP,
    FIPS_CAUSE_COUNT
};

enum fips_memory_class {
    FIPS_MEMORY_VERTEX_BUFFERS, /* and index buffers */
    FIPS_MEMORY_UNIFORM_BUFFERS,
    FIPS_MEMORY_OTHER_BUFFERS,
    FIPS_MEMORY_TEXTURES,
    FIPS_MEMORY_RENDER_TARGETS,
    FIPS_MEMORY_TOTAL,
    FIPS_MEMORY_CLASS_COUNT
};

/* Each list of words ends with NULL. */
extern const char *const fips_op_words[];
extern const char *const fips_method_words[];
extern const char *const fips_frame_end_words[];
extern const char *const fips_name_kind_words[];
extern const char *const fips_key_words[];
extern const char *const fips_by_words[]; /* the keys, and then the lists of CPU time */
extern const char *const fips_part_words[];
extern const char *const fips_cause_words[];
extern const char *const fips_memory_words[];

extern const char *const fips_op_titles[];
extern const unsigned char fips_op_traits[];
extern const char *const fips_key_fields[];
extern const unsigned char fips_key_traits[];

static inline bool fips_op_waits_for_results(enum fips_op op)
{
    return op == FIPS_OP_SYNC || op == FIPS_OP_MAP_BUFFER || fips_op_traits[op] & FIPS_READS_BACK;
}

/* The index of `word`, or -1. Accepts NULL. */
int fips_word_find(const char *const *words, const char *word);
