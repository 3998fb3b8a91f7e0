#include "loader/swap_chain.h"

#include "base/clock.h"
#include "base/ledger.h"
#include "base/settings.h"

/* As many as Mesa uses with vsync on: four on Wayland, and three on X11 when it flips. */
static unsigned buffer_count(void)
{
    return settings()->wait == WAIT_IN_SWAP ? 4 : 3;
}

static uint64_t vblank_after(uint64_t time_ns)
{
    return (time_ns / settings()->refresh_ns + 1) * settings()->refresh_ns;
}

/* Of the frame so many before the next one; 0 if there was none. */
static uint64_t shown_at_ns(const struct swap_chain *chain, unsigned frames_ago)
{
    return chain->shown_at_ns[(chain->frames - frames_ago) % MAX_BUFFERS];
}

static uint64_t buffer_free_at_ns(const struct swap_chain *chain)
{
    return shown_at_ns(chain, buffer_count() - 1);
}

/* Returns how long it had to wait. */
static uint64_t wait_until(uint64_t end_ns)
{
    uint64_t start_ns = now_ns();
    sleep_until(end_ns);
    return later(end_ns, start_ns) - start_ns;
}

unsigned swap_chain_take_buffer(struct swap_chain *chain)
{
    uint64_t waited_ns = wait_until(buffer_free_at_ns(chain));
    ledger.first_use_wait_ns += waited_ns;
    if (waited_ns && !pthread_equal(chain->presenter, pthread_self()))
        ledger.glthread_wait_ns += waited_ns;
    return chain->frames % buffer_count();
}

/* A compositor sends the frame callback at its first repaint after the commit. */
void swap_chain_begin_swap(struct swap_chain *chain)
{
    if (settings()->refresh_ns && settings()->wait == WAIT_IN_SWAP && chain->presented_at_ns)
        ledger.swap_wait_ns += wait_until(vblank_after(chain->presented_at_ns));
}

static void schedule(struct swap_chain *chain, uint64_t ready_ns)
{
    uint64_t previous_ns = shown_at_ns(chain, 1);
    uint64_t shown_ns = vblank_after(later(ready_ns, previous_ns));
    chain->shown_at_ns[chain->frames % MAX_BUFFERS] = shown_ns;
    if (previous_ns)
        ledger.missed_vblanks += (shown_ns - previous_ns) / settings()->refresh_ns - 1;
}

void swap_chain_present(struct swap_chain *chain, uint64_t gpu_end_ns)
{
    chain->presenter = pthread_self();
    chain->presented_at_ns = now_ns();
    if (settings()->refresh_ns)
        schedule(chain, later(gpu_end_ns, chain->presented_at_ns));
    chain->frames++;
    if (settings()->wait == WAIT_AFTER_FLUSH)
        ledger.swap_wait_ns += wait_until(buffer_free_at_ns(chain));

    ledger.last_swap_ns = now_ns();
    if (ledger.frames++ == 0)
        ledger.first_swap_ns = ledger.last_swap_ns;
}
