#include "runtime/messages.h"

#include <unistd.h>

#include "model/table.h"

void fips_messages_init(void)
{
    fips_stderr.original = fips_channel_watch(STDERR_FILENO);
}

void fips_messages_start(void)
{
    if (fips_channel_is_ours(&fips_stderr.original))
        fips_stderr.kept = fips_channel_duplicate(fips_stderr.original.fd);
    fips_stderr.has_colour = fips_table_wants_colour(fips_stderr.kept.fd);
}

void fips_messages_print(const struct fips_text *text)
{
    if (!text->length)
        return;
    /* If memory ran out, part of a message is better than none. */
    const struct fips_text part = {.bytes = text->bytes, .length = text->length};
    if (fips_channel_is_ours(&fips_stderr.kept))
        fips_channel_write(&fips_stderr.kept, &part);
    else if (fips_channel_is_ours(&fips_stderr.original))
        fips_channel_write(&fips_stderr.original, &part);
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
