#include "core/read/decode.h"

#include "core/base/text.h"
#include "core/read/reader.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { GZIP_ONLY = 16 + MAX_WBITS, INFLATE_STEP = 1 << 20 };

static void replace_bytes(Bytes *bytes, Bytes with) {
    free(bytes->data);
    *bytes = with;
}

// Inflating up to the size limit takes seconds, so a decompression bomb is recognised earlier by
// its compression ratio. Real results compress about 30 to 1.
static bool is_bomb(size_t inflated, size_t consumed, size_t packed) {
    enum { ENOUGH_TO_TELL = 32 << 20, ABSURD_RATIO = 250 };
    double ratio = (double)inflated / (double)(consumed + 1);
    return inflated >= ENOUGH_TO_TELL && ratio > ABSURD_RATIO &&
           ratio * (double)packed > (double)FILE_SIZE_LIMIT;
}

// Inflates every member into `out`, or with no `out` only measures them. Returns a zlib status.
static int inflate_all(const Bytes *packed, const Cancellation *cancellation, char *out,
                       size_t *length) {
    char *scratch = out ? NULL : mem_resize(NULL, INFLATE_STEP, 1);
    z_stream stream = {.next_in = (Bytef *)packed->data, .avail_in = (uInt)packed->length};
    int status = inflateInit2(&stream, GZIP_ONLY);
    size_t total = 0;
    while (status == Z_OK && total <= FILE_SIZE_LIMIT && !is_cancelled(cancellation)) {
        uInt room =
            out && *length - total < INFLATE_STEP ? (uInt)(*length + 1 - total) : INFLATE_STEP;
        stream.next_out = (Bytef *)(out ? out + total : scratch);
        stream.avail_out = room;
        status = inflate(&stream, Z_NO_FLUSH);
        total += room - stream.avail_out;
        if (!out && is_bomb(total, packed->length - stream.avail_in, packed->length))
            total = FILE_SIZE_LIMIT + 1;
        if (status == Z_STREAM_END && stream.avail_in > 0)
            status = inflateReset(&stream);
    }
    inflateEnd(&stream);
    free(scratch);
    *length = total;
    return status;
}

// Measures first, so that a bomb is refused before it has taken any memory.
static bool gunzip(Bytes *bytes, const Cancellation *cancellation, Error *error) {
    Bytes inflated = {0};
    int status = inflate_all(bytes, cancellation, NULL, &inflated.length);
    if (inflated.length > FILE_SIZE_LIMIT)
        return fail(error, "unpacks to more than the limit of " FILE_SIZE_LIMIT_NAME);
    if (status != Z_STREAM_END)
        return fail(error, "the gzip data is %s", status == Z_BUF_ERROR ? "truncated" : "damaged");
    inflated.data = malloc(inflated.length + 1);
    if (!inflated.data ||
        inflate_all(bytes, cancellation, inflated.data, &inflated.length) != Z_STREAM_END) {
        free(inflated.data);
        return fail(error, "not enough memory to unpack it");
    }
    inflated.data[inflated.length] = '\0';
    replace_bytes(bytes, inflated);
    return true;
}

static uint32_t unit_at(const Bytes *bytes, size_t at, bool big_endian) {
    const unsigned char *pair = (const unsigned char *)bytes->data + at;
    return at + 1 < bytes->length ? (uint32_t)(pair[!big_endian] << 8 | pair[big_endian]) : 0;
}

static void from_utf16(Bytes *bytes, bool big_endian, const Cancellation *cancellation) {
    Buf text = {0};
    for (size_t at = 0; at + 1 < bytes->length && !is_cancelled(cancellation); at += 2) {
        uint32_t unit = unit_at(bytes, at, big_endian), low = unit_at(bytes, at + 2, big_endian);
        if ((unit & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00) {
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
            at += 2;
        }
        utf8_add(&text, unit);
    }
    size_t length = text.length;
    replace_bytes(bytes, (Bytes){buf_take(&text), length});
}

// Without a byte-order mark, UTF-16 is recognised by the zero byte of its first character.
static bool is_utf16(const Bytes *bytes, bool big_endian) {
    uint32_t first = unit_at(bytes, 0, big_endian);
    return first == 0xfeff || (first > 0 && first < 0x80);
}

bool decode_text(Bytes *bytes, const Cancellation *cancellation, Error *error) {
    if (text_starts_with(bytes->data, "\x1f\x8b") && !gunzip(bytes, cancellation, error))
        return false;
    if (is_utf16(bytes, false) || is_utf16(bytes, true))
        from_utf16(bytes, is_utf16(bytes, true), cancellation);
    if (text_starts_with(bytes->data, BYTE_ORDER_MARK)) {
        bytes->length -= 3;
        memmove(bytes->data, bytes->data + 3, bytes->length + 1);
    }
    return !is_cancelled(cancellation) || fail(error, CANCELLED_MESSAGE);
}
