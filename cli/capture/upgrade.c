#include "capture/upgrade.h"

static enum fips_account_part part_of(enum fips_op op)
{
    if (op == FIPS_OP_SYNC || op == FIPS_OP_MAP_BUFFER)
        return FIPS_PART_GPU_WAIT;
    return op == FIPS_OP_SWAP ? FIPS_PART_DISPLAY_WAIT : FIPS_PART_DRIVER;
}

void upgrade_guess_account(struct fips_catalog *catalog, struct fips_frame *frame)
{
    catalog->has_guessed_accounts = true;
    uint64_t *account = frame->account, clocked_ns = frame->drain_ns;
    account[FIPS_PART_GPU_WAIT] = frame->drain_ns;
    for (const struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count;
         cell++) {
        const struct fips_row *row = &catalog->rows[cell->row];
        /* Draws were clocked in only some frames. */
        if (!row->base && row->op != FIPS_OP_SHADER) {
            account[part_of(row->op)] += cell->cpu_ns;
            clocked_ns += cell->cpu_ns;
        }
    }
    account[FIPS_PART_DRIVER] += frame->first_draws.ns;
    account[FIPS_PART_PROGRAM] =
        fips_minus_or_zero(frame->duration_ns, clocked_ns + frame->first_draws.ns);
}
