#include "gl/measure/experiments/storage.h"

#include <math.h>
#include <string.h>

#include "gl/driver/formats.h"
#include "gl/measure/experiments/comparing.h"
#include "gl/state/memory/textures.h"

enum {
    OFFSET_ALIGNMENT = 256, /* the most that GL lets a driver ask for */
    CUBE_FACES = 6
};

static GLint64 indexed(const struct fips_kit *kit, GLenum name, GLuint unit)
{
    GLint64 value = 0;
    kit->GetInteger64i_v(name, unit, &value);
    return value;
}

static struct fips_store *store_for(struct fips_stores *stores, struct fips_store wanted)
{
    struct fips_store *store = stores->all;
    while (store < stores->all + stores->count &&
           ((store->kind == FIPS_PORT_IMAGE) != (wanted.kind == FIPS_PORT_IMAGE) ||
            store->original != wanted.original || store->level != wanted.level))
        store++;
    if (store == stores->all + stores->count)
        stores->all[stores->count++] = wanted;
    store->start = FIPS_MIN(store->start, wanted.start);
    store->end = FIPS_MAX(store->end, wanted.end);
    return store;
}

/* An object that another context has deleted could not be bound again. */
static bool find_buffer(struct fips_stores *stores, struct fips_kit *kit,
                        struct fips_store_binding *binding)
{
    const struct fips_buffer_target *names = &fips_port_targets[binding->kind];
    GLuint name = (GLuint)indexed(kit, names->binding, binding->unit);
    GLint64 size = 0;
    if (!name)
        return true;
    if (!kit->driver->IsBuffer(name) ||
        !fips_kit_set(kit, FIPS_SET_BUFFER, GL_COPY_READ_BUFFER_BINDING, name))
        return false;
    kit->GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    binding->start = indexed(kit, names->start, binding->unit);
    binding->size = indexed(kit, names->size, binding->unit);
    binding->store = store_for(
        stores, (struct fips_store){
                    binding->kind, name,
                    .start = FIPS_MIN(binding->start, size) / OFFSET_ALIGNMENT * OFFSET_ALIGNMENT,
                    .end = binding->size ? FIPS_MIN(binding->start + binding->size, size) : size});
    return true;
}

static bool find_image(struct fips_stores *stores, const struct fips_kit *kit,
                       struct fips_store_binding *binding)
{
    GLuint unit = binding->unit;
    struct fips_store store = {FIPS_PORT_IMAGE, (GLuint)indexed(kit, GL_IMAGE_BINDING_NAME, unit),
                               .level = (GLint)indexed(kit, GL_IMAGE_BINDING_LEVEL, unit)};
    if (!store.original)
        return true;
    binding->is_layered = (GLint)indexed(kit, GL_IMAGE_BINDING_LAYERED, unit);
    binding->layer = (GLint)indexed(kit, GL_IMAGE_BINDING_LAYER, unit);
    binding->access = (GLint)indexed(kit, GL_IMAGE_BINDING_ACCESS, unit);
    binding->format = (GLint)indexed(kit, GL_IMAGE_BINDING_FORMAT, unit);
    store.format = (GLenum)binding->format;
    store.target = fips_texture_describe(kit->state, store.original).target;
    fips_attachment_size(kit->state, false, store.original, store.level, store.size);
    if (store.target == GL_TEXTURE_CUBE_MAP)
        store.size[2] = CUBE_FACES;
    const struct fips_texture_kind *kind = fips_kind_of_target(store.target);
    if (!kind || !(kind->has_levels || store.target == GL_TEXTURE_RECTANGLE) || !*store.size ||
        store.target == GL_TEXTURE_1D || store.target == GL_TEXTURE_1D_ARRAY ||
        !kit->CopyImageSubData || !kit->TexStorage3D || !kit->IsTexture(store.original))
        return false;
    store.end =
        (GLint64)fips_image_bytes(store.format, 0, store.size[0], store.size[1], store.size[2]);
    binding->store = store_for(stores, store);
    return true;
}

