#include "core/load/remarks_file.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <string.h>

Strings remarks_file_read(const char *folder, const char *name) {
    char *path = path_join(folder, name);
    Strings lines = {0};
    Bytes bytes = {0};
    Error ignored;
    if (file_is_rereadable(path))
        file_read(path, &bytes, &ignored);
    for (char *rest = bytes.data; rest;) {
        const char *line = strsep(&rest, "\r\n");
        if (*line)
            vec_push(&lines, text_printf_clean("%s", line));
    }
    free(bytes.data);
    free(path);
    return lines;
}
