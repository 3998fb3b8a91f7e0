/* What a shader's description is made from. Its clues are one string with a line for each: the
 * kind, then the text to show. */
#pragma once

#include "records/shaders.h"

enum fips_clue_kind {
    FIPS_CLUE_NAME = 'N',    /* the value of SHADER_NAME */
    FIPS_CLUE_COMMENT = 'C', /* a file's name, or a title */
    FIPS_CLUE_SWITCH = 'D',  /* "FOG" or "LIGHTS=4": a macro that an #if tests, and that is not 0 */
    FIPS_CLUE_SAMPLER = 'S', /* this and the next three are used by main, or by what it calls */
    FIPS_CLUE_UNIFORM = 'U',
    FIPS_CLUE_MEMBER = 'M', /* of a block */
    FIPS_CLUE_FUNCTION = 'F',
    FIPS_CLUE_FEATURE = 'B',  /* of the language: "loop<8", "dFdx()" */
    FIPS_CLUE_CONSTANT = 'K', /* any other macro that is empty or a number */
    FIPS_CLUE_HIDDEN = 'H',   /* a macro that is not to be shown, nor said to be missing */

    /* These have no text. */
    FIPS_CLUE_MORE_MACROS = 'a', /* the clues do not list all of them */
    FIPS_CLUE_MORE_CODE = 'b',   /* nor all that main uses */
    FIPS_CLUE_COMPUTES = 'c',
    FIPS_CLUE_READS_IMAGE = 'd', /* the fragment stage has a sampler, or uses gl_FragCoord */
    FIPS_CLUE_MOVES = 'e',       /* uniforms, or a later stage, may place the vertices */
    FIPS_CLUE_COPIES_VERTICES = 'f',
    FIPS_CLUE_MAKES_VERTICES = 'g', /* with no attribute */
};

enum {
    FIPS_MAX_CLUE_BYTES = 48 /* of an identifier */
};

/* The clues of one GLSL stage, as a string to free; NULL if it has none. The work is in proportion
 * to the source, and bounded. */
char *fips_clues_of_stage(const struct fips_shader_source *source);

/* The same for a program that came with no source, from the `uniforms` of its name. */
char *fips_clues_of_uniforms(const char *uniforms);
