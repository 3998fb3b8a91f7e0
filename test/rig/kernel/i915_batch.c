/* The layouts are those of src/intel/genxml/gen9.xml in Mesa. */
#include "kernel/i915_batch.h"

#include <inttypes.h>

#include "base/util.h"
#include "kernel/gpu.h"
#include "kernel/memory.h"

/* The top three bits of a command. */
enum {
    TYPE_MI = 0,
    TYPE_RENDER = 3,
};

/* The top nine bits of an MI command. */
enum {
    MI_BATCH_BUFFER_END = 0x0a,
    MI_FIRST_WITH_LENGTH = 0x10,
    MI_STORE_DATA_IMM = 0x20,
    MI_BATCH_BUFFER_START = 0x31,
};

/* The top sixteen bits of a render command. */
enum {
    VF_STATISTICS = 0x680b,
    PIPELINE_SELECT = 0x6904,
    GPGPU_WALKER = 0x7105,
    PIPE_CONTROL = 0x7a00,
    PRIMITIVE = 0x7b00,
};

/* What a PIPE_CONTROL writes when the work before it is done. */
enum {
    WRITE_IMMEDIATE = 1,
    WRITE_TIMESTAMP = 3,
};

/* The counts of a draw or dispatch are in registers, which are not simulated. */
#define INDIRECT (1u << 10)

struct batch {
    const struct drm_i915_gem_exec_object2 *objects;
    uint32_t count;
};

static uint64_t qword(const uint32_t *words)
{
    return words[0] | (uint64_t)words[1] << 32;
}

static void *resolve(const struct batch *batch, uint64_t address)
{
    address &= I915_ADDRESS_MASK & ~UINT64_C(3);
    for (uint32_t i = 0; i < batch->count; i++) {
        const struct buffer *buffer = buffer_find(batch->objects[i].handle);
        uint64_t offset = address - (batch->objects[i].offset & I915_ADDRESS_MASK);
        if (offset < buffer->size)
            return buffer->bytes + offset;
    }
    DIE("a batch uses address %#" PRIx64 ", which is in none of its buffers", address);
}

static uint32_t stated_length(const uint32_t *command)
{
    return (command[0] & 0xff) + 2;
}

/* These two return the next command, or NULL at the end. */
static const uint32_t *run_mi_command(const struct batch *batch, const uint32_t *command)
{
    uint32_t opcode = command[0] >> 23;
    if (opcode == MI_BATCH_BUFFER_END)
        return NULL;
    if (opcode == MI_BATCH_BUFFER_START)
        return resolve(batch, qword(command + 1));
    if (opcode == MI_STORE_DATA_IMM) {
        bool is_qword = stated_length(command) == 5;
        gpu_write(resolve(batch, qword(command + 1)), is_qword ? qword(command + 3) : command[3],
                  is_qword ? sizeof(uint64_t) : sizeof(uint32_t));
    }
    return command + (opcode < MI_FIRST_WITH_LENGTH ? 1 : stated_length(command));
}

static void run_pipe_control(const struct batch *batch, const uint32_t *command)
{
    uint32_t operation = command[1] >> 14 & 3;
    if (operation == WRITE_IMMEDIATE)
        gpu_write(resolve(batch, qword(command + 2)), qword(command + 4), sizeof(uint64_t));
    else if (operation == WRITE_TIMESTAMP)
        gpu_write_timestamp(resolve(batch, qword(command + 2)), I915_CLOCK_HZ, I915_CLOCK_MASK);
}

static const uint32_t *run_render_command(const struct batch *batch, const uint32_t *command)
{
    switch (command[0] >> 16) {
    case VF_STATISTICS:
    case PIPELINE_SELECT:
        return command + 1;
    case PRIMITIVE:
        gpu_draw(command[2], command[0] & INDIRECT ? 1 : command[4]);
        break;
    case GPGPU_WALKER:
        gpu_dispatch(command[0] & INDIRECT ? 1 : (uint64_t)command[7] * command[10] * command[12]);
        break;
    case PIPE_CONTROL:
        run_pipe_control(batch, command);
        break;
    }
    return command + stated_length(command);
}

void i915_run_batch(const struct drm_i915_gem_exec_object2 *objects, uint32_t count,
                    uint64_t start_address)
{
    const struct batch batch = {objects, count};
    const uint32_t *command = resolve(&batch, start_address);
    while (command) {
        if (command[0] >> 29 == TYPE_MI)
            command = run_mi_command(&batch, command);
        else if (command[0] >> 29 == TYPE_RENDER)
            command = run_render_command(&batch, command);
        else
            DIE("a batch holds command %#x, of a type that the rig does not know", command[0]);
    }
}
