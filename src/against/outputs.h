// The report and the pictures of a job, which are written at its end, perhaps hours later.
#pragma once

#include "src/options/options.h"

// Whether they can be written. It creates no file or folder.
bool outputs_check(const Options *options, Error *error);
// Whether the file is one of them, or receives standard output or standard error.
bool outputs_include(const Options *options, const char *path);
