#include "sinks/writer.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "runtime/messages.h"
#include "runtime/run_file.h"

enum {
    MAX_BUFFERED_BYTES = 64 << 10,
    MAX_UNSENT_BYTES = 8 << 20 /* then a slow reader is waited for, and a stopped one given up */
};

void fips_writer_open(struct fips_writer *writer, const char *path, const char *run)
{
    uint64_t seed = fips_now_ns() ^ (uint64_t)getpid() << 40 ^ (uintptr_t)&seed;
    *writer = (struct fips_writer){
        .path = path, .file.fd = -1, .stream = (uint32_t)(fips_random(&seed) % 999999999) + 1};
    if (!*path)
        return;
    bool in_use;
    const char *why = fips_capture_file_open(&writer->file, path, run, &in_use);
    if (why)
        fips_warn("cannot write %s: %s; no capture is kept", path, why);
    else if (in_use)
        fips_warn("another run is writing %s; adding to it", path);
}

static void give_up(struct fips_writer *writer, const char *why)
{
    fips_warn("cannot write %s: %s; the capture ends here", writer->path, why);
    fips_channel_close(&writer->file);
}

static void flush(struct fips_writer *writer, bool waits)
{
    struct fips_text *text = &writer->text;
    if (!text->length)
        return;
    if (fips_run_file_keep_open(&writer->file, writer->path)) {
        int error = waits ? fips_channel_write(&writer->file, text)
                          : fips_channel_offer(&writer->file, text);
        if (!error && !waits)
            return;
        if (error)
            give_up(writer, strerror(error));
    } else {
        give_up(writer, "the program closed it");
    }
    fips_text_clear(text);
}

void fips_writer_flush(struct fips_writer *writer)
{
    flush(writer, writer->text.length > MAX_UNSENT_BYTES);
    /* Only now, since the launcher adds records to the file that refer to these. */
    fips_ring_publish(&writer->ring);
}

void fips_writer_close(struct fips_writer *writer)
{
    flush(writer, true);
    fips_ring_publish(&writer->ring);
    fips_channel_close(&writer->file);
}

/* The launcher shows no images, and needs sources only to describe shaders. */
static bool is_for_ring(const struct fips_writer *writer, const char *type)
{
    static const char *const images[] = {"thumbnail", "picture", "pass_picture", "comparison",
                                         NULL};
    if (!writer->ring.shared || strcmp(type, "frame") == 0)
        return writer->ring.shared;
    return strcmp(type, "source") == 0 ? !writer->ring.shared->analyses_itself
                                       : fips_word_find(images, type) < 0;
}

FIPS_EACH_FRAME struct fips_text *fips_writer_begin(struct fips_writer *writer, const char *type)
{
    const struct fips_subscriber *subscriber = &writer->subscriber;
    if (writer->file.fd < 0 && !writer->redirect && !is_for_ring(writer, type) &&
        !(subscriber->data && subscriber->wants(subscriber->data, type)))
        return NULL;
    struct fips_text *out = writer->redirect ? writer->redirect : &writer->text;
    writer->open_type = type;
    writer->open_start = out->length;
    fips_write_raw(out, "{");
    fips_write_word(out, "type", type);
    fips_write_integer(out, "stream", writer->stream);
    return out;
}

FIPS_EACH_FRAME void fips_writer_end(struct fips_writer *writer)
{
    struct fips_text *out = writer->redirect ? writer->redirect : &writer->text;
    fips_write_raw(out, "}\n");
    if (writer->redirect)
        return;
    const char *record = out->bytes + writer->open_start;
    size_t length = out->length - writer->open_start;
    if (writer->subscriber.data && !out->failed)
        writer->subscriber.take(writer->subscriber.data, writer->open_type, record, length);
    if (is_for_ring(writer, writer->open_type) && !out->failed)
        fips_ring_add(&writer->ring, record, length, strcmp(writer->open_type, "frame") == 0);
    if (writer->file.fd < 0) {
        fips_text_clear(out);
        fips_ring_publish(&writer->ring);
    } else if (out->length > MAX_BUFFERED_BYTES)
        fips_writer_flush(writer);
}
