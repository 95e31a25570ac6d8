// The reader of the PyTorch profiler's traces, which its library Kineto writes in Chrome's Trace
// Event Format. It takes the GPU's kernels, copies and memsets, and steps over all other events.
#pragma once

#include "core/read/reader.h"

// The cursor may have a stream.
Reader kineto_read;

// Whether the text, which may be cut off, starts as a trace.
bool kineto_starts(const char *text);