static enum fips_refusal refusal_of(enum fips_port_kind kind)
{
    return kind == FIPS_PORT_IMAGE           ? FIPS_REFUSED_IMAGES
           : kind == FIPS_PORT_STORAGE_BLOCK ? FIPS_REFUSED_STORAGE
                                             : FIPS_REFUSED_ATOMICS;
}

static bool add_port(struct fips_stores *stores, struct fips_kit *kit, const struct fips_port *port)
{
    struct fips_store_binding binding = {port->kind, port->unit};
    for (size_t i = 0; i < stores->binding_count; i++)
        if (stores->bindings[i].kind == port->kind && stores->bindings[i].unit == port->unit)
            return true;
    if (stores->binding_count == FIPS_MAX_STORES || !kit->MemoryBarrier || !kit->GetInteger64i_v ||
        !(port->kind == FIPS_PORT_IMAGE ? find_image(stores, kit, &binding)
                                        : find_buffer(stores, kit, &binding)))
        return false;
    if (binding.store)
        stores->bindings[stores->binding_count++] = binding;
    return true;
}

enum fips_refusal fips_stores_find(struct fips_stores *stores, struct fips_kit *kit,
                                   const struct fips_origins *origins, bool takes_inputs)
{
    struct fips_ports ports = {0};
    size_t changes = kit->change_count;
    stores->count = stores->binding_count = 0;
    stores->bytes = 0;
    for (size_t i = 0; i < origins->count; i++)
        fips_ports_find(&ports, kit, origins->programs[i]);
    enum fips_refusal refusal = ports.has_unknown ? FIPS_REFUSED_STORAGE : FIPS_NOT_REFUSED;
    for (const struct fips_port *it = ports.all; it && it < ports.all + ports.count && !refusal;
         it++)
        if (it->kind != FIPS_PORT_SAMPLER && it->kind != FIPS_PORT_UNIFORM_BLOCK &&
            (takes_inputs || it->access & FIPS_MAY_STORE) && !add_port(stores, kit, it))
            refusal = refusal_of(it->kind);
    for (size_t i = 0; i < stores->count; i++)
        stores->bytes += (uint64_t)(stores->all[i].end - stores->all[i].start);
    fips_kit_undo(kit, changes);
    fips_ports_free(&ports);
    return refusal;
}

static bool copy_buffer(struct fips_kit *kit, const struct fips_store *store, GLuint *copy)
{
    GLsizeiptr size = (GLsizeiptr)(store->end - store->start);
    bool is_new = !*copy;
    if (!fips_kit_set(kit, FIPS_SET_BUFFER, GL_COPY_READ_BUFFER_BINDING, store->original) ||
        !fips_kit_save(kit, FIPS_SET_BUFFER, GL_COPY_WRITE_BUFFER_BINDING))
        return false;
    if (is_new)
        kit->GenBuffers(1, copy);
    kit->driver->BindBuffer(GL_COPY_WRITE_BUFFER, *copy);
    if (is_new)
        kit->BufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_DYNAMIC_COPY);
    kit->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)store->start, 0,
                           size);
    return true;
}

/* An integer texture is incomplete with any other filters. */
static bool create_image(const struct fips_kit *kit, const struct fips_store *store, GLuint *copy)
{
    GLenum target = store->target;
    GLuint bound = (GLuint)fips_kit_integer(kit, fips_kind_of_target(target)->binding);
    GLsizei width = (GLsizei)store->size[0], height = (GLsizei)store->size[1];
    if (bound && !kit->IsTexture(bound))
        return false;
    kit->GenTextures(1, copy);
    kit->BindTexture(target, *copy);
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE || target == GL_TEXTURE_CUBE_MAP)
        kit->TexStorage2D(target, 1, store->format, width, height);
    else
        kit->TexStorage3D(target, 1, store->format, width, height, (GLsizei)store->size[2]);
    kit->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    kit->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    kit->BindTexture(target, bound);
    return true;
}

