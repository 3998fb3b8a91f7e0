#include "runtime/messages.h"

#include <unistd.h>

#include "model/table.h"
#include "runtime/channel.h"

static struct fips_channel original = {.fd = -1}, kept = {.fd = -1};

void fips_messages_init(void)
{
    original = fips_channel_watch(STDERR_FILENO);
}

void fips_messages_start(void)
{
    if (fips_channel_is_ours(&original))
        kept = fips_channel_duplicate(original.fd);
}

void fips_messages_forget(void)
{
    fips_channel_close(&kept);
}

bool fips_messages_want_colour(void)
{
    return fips_table_wants_colour(kept.fd);
}

void fips_messages_print(const struct fips_text *text)
{
    if (!text->length)
        return;
    if (fips_channel_is_ours(&kept))
        fips_channel_write(&kept, text->bytes, text->length);
    else if (fips_channel_is_ours(&original))
        fips_channel_write(&original, text->bytes, text->length);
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
