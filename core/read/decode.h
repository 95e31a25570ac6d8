// Undoes the ways in which a text file gets saved: gzip, UTF-16 and a byte-order mark.
#pragma once

#include "core/base/file.h"

// Replaces the bytes with uncompressed UTF-8. The caller still owns them, after a failure too.
bool decode_text(Bytes *bytes, const Cancellation *cancellation, Error *error);
