// The report and the pictures are written only at the end of a job, which may be hours away.
#pragma once

#include "src/options/options.h"

// Fails if it is plain by now that one of them cannot be written. It makes no file or folder.
bool outputs_check(const Options *options, Error *error);
