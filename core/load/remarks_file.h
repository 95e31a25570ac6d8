// What a folder of results says of itself, in two small text files beside them.
#pragma once

#include "core/base/vec.h"

#define TITLE_FILE "nvtui-title.txt"
#define WARNINGS_FILE "nvtui-warnings.txt"

// The lines of such a file that are not empty, safe to show; none if it is not there. The caller
// releases them.
Strings remarks_file_read(const char *folder, const char *name);
