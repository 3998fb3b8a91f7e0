/* A SPIR-V module: an empty compute shader "main", with one specialization constant, number 0. */
#ifndef WHERE_SPIRV_H
#define WHERE_SPIRV_H

#include <stdint.h>

#define OP(code, words) ((words) << 16 | (code))

/* clang-format off */
static const uint32_t spirv_module[] = {
    0x07230203, 0x00010000, 0, 7, 0, /* magic, version, generator, bound of ids, schema */
    OP(17, 2), 1,                    /* Capability Shader */
    OP(14, 3), 0, 1,                 /* MemoryModel Logical GLSL450 */
    OP(15, 5), 5, 1, 0x6e69616d, 0,  /* EntryPoint GLCompute %1 "main" */
    OP(16, 6), 1, 17, 1, 1, 1,       /* ExecutionMode %1 LocalSize 1 1 1 */
    OP(71, 4), 6, 1, 0,              /* Decorate %6 SpecId 0 */
    OP(19, 2), 2,                    /* %2 = TypeVoid */
    OP(33, 3), 3, 2,                 /* %3 = TypeFunction %2 */
    OP(21, 4), 5, 32, 0,             /* %5 = TypeInt 32 0 */
    OP(50, 4), 5, 6, 0,              /* %6 = SpecConstant %5 0 */
    OP(54, 5), 2, 1, 0, 3,           /* %1 = Function %2 None %3 */
    OP(248, 2), 4,                   /* %4 = Label */
    OP(253, 1),                      /* Return */
    OP(56, 1),                       /* FunctionEnd */
};
/* clang-format on */

#endif
