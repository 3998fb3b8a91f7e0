/* The files that sampled programs run: their functions, and how to find each one's caller. */
#pragma once

#include "base/map.h"
#include "records/cpu.h"

struct code_file;

struct code_function {
    struct code_file *file; /* NULL for code in no file */
    uint64_t address, size;
    const char *symbol; /* NULL for the one that stands for all its file's unnamed code */
    char *name;         /* printable; NULL until it has been sampled */
    char *place;        /* "file:line"; NULL unless code_find_place has found it */
    enum fips_code_owner owner;
    bool has_sought_place;
};

/* What holds at one instruction. The frame's base is the caller's stack pointer. */
struct code_point {
    struct code_function *function;
    enum {
        BASE_UNKNOWN,
        BASE_FROM_SP,
        BASE_FROM_FP,
        BASE_NONE /* this is the outermost frame */
    } base;
    int32_t base_offset;
    int32_t return_offset, fp_offset; /* from the base; 0 if it is still in its register */
};

/* Zeroed, it is empty. */
struct code_files {
    struct fips_map by_identity;
};

/* Nothing is read until an instruction is asked for. */
struct code_file *code_file_find(struct code_files *files, const char *path, uint64_t inode);
void code_files_free(struct code_files *files);

/* Without its folder. Printable. */
const char *code_file_name(const struct code_file *file);

/* The instruction at that offset in the file. `pid` has it mapped, perhaps in a container. */
struct code_point code_point_at(struct code_file *file, uint32_t pid, uint64_t offset);

/* Looks for the line of its definition. This can take long, since it reads debugging information.
 */
void code_find_place(struct code_function *function);
