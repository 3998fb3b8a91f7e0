/* Hashes of shaders' code. These ignore comments, #line directives and indentation, where engines
 * put paths that differ from one checkout to another. */
#pragma once

#include "capture/capture.h"

/* Fills `codes` with the hash of the code of each whole source, by the hash of its text. */
void code_hash_sources(struct fips_map *codes, const struct capture *capture);

/* Of all of a program's stages. 0 if the capture lacks any of their sources. */
uint64_t code_of_program(const struct fips_map *codes, const struct fips_catalog *catalog,
                         const struct fips_name *program);
