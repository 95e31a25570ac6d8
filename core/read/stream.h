// Reads a regular file, gzipped or not, through a window that moves along it, so that a trace of
// any size costs little memory. A Stream owns its window.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"

typedef struct {
    struct gzFile_s *file;
    Buf window;           // without a byte-order mark
    size_t lines_dropped; // line ends before the window
    Error failure;        // why the text ended early; empty if it did not
} Stream;

// Reads about `size` bytes. A file that cannot be opened has none. Close it in any case.
void stream_open(Stream *stream, const char *path, size_t size);
// Drops the text before `keep`, which then starts the window, and adds more. False if there is no
// more; the window has then not moved.
bool stream_advance(Stream *stream, const char *keep);
void stream_close(Stream *stream);