static bool copy_image(const struct fips_kit *kit, const struct fips_store *store, GLuint *copy)
{
    if (!*copy && !create_image(kit, store, copy))
        return false;
    kit->CopyImageSubData(store->original, store->target, store->level, 0, 0, 0, *copy,
                          store->target, 0, 0, 0, 0, (GLsizei)store->size[0],
                          (GLsizei)store->size[1], (GLsizei)store->size[2]);
    return true;
}

/* Binding a range sets the target's general binding too. */
static bool bind_store(struct fips_kit *kit, const struct fips_store_binding *binding, GLuint name)
{
    const struct fips_store *store = binding->store;
    const struct fips_buffer_target *names = &fips_port_targets[binding->kind];
    bool is_original = name == store->original;
    size_t changes = kit->change_count;
    if (binding->kind == FIPS_PORT_IMAGE)
        kit->BindImageTexture(binding->unit, name, is_original ? store->level : 0,
                              (GLboolean)binding->is_layered, binding->layer,
                              (GLenum)binding->access, (GLenum)binding->format);
    else if (!fips_kit_save(kit, FIPS_SET_BUFFER, names->binding))
        return false;
    else if (!binding->size)
        kit->BindBufferBase(names->target, binding->unit, name);
    else
        kit->BindBufferRange(names->target, binding->unit, name,
                             (GLintptr)(binding->start - (is_original ? 0 : store->start)),
                             (GLsizeiptr)binding->size);
    fips_kit_undo(kit, changes);
    return true;
}

bool fips_stores_replace(struct fips_stores *stores, struct fips_kit *kit, int copy,
                         bool drops_images)
{
    if (!stores->count)
        return true;
    bool are_private = true;
    kit->MemoryBarrier(GL_ALL_BARRIER_BITS);
    for (struct fips_store *it = stores->all; it < stores->all + stores->count; it++) {
        size_t changes = kit->change_count;
        are_private &= it->kind == FIPS_PORT_IMAGE ? copy_image(kit, it, &it->copies[copy])
                                                   : copy_buffer(kit, it, &it->copies[copy]);
        fips_kit_undo(kit, changes);
    }
    for (size_t i = 0; are_private && i < stores->binding_count; i++) {
        const struct fips_store_binding *binding = &stores->bindings[i];
        bool is_dropped = drops_images && binding->kind == FIPS_PORT_IMAGE;
        are_private = bind_store(kit, binding, is_dropped ? 0 : binding->store->copies[copy]);
    }
    return !fips_kit_failed(kit) && are_private;
}

void fips_stores_restore(const struct fips_stores *stores, struct fips_kit *kit)
{
    for (size_t i = 0; i < stores->binding_count; i++)
        bind_store(kit, &stores->bindings[i], stores->bindings[i].store->original);
}

/* GL does not say what a buffer's words are. Read as floats, integers are tiny or not numbers. */
static bool looks_like_float(uint32_t word)
{
    const uint32_t least_exponent = 127 - 60, most_exponent = 127 + 60, exponent = word >> 23 & 255;
    return !(word << 1) || (exponent >= least_exponent && exponent <= most_exponent);
}

static void compare_words(const uint32_t *before, const uint32_t *after, size_t count,
                          enum fips_output output, struct fips_comparison *comparison)
{
    struct fips_comparison own = {.compared_values = count};
    for (size_t i = 0; i < count; i++) {
        if (before[i] == after[i])
            continue;
        float floats[2];
        memcpy(floats, (uint32_t[]){before[i], after[i]}, sizeof floats);
        bool is_integer = !looks_like_float(before[i]) || !looks_like_float(after[i]);
        double difference = is_integer ? fabs((double)(int32_t)before[i] - (int32_t)after[i])
                                       : fabs((double)floats[0] - floats[1]) * 255 + 0.5;
        uint64_t whole = (uint64_t)FIPS_MAX(FIPS_MIN(difference, 1e9), 1);
        own.max_is_integer = whole > own.max_difference ? is_integer : own.max_is_integer;
        own.max_difference = FIPS_MAX(own.max_difference, whole);
        own.differing_values++;
        own.differing_outputs = 1U << output;
    }
    fips_comparison_merge(comparison, &own);
}

