#include "core/load/contents.h"

#include "core/read/decode.h"
#include "core/read/ncu_report.h"
#include "core/read/ncu_table.h"

#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <zlib.h>

enum { CSV_HEAD = 1 << 16, OTHER_HEAD = 1 << 12 };

static bool has_extension(const char *name, const char *extension) {
    size_t length = strlen(name), wanted = strlen(extension);
    return length >= wanted && strcasecmp(name + length - wanted, extension) == 0;
}

bool is_named_json(const char *name) {
    return has_extension(name, ".json") || has_extension(name, ".json.gz");
}

bool is_named_csv(const char *name) {
    return has_extension(name, ".csv") || has_extension(name, ".csv.gz");
}

// Unpacked and decoded as far as it goes. The caller frees it.
static Bytes read_head(const char *path, unsigned size) {
    Bytes head = {.data = mem_zeroed(size + 1, 1)};
    Error ignored;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    gzFile packed = fd >= 0 ? gzdopen(fd, "rb") : NULL;
    int count = packed ? gzread(packed, head.data, size) : 0;
    head.length = count > 0 ? (size_t)count : 0;
    if (packed)
        gzclose(packed);
    else if (fd >= 0)
        close(fd);
    decode_text(&head, &ignored);
    return head;
}

static bool looks_like_result(const char *head) {
    return head[strspn(head, " \t\r\n")] == '{' &&
           (strstr(head, "\"benchmarks\"") || strstr(head, "\"argv\"") ||
            strstr(head, "\"machine_info\""));
}

// Most CSV files are of other things, so their name is not enough. The output of the profiled
// program comes before an export's header, and can be of any length.
Contents contents_of(const char *path) {
    if (is_named_json(path))
        return HOLDS_JSON;
    if (path[ncu_report_stem_length(path)])
        return HOLDS_KERNELS;
    bool is_csv = is_named_csv(path);
    Bytes head = read_head(path, is_csv ? CSV_HEAD : OTHER_HEAD);
    bool has_kernels = ncu_is_report(head.data, head.length) || ncu_table_is_in(head.data) ||
                       (is_csv && strstr(head.data, "==PROF== Connected"));
    bool has_json = looks_like_result(head.data);
    free(head.data);
    return has_json ? HOLDS_JSON : has_kernels ? HOLDS_KERNELS : HOLDS_NOTHING;
}
