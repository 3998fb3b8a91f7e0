#include "capture/decoder.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "cli.h"

enum {
    GZIP_WINDOW_BITS = 16 + MAX_WBITS /* the 16 asks for gzip's header and checksum */
};

enum coding {
    UNKNOWN, /* until the next bytes tell */
    PLAIN,
    GZIP,
    ZSTD
};

struct decoder {
    enum coding coding;
    bool is_text;
    z_stream gzip;
    ZSTD_DCtx *zstd;
};

struct decoder *decoder_create(bool is_text)
{
    struct decoder *decoder = must(calloc(1, sizeof *decoder));
    decoder->is_text = is_text;
    decoder->zstd = must(ZSTD_createDCtx());
    must_succeed(inflateInit2(&decoder->gzip, GZIP_WINDOW_BITS) == Z_OK);
    return decoder;
}

void decoder_destroy(struct decoder *decoder)
{
    if (!decoder)
        return;
    inflateEnd(&decoder->gzip);
    ZSTD_freeDCtx(decoder->zstd);
    free(decoder);
}

/* UNKNOWN if the bytes end within a magic number. */
static enum coding recognise(const struct bytes *in)
{
    static const struct {
        const char *magic;
        unsigned char first_mask;
        enum coding coding;
    } kinds[] = {{"\x1f\x8b", 0xff, GZIP},
                 {"\x28\xb5\x2f\xfd", 0xff, ZSTD},
                 {"\x50\x2a\x4d\x18", 0xf0, ZSTD}}; /* a skippable frame, as pzstd writes */
    if (!in->length)
        return UNKNOWN;
    for (size_t i = 0; i < FIPS_COUNT(kinds); i++) {
        size_t length = strlen(kinds[i].magic);
        if ((*in->at & kinds[i].first_mask) == *kinds[i].magic &&
            memcmp(in->at + 1, kinds[i].magic + 1, FIPS_MIN(length, in->length) - 1) == 0)
            return in->length < length ? UNKNOWN : kinds[i].coding;
    }
    return PLAIN;
}

static void advance(struct bytes *bytes, size_t length)
{
    bytes->at += length;
    bytes->length -= length;
}

static void copy_plain(struct decoder *decoder, struct bytes *in, struct bytes *out)
{
    size_t length = FIPS_MIN(in->length, out->length);
    const char *newline = decoder->is_text ? memchr(in->at, '\n', length) : NULL;
    if (newline) {
        length = (size_t)(newline + 1 - in->at);
        decoder->coding = UNKNOWN;
    }
    memcpy(out->at, in->at, length);
    advance(in, length);
    advance(out, length);
}

static const char *unpack_gzip(struct decoder *decoder, struct bytes *in, struct bytes *out)
{
    z_stream *stream = &decoder->gzip;
    stream->next_in = (Bytef *)in->at;
    stream->avail_in = (uInt)in->length;
    stream->next_out = (Bytef *)out->at;
    stream->avail_out = (uInt)out->length;
    int status = inflate(stream, Z_NO_FLUSH);
    advance(in, in->length - stream->avail_in);
    advance(out, out->length - stream->avail_out);
    if (status == Z_STREAM_END) {
        decoder->coding = UNKNOWN;
        status = inflateReset(stream);
    }
    return status == Z_OK || status == Z_BUF_ERROR ? NULL
           : stream->msg                           ? stream->msg
                                                   : zError(status);
}

static const char *unpack_zstd(struct decoder *decoder, struct bytes *in, struct bytes *out)
{
    ZSTD_inBuffer from = {in->at, in->length};
    ZSTD_outBuffer to = {out->at, out->length};
    size_t result = ZSTD_decompressStream(decoder->zstd, &to, &from);
    advance(in, from.pos);
    advance(out, to.pos);
    if (!result)
        decoder->coding = UNKNOWN;
    return ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

const char *decoder_step(struct decoder *decoder, struct bytes *in, struct bytes *out)
{
    if (decoder->coding == UNKNOWN)
        decoder->coding = recognise(in);
    if (decoder->coding == GZIP)
        return unpack_gzip(decoder, in, out);
    if (decoder->coding == ZSTD)
        return unpack_zstd(decoder, in, out);
    if (decoder->coding == PLAIN)
        copy_plain(decoder, in, out);
    return NULL;
}

bool decoder_is_in_stream(const struct decoder *decoder)
{
    return decoder->coding == GZIP || decoder->coding == ZSTD;
}
