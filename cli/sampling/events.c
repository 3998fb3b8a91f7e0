#include "sampling/events.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>

#include "cli.h"

enum {
    READ_FORMAT_LOST = 1 << 4, /* PERF_FORMAT_LOST, which came with Linux 6.0 */
    RING_BYTES = 512 << 10 /* for each CPU: what any user may lock, by kernel.perf_event_mlock_kb */
};

/* A sample has the registers in the order of their numbers. */
#if defined(__aarch64__)
#define REGISTERS                                                                                  \
    (1ULL << PERF_REG_ARM64_X29 | 1ULL << PERF_REG_ARM64_LR | 1ULL << PERF_REG_ARM64_SP |          \
     1ULL << PERF_REG_ARM64_PC)
#define HAS_LINK_REGISTER 1
#else
#define REGISTERS (1ULL << PERF_REG_X86_BP | 1ULL << PERF_REG_X86_SP | 1ULL << PERF_REG_X86_IP)
#define HAS_LINK_REGISTER 0
#endif

struct ring {
    int fd;
    struct perf_event_mmap_page *control;
    uint64_t head; /* as far as this reading goes */
    uint64_t recorded_losses, told_losses;
    bool was_used;
    uint32_t last_pid;
};

/* A record that has yet to be read. */
struct unread {
    uint64_t at_ns, position;
    struct ring *ring;
};

struct events {
    uint64_t period_ns;
    size_t count;
    struct ring *rings;
    struct unread *unread;
    size_t unread_capacity;
    uint64_t joined[(1 << 16) / sizeof(uint64_t) + 1]; /* a record that wraps around its ring */
};

static size_t mapped_bytes(void)
{
    return (size_t)getpagesize() + RING_BYTES;
}

/* Events that threads inherit can share a buffer only on one CPU, so each CPU has its own. They
 * stay off in this process, which never calls exec. */
