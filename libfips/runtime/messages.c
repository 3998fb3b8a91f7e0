#include "runtime/messages.h"

#include <unistd.h>

void fips_messages_init(void)
{
    fips_stderr.original = fips_channel_watch(STDERR_FILENO);
}

void fips_messages_start(void)
{
    if (fips_channel_is_ours(&fips_stderr.original))
        fips_stderr.kept = fips_channel_duplicate(fips_stderr.original.fd);
    fips_stderr.terminal = fips_terminal_of(fips_stderr.kept.fd);
    fips_stderr.is_profiling = true;
}

static struct fips_channel *find_channel(void)
{
    if (fips_channel_is_ours(&fips_stderr.kept))
        return &fips_stderr.kept;
    return fips_channel_is_ours(&fips_stderr.original) ? &fips_stderr.original : NULL;
}

void fips_messages_stop(void)
{
    fips_stderr.is_profiling = false;
    if (atomic_exchange(&fips_stderr.is_busy, true))
        return;
    struct fips_channel *channel = fips_stderr.unsent.length ? find_channel() : NULL;
    if (channel)
        fips_channel_write(channel, &fips_stderr.unsent);
    fips_text_free(&fips_stderr.unsent);
    fips_stderr.is_busy = false;
}

void fips_messages_forget(void)
{
    fips_channel_close(&fips_stderr.kept);
    fips_stderr.unsent = (struct fips_text){0};
    fips_stderr.is_profiling = fips_stderr.is_busy = false;
}

/* What finds no room goes out with a later message. A reader that falls far behind misses some. */
static void offer(struct fips_channel *channel, const struct fips_text *text)
{
    enum {
        MAX_UNSENT_BYTES = 256 << 10
    };
    struct fips_text own = {0};
    bool is_first = !atomic_exchange(&fips_stderr.is_busy, true);
    struct fips_text *unsent = is_first ? &fips_stderr.unsent : &own;
    if (unsent->length < MAX_UNSENT_BYTES)
        fips_text_bytes(unsent, text->bytes, text->length);
    unsent->failed = false;
    fips_channel_offer(channel, unsent);
    fips_text_free(&own);
    if (is_first)
        fips_stderr.is_busy = false;
}

void fips_messages_print(const struct fips_text *text)
{
    struct fips_channel *channel = text->length ? find_channel() : NULL;
    if (!channel)
        return;
    /* If memory ran out, part of a message is better than none. */
    const struct fips_text part = {.bytes = text->bytes, .length = text->length};
    if (channel->has_reader && fips_stderr.is_profiling)
        offer(channel, &part);
    else
        fips_channel_write(channel, &part);
}

void fips_warn(const char *format, ...)
{
    struct fips_text message = {0}, line = {0};
    va_list arguments;
    va_start(arguments, format);
    fips_text_vformat(&message, format, arguments);
    va_end(arguments);
    fips_text_add(&line, "fips: warning: ");
    fips_text_printable(&line, fips_text_string(&message), SIZE_MAX);
    fips_text_add(&line, "\n");
    fips_messages_print(&line);
    fips_text_free(&line);
    fips_text_free(&message);
}
