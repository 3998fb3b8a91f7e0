#include "sinks/writer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "preload/process.h"
#include "runtime/messages.h"
#include "runtime/run_file.h"

enum {
    MAX_GATHERED_BYTES = 64 << 10
};

struct fips_text fips_written;

static struct fips_channel channel = {.fd = -1};
static uint32_t stream;
static const struct fips_tap *tap;
static struct fips_text *diversion;
static const char *open_type;
static size_t open_start;

void fips_writer_start(const char *run)
{
    uint64_t seed = fips_now_ns() ^ (uint64_t)getpid() << 40 ^ (uintptr_t)&seed;
    stream = (uint32_t)(fips_random(&seed) % 999999999) + 1;
    if (!*fips_settings.output)
        return;
    bool in_use;
    int error = fips_capture_file_open(&channel, fips_settings.output, run, &in_use);
    if (error)
        fips_warn("cannot write %s: %s; no capture is kept", fips_settings.output, strerror(error));
    else if (in_use)
        fips_warn("another run is writing %s; adding to it", fips_settings.output);
}

uint32_t fips_writer_stream(void)
{
    return stream;
}

bool fips_writer_has_file(void)
{
    return channel.fd >= 0;
}

void fips_writer_tap(const struct fips_tap *new_tap)
{
    tap = new_tap;
}

void fips_writer_divert(struct fips_text *text)
{
    diversion = text;
}

static void give_up(const char *why)
{
    fips_warn("cannot write %s: %s; the capture ends here", fips_settings.output, why);
    fips_writer_forget();
}

void fips_writer_flush(void)
{
    if (!fips_written.length)
        return;
    if (!fips_channel_is_ours(&channel) &&
        !fips_capture_file_reopen(&channel, fips_settings.output)) {
        give_up("the program closed it");
        return;
    }
    int error = fips_written.failed
                    ? ENOMEM
                    : fips_channel_write(&channel, fips_written.bytes, fips_written.length);
    fips_text_clear(&fips_written);
    if (error)
        give_up(strerror(error));
}

void fips_write_key(const char *key)
{
    bool is_first = fips_written.length && fips_written.bytes[fips_written.length - 1] == '{';
    fips_text_add(&fips_written, is_first ? "\"" : ",\"");
    fips_text_add(&fips_written, key);
    fips_text_add(&fips_written, "\":");
}

void fips_write_integer(const char *key, uint64_t value)
{
    if (value) {
        fips_write_key(key);
        fips_text_integer(&fips_written, value);
    }
}

void fips_write_flag(const char *key, bool value)
{
    if (value) {
        fips_write_key(key);
        fips_text_add(&fips_written, "true");
    }
}

void fips_write_string(const char *key, const char *value)
{
    if (*value) {
        fips_write_key(key);
        fips_text_json(&fips_written, value, strlen(value));
    }
}

void fips_write_array(const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fips_text_add(&fips_written, i ? "," : "[");
        fips_text_integer(&fips_written, values[i]);
    }
    fips_text_add(&fips_written, "]");
}

bool fips_write_begin(const char *type)
{
    if (channel.fd < 0 && !diversion && !(tap && tap->wants(type)))
        return false;
    open_type = type;
    open_start = fips_written.length;
    fips_text_add(&fips_written, "{");
    fips_write_string("type", type);
    fips_write_integer("stream", stream);
    return true;
}

void fips_write_end(void)
{
    fips_text_add(&fips_written, "}\n");
    const char *record = fips_text_string(&fips_written) + open_start;
    size_t length = fips_written.length - open_start;
    if (diversion && !fips_written.failed)
        fips_text_bytes(diversion, record, length);
    else if (tap && !fips_written.failed)
        tap->take(open_type, record, length);

    if (channel.fd < 0)
        fips_text_clear(&fips_written);
    else if (diversion)
        fips_written.length = open_start;
    else if (fips_written.length > MAX_GATHERED_BYTES)
        fips_writer_flush();
}

void fips_writer_stop(void)
{
    fips_writer_flush();
    fips_writer_forget();
}

void fips_writer_forget(void)
{
    fips_channel_close(&channel);
    fips_text_clear(&fips_written);
}