struct events *events_open(uint64_t period_ns, enum fips_sampling *outcome)
{
    struct perf_event_attr attributes = {.type = PERF_TYPE_SOFTWARE,
                                         .size = sizeof attributes,
                                         .config = PERF_COUNT_SW_CPU_CLOCK,
                                         .sample_period = period_ns,
                                         .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                                        PERF_SAMPLE_REGS_USER |
                                                        PERF_SAMPLE_STACK_USER,
                                         .read_format = READ_FORMAT_LOST,
                                         .sample_regs_user = REGISTERS,
                                         .sample_stack_user = SAMPLED_STACK_BYTES,
                                         .disabled = 1,
                                         .enable_on_exec = 1,
                                         .inherit = 1,
                                         .exclude_kernel = 1,
                                         .exclude_hv = 1,
                                         .mmap = 1,
                                         .mmap2 = 1,
                                         .comm = 1,
                                         .comm_exec = 1,
                                         .task = 1,
                                         .sample_id_all = 1,
                                         .use_clockid = 1,
                                         .clockid = CLOCK_MONOTONIC};
    struct events *events = must(calloc(1, sizeof *events));
    int cpus = get_nprocs_conf(), error = 0;
    events->period_ns = period_ns;
    events->rings = must(calloc((size_t)cpus, sizeof *events->rings));
    for (int cpu = 0; cpu < cpus && !error; cpu++) {
        int fd = (int)syscall(SYS_perf_event_open, &attributes, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);
        if (fd < 0 && errno == EINVAL && attributes.read_format) {
            attributes.read_format = 0;
            cpu--;
            continue;
        }
        if (fd < 0) {
            error = errno == ENODEV ? 0 : errno; /* that CPU is offline */
            continue;
        }
        void *memory = mmap(NULL, mapped_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        events->rings[events->count++] = (struct ring){fd, memory == MAP_FAILED ? NULL : memory};
        error = memory == MAP_FAILED ? ENOMEM : 0;
    }
    *outcome = error == EACCES || error == EPERM ? FIPS_SAMPLING_REFUSED
               : error || !events->count         ? FIPS_SAMPLING_FAILED
                                                 : FIPS_SAMPLING_ON;
    if (*outcome == FIPS_SAMPLING_ON)
        return events;
    events_close(events);
    return NULL;
}

void events_close(struct events *events)
{
    for (size_t i = 0; i < events->count; i++) {
        fips_pages_destroy(events->rings[i].control, mapped_bytes());
        close(events->rings[i].fd);
    }
    free(events->rings);
    free(events->unread);
    free(events);
}

uint64_t events_patience_ns(const struct events *events)
{
    return events->period_ns * (RING_BYTES / SAMPLED_STACK_BYTES / 2);
}

/* Records are aligned to 8 bytes, so no word wraps. */
static const uint64_t *word_at(const struct ring *ring, uint64_t position)
{
    return (const uint64_t *)((const char *)ring->control + ring->control->data_offset +
                              position % RING_BYTES);
}

static struct perf_event_header header_at(const struct ring *ring, uint64_t position)
{
    struct perf_event_header header;
    memcpy(&header, word_at(ring, position), sizeof header);
    return header;
}

/* A sample's time is its third word, and any other record's its last. */
static size_t list_unread(struct events *events)
{
    size_t count = 0;
    for (struct ring *ring = events->rings; ring < events->rings + events->count; ring++) {
        ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
        ring->was_used = ring->head != ring->control->data_tail;
        for (uint64_t position = ring->control->data_tail; position < ring->head;) {
            struct perf_event_header header = header_at(ring, position);
            if (count == events->unread_capacity)
                events->unread =
                    must(realloc(events->unread, (events->unread_capacity = 2 * count + 64) *
                                                     sizeof *events->unread));
            size_t time_at = header.type == PERF_RECORD_SAMPLE ? 2 * sizeof(uint64_t)
                                                               : header.size - sizeof(uint64_t);
            events->unread[count++] =
                (struct unread){*word_at(ring, position + time_at), position, ring};
            position += header.size;
        }
    }
    return count;
}

static int compare_unread(const void *left, const void *right)
{
    const struct unread *a = left, *b = right;
    return a->at_ns != b->at_ns ? (a->at_ns > b->at_ns) - (a->at_ns < b->at_ns)
                                : (a->position > b->position) - (a->position < b->position);
}

static const uint64_t *whole_record(struct events *events, const struct unread *unread, size_t size)
{
    size_t first_bytes = RING_BYTES - unread->position % RING_BYTES;
    const uint64_t *words = word_at(unread->ring, unread->position);
    if (size <= first_bytes)
        return words;
    memcpy(events->joined, words, first_bytes);
    memcpy((char *)events->joined + first_bytes, word_at(unread->ring, 0), size - first_bytes);
    return events->joined;
}

/* `words` begin with the registers' ABI. False if the kernel had none to give. */
static bool decode_state(struct thread_state *state, const uint64_t *words)
{
    if (*words == PERF_SAMPLE_REGS_ABI_NONE)
        return false;
    state->is_32_bit = *words++ == PERF_SAMPLE_REGS_ABI_32;
    state->fp = *words++;
    state->link = HAS_LINK_REGISTER ? *words++ : 0;
    state->sp = *words++;
    state->pc = *words++;
    uint64_t room = *words++;
    state->stack = (const char *)words;
    state->stack_bytes = room ? FIPS_MIN(words[room / sizeof *words], room) : 0;
    return true;
}

/* perf_event_open(2) gives the layouts. False for a record that we have no use for. */
static bool decode(struct event *event, struct perf_event_header header, const uint64_t *words)
{
    uint32_t ids[4];
    memcpy(ids, words + 1, sizeof ids);
    event->pid = ids[0];
    event->tid = ids[1];
    switch (header.type) {
    case PERF_RECORD_SAMPLE:
        event->type = EVENT_SAMPLE;
        return decode_state(&event->state, words + 3);
    case PERF_RECORD_MMAP2:
        event->type = EVENT_MAPPING;
        event->start = words[2];
        event->size = words[3];
        event->offset = words[4];
        event->inode = words[6];
        event->path = (const char *)(words + 9);
        return true;
    case PERF_RECORD_COMM:
        event->type = EVENT_EXEC;
        return header.misc & PERF_RECORD_MISC_COMM_EXEC;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        event->type = header.type == PERF_RECORD_FORK ? EVENT_FORK : EVENT_EXIT;
        event->parent_pid = ids[1];
        event->tid = ids[2];
        return event->pid == event->tid;
    case PERF_RECORD_LOST:
        event->type = EVENT_LOSS;
        event->lost = words[2];
        memcpy(&event->pid, words + 3, sizeof event->pid);
        return true;
    default:
        return false;
    }
}

/* Of all that the ring has lost, the part that is news. */
static uint64_t tell_losses(struct ring *ring, uint64_t total)
{
    uint64_t news = fips_minus_or_zero(total, ring->told_losses);
    ring->told_losses += news;
    return news;
}

void events_read(struct events *events, void (*take)(void *data, const struct event *event),
                 void *data)
{
    size_t count = list_unread(events);
    if (count)
        qsort(events->unread, count, sizeof *events->unread, compare_unread);
    for (const struct unread *it = events->unread; count--; it++) {
        struct perf_event_header header = header_at(it->ring, it->position);
        struct event event = {.at_ns = it->at_ns};
        if (decode(&event, header, whole_record(events, it, header.size))) {
            event.lost = tell_losses(it->ring, it->ring->recorded_losses += event.lost);
            it->ring->last_pid = event.pid;
            take(data, &event);
        }
        /* Reading a file's symbols takes a while, in which the kernel needs the room. */
        if (it->position == it->ring->control->data_tail)
            __atomic_store_n(&it->ring->control->data_tail, it->position + header.size,
                             __ATOMIC_RELEASE);
    }
    for (struct ring *ring = events->rings; ring < events->rings + events->count; ring++) {
        __atomic_store_n(&ring->control->data_tail, ring->head, __ATOMIC_RELEASE);
        /* A record of a loss comes only before the ring's next, and the program may never run on
         * that CPU again. */
        struct {
            uint64_t value, lost;
        } counts;
        if (ring->was_used && read(ring->fd, &counts, sizeof counts) == sizeof counts &&
            counts.lost > ring->told_losses)
            take(data, &(struct event){.type = EVENT_LOSS,
                                       .pid = ring->last_pid,
                                       .lost = tell_losses(ring, counts.lost)});
    }
}
