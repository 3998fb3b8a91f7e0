#include "kernel/amdgpu_info.h"

#include <errno.h>
#include <string.h>

#include "kernel/gpu.h"

#define GIB (UINT64_C(1) << 30)

/* The register that describes how surfaces are tiled: here four pipes, interleaved by 256 bytes. */
#define GB_ADDR_CONFIG 0x263e
#define VAN_GOGH_ADDR_CONFIG 0x142

static const struct drm_amdgpu_info_device device = {
    .device_id = VAN_GOGH_PCI_DEVICE,
    .pci_rev = 0xae,
    .family = AMDGPU_FAMILY_VGH,
    .external_rev = 1,
    .ids_flags = AMDGPU_IDS_FLAGS_FUSION,

    .gpu_counter_freq = AMDGPU_CLOCK_HZ / 1000,
    .max_engine_clock = 1600000,
    .max_memory_clock = 687000,
    .vram_type = AMDGPU_VRAM_TYPE_DDR5,
    .vram_bit_width = 128,

    .num_shader_engines = 1,
    .num_shader_arrays_per_engine = 1,
    .num_cu_per_sh = 8,
    .cu_active_number = 8,
    .cu_bitmap = {{0xff}},
    .num_rb_pipes = 2,
    .enabled_rb_pipes_mask = 0x3,
    .num_tcc_blocks = 4,
    .num_hw_gfx_contexts = 8,
    .wave_front_size = 32,
    .gc_double_offchip_lds_buf = 1,

    .virtual_address_offset = 0x200000,
    .virtual_address_max = 0x800000000000,
    .high_va_offset = 0xffff800000000000,
    .high_va_max = 0xffffffffffe00000,
    .virtual_address_alignment = 4096,
    .pte_fragment_size = 0x200000,
    .gart_page_size = 4096,
};

static const struct drm_amdgpu_memory_info memory = {
    .vram = {.total_heap_size = GIB, .usable_heap_size = GIB, .max_allocation = GIB},
    .cpu_accessible_vram = {.total_heap_size = GIB, .usable_heap_size = GIB, .max_allocation = GIB},
    .gtt = {.total_heap_size = 8 * GIB, .usable_heap_size = 8 * GIB, .max_allocation = 8 * GIB},
};

static const struct drm_amdgpu_info_hw_ip graphics_engine = {
    .hw_ip_version_major = 10,
    .ib_start_alignment = 32,
    .ib_size_alignment = 32,
    .available_rings = 0x1,
};

/* radeonsi works around old firmware. This is new enough to need none of that. */
static const struct drm_amdgpu_info_firmware firmware = {.ver = 100, .feature = 100};

/* The caller may have an older or a newer structure, so it says how much room it has. */
static int reply(const struct drm_amdgpu_info *request, const void *answer, size_t size)
{
    memcpy((void *)(uintptr_t)request->return_pointer, answer,
           size < request->return_size ? size : request->return_size);
    return 0;
}

static int reply_number(const struct drm_amdgpu_info *request, uint64_t number)
{
    return reply(request, &number, sizeof(number));
}

int amdgpu_answer_query(const struct drm_amdgpu_info *request)
{
    switch (request->query) {
    case AMDGPU_INFO_ACCEL_WORKING:
        return reply_number(request, true);
    case AMDGPU_INFO_DEV_INFO:
        return reply(request, &device, sizeof(device));
    case AMDGPU_INFO_MEMORY:
        return reply(request, &memory, sizeof(memory));
    case AMDGPU_INFO_FW_VERSION:
        return reply(request, &firmware, sizeof(firmware));
    case AMDGPU_INFO_HW_IP_INFO:
        if (request->query_hw_ip.type != AMDGPU_HW_IP_GFX)
            return EINVAL;
        return reply(request, &graphics_engine, sizeof(graphics_engine));
    case AMDGPU_INFO_READ_MMR_REG:
        if (request->read_mmr_reg.dword_offset != GB_ADDR_CONFIG)
            return EINVAL;
        return reply_number(request, VAN_GOGH_ADDR_CONFIG);
    case AMDGPU_INFO_TIMESTAMP:
        return reply_number(request, gpu_read_clock(AMDGPU_CLOCK_HZ));
    default:
        /* The rest are sensors, video and statistics, all of which a kernel may lack. */
        return EINVAL;
    }
}