static bool compare_buffers(struct fips_kit *kit, const struct fips_store *store,
                            enum fips_output output, struct fips_comparison *comparison)
{
    static const GLenum targets[] = {GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER};
    GLsizeiptr size = (GLsizeiptr)(store->end - store->start);
    const uint32_t *words[2] = {NULL};
    for (int i = 0; i < 2; i++)
        if (fips_kit_set(kit, FIPS_SET_BUFFER, targets[i], store->copies[i]))
            words[i] = kit->MapBufferRange(targets[i], 0, size, GL_MAP_READ_BIT);
    if (words[0] && words[1])
        compare_words(words[0], words[1], (size_t)size / sizeof **words, output, comparison);
    for (int i = 0; i < 2; i++)
        if (words[i])
            kit->UnmapBuffer(targets[i]);
    return words[0] && words[1];
}

static bool compare_layer(struct fips_kit *kit, const struct fips_store *store, GLint layer,
                          struct fips_task_result *result)
{
    GLuint framebuffers[2], programs = kit->draw_framebuffer;
    for (int i = 0; i < 2; i++)
        framebuffers[i] = fips_target_attach(kit, store->target,
                                             &FIPS_ATTACHMENT(store->copies[i], 0, layer), false);
    struct fips_draw_target target = {.size = {store->size[0], store->size[1]}};
    kit->draw_framebuffer = framebuffers[1];
    bool is_readable = fips_target_describe_bound(kit, &(struct fips_window){0}, &target);
    kit->draw_framebuffer = programs;
    target.image =
        fips_hash_word(fips_hash_word(store->original, (uint64_t)store->level), (uint64_t)layer);
    if (is_readable)
        is_readable = fips_compare_image(result, kit, framebuffers, &target);
    kit->DeleteFramebuffers(2, framebuffers);
    return is_readable;
}

void fips_stores_compare(const struct fips_stores *stores, struct fips_kit *kit,
                         struct fips_task_result *result)
{
    if (stores->count)
        kit->MemoryBarrier(GL_ALL_BARRIER_BITS);
    for (const struct fips_store *it = stores->all; it < stores->all + stores->count; it++) {
        enum fips_output output = it->kind == FIPS_PORT_IMAGE           ? FIPS_OUTPUT_IMAGES
                                  : it->kind == FIPS_PORT_STORAGE_BLOCK ? FIPS_OUTPUT_STORAGE
                                                                        : FIPS_OUTPUT_ATOMICS;
        size_t changes = kit->change_count;
        bool is_whole =
            it->kind == FIPS_PORT_IMAGE || compare_buffers(kit, it, output, &result->comparison);
        for (uint32_t layer = 0; it->kind == FIPS_PORT_IMAGE && layer < it->size[2]; layer++)
            is_whole &= compare_layer(kit, it, (GLint)layer, result);
        fips_kit_undo(kit, changes);
        if (fips_kit_failed(kit) || !is_whole)
            result->comparison.not_compared |= 1U << output;
    }
}

void fips_stores_delete(struct fips_stores *stores, const struct fips_kit *kit)
{
    for (const struct fips_store *it = stores->all; it < stores->all + stores->count; it++)
        (it->kind == FIPS_PORT_IMAGE ? kit->DeleteTextures : kit->DeleteBuffers)(2, it->copies);
    stores->count = stores->binding_count = 0;
}
