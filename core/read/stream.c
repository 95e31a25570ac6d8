#include "core/read/stream.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

// A step fits in a processor's cache.
enum { STEP = 256 << 10, WINDOW_LIMIT = 256 << 20 };

static void append(Stream *stream, size_t size) {
    Buf *window = &stream->window;
    if (window->capacity <= window->length + size)
        window->data = mem_resize(window->data, window->capacity = window->length + size + 1, 1);
    int count = gzread(stream->file, window->data + window->length, (unsigned)size);
    window->length += count > 0 ? (size_t)count : 0;
    window->data[window->length] = '\0';
}

static void drop(Stream *stream, size_t length) {
    Buf *window = &stream->window;
    size_t lines = 0;
    for (size_t i = 0; i < length; i++)
        lines += window->data[i] == '\n';
    stream->lines_dropped += lines;
    window->length -= length;
    memmove(window->data, window->data + length, window->length + 1);
}

void stream_open(Stream *stream, const char *path, size_t size) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    *stream = (Stream){.file = fd >= 0 ? gzdopen(fd, "rb") : NULL};
    if (stream->file)
        append(stream, size);
    else if (fd >= 0)
        close(fd);
    if (text_starts_with(buf_text(&stream->window), BYTE_ORDER_MARK))
        drop(stream, strlen(BYTE_ORDER_MARK));
}

static bool has_more(Stream *stream) {
    int next = gzgetc(stream->file), status;
    if (next >= 0)
        return gzungetc(next, stream->file) >= 0;
    gzerror(stream->file, &status);
    if (status == Z_ERRNO)
        return fail(&stream->failure, "it cannot be read to its end");
    return status != Z_OK && fail(&stream->failure, "the gzip data is %s",
                                  status == Z_BUF_ERROR ? "truncated" : "damaged");
}

// The window doubles for a long value, so that it is scanned only a few times.
bool stream_advance(Stream *stream, const char *keep) {
    size_t dropped = (size_t)(keep - stream->window.data), kept = stream->window.length - dropped;
    if (kept >= WINDOW_LIMIT)
        return fail(&stream->failure, "one line or value is longer than the limit of 256 MiB");
    if (!has_more(stream))
        return false;
    drop(stream, dropped);
    append(stream, kept > STEP ? kept : STEP);
    return true;
}

void stream_close(Stream *stream) {
    if (stream->file)
        gzclose(stream->file);
    buf_release(&stream->window);
}
