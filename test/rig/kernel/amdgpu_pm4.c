/* The layouts are those of src/amd/common/sid.h in Mesa. */
#include "kernel/amdgpu_pm4.h"

#include "base/util.h"
#include "kernel/amdgpu_info.h"
#include "kernel/amdgpu_vm.h"
#include "kernel/gpu.h"

enum opcode {
    DISPATCH_DIRECT = 0x15,
    DISPATCH_INDIRECT = 0x16,
    DRAW_INDIRECT = 0x24,
    DRAW_INDEX_INDIRECT = 0x25,
    DRAW_INDEX_2 = 0x27,
    DRAW_INDIRECT_MULTI = 0x2c,
    DRAW_INDEX_AUTO = 0x2d,
    NUM_INSTANCES = 0x2f,
    WRITE_DATA = 0x37,
    DRAW_INDEX_INDIRECT_MULTI = 0x38,
    INDIRECT_BUFFER = 0x3f,
    RELEASE_MEM = 0x49,
};

/* What a RELEASE_MEM writes when the work before it is done. */
enum {
    RELEASE_32_BITS = 1,
    RELEASE_64_BITS = 2,
    RELEASE_TIMESTAMP = 3,
};

/* Those destinations of WRITE_DATA that are memory. */
enum {
    WRITE_THROUGH_L2 = 2,
    WRITE_TO_MEMORY = 5,
};

/* A NOP of one word. Its length field is not to be believed. */
#define PADDING 0xffff1000u

#define INDIRECT_BUFFER_WORDS 0xfffffu
#define INDIRECT_BUFFER_CHAINS (1u << 20)

/* A register. radeonsi sets it in each submission, and then only when it changes. */
static uint32_t instances;

static uint64_t qword(const uint32_t *words)
{
    return words[0] | (uint64_t)words[1] << 32;
}

static void release_memory(const uint32_t *body)
{
    uint32_t kind = body[1] >> 29;
    uint64_t address = qword(body + 2);
    if (kind == RELEASE_32_BITS)
        gpu_write(amdgpu_vm_resolve(address), body[4], sizeof(uint32_t));
    else if (kind == RELEASE_64_BITS)
        gpu_write(amdgpu_vm_resolve(address), qword(body + 4), sizeof(uint64_t));
    else if (kind == RELEASE_TIMESTAMP)
        gpu_write_timestamp(amdgpu_vm_resolve(address), AMDGPU_CLOCK_HZ, UINT64_MAX);
}

static void write_data(const uint32_t *body, uint32_t words)
{
    uint32_t destination = body[0] >> 8 & 0xf;
    if (destination != WRITE_THROUGH_L2 && destination != WRITE_TO_MEMORY)
        return;
    uint32_t *to = amdgpu_vm_resolve(qword(body + 1));
    for (uint32_t i = 3; i < words; i++)
        gpu_write(to++, body[i], sizeof(uint32_t));
}

static void run_packet(uint32_t opcode, const uint32_t *body, uint32_t words)
{
    switch (opcode) {
    case NUM_INSTANCES:
        instances = body[0];
        break;
    case DRAW_INDEX_AUTO:
        gpu_draw(body[0], instances);
        break;
    case DRAW_INDEX_2:
        gpu_draw(body[3], instances);
        break;
    case DISPATCH_DIRECT:
        gpu_dispatch(body[0], body[1], body[2]);
        break;
    /* Their counts may be the output of a shader, and no shader runs. */
    case DRAW_INDIRECT:
    case DRAW_INDIRECT_MULTI:
    case DRAW_INDEX_INDIRECT:
    case DRAW_INDEX_INDIRECT_MULTI:
        gpu_draw(0, 1);
        break;
    case DISPATCH_INDIRECT:
        gpu_dispatch(1, 1, 1);
        break;
    case RELEASE_MEM:
        release_memory(body);
        break;
    case WRITE_DATA:
        write_data(body, words);
        break;
    }
}

void amdgpu_run_packets(uint64_t address, uint32_t words)
{
    const uint32_t *next = amdgpu_vm_resolve(address), *end = next + words;
    while (next < end) {
        uint32_t header = *next++;
        if (header == PADDING)
            continue;
        if (header >> 30 != 3)
            DIE("a submission holds packet %#x, of a type that the rig does not know", header);
        const uint32_t *body = next;
        uint32_t opcode = header >> 8 & 0xff, body_words = (header >> 16 & 0x3fff) + 1;
        next += body_words;
        if (opcode != INDIRECT_BUFFER) {
            run_packet(opcode, body, body_words);
        } else if (body[2] & INDIRECT_BUFFER_CHAINS) {
            next = amdgpu_vm_resolve(qword(body));
            end = next + (body[2] & INDIRECT_BUFFER_WORDS);
        } else {
            DIE("a submission calls another buffer, which the rig does not simulate");
        }
    }
}
