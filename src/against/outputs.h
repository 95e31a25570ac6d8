// The report and the pictures that a job of `nvtui against` writes when it has measured.
#pragma once

#include "src/options/options.h"

// They are written at the end, perhaps hours later, so this checks now that they can be. It creates
// no file or folder.
bool outputs_check(const Options *options, Error *error);
// Whether the file at this path is one of them, or receives standard output or standard error.
bool outputs_include(const Options *options, const char *path);
