#include "core/run/origin.h"

#include "core/base/text.h"
#include "core/run/disk.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

Fingerprint fingerprint_file(const char *path, const Cancellation *cancellation) {
    Fingerprint print = {0};
    int fd = file_is_rereadable(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return print;
    unsigned char bytes[1 << 16];
    ssize_t count;
    while ((count = fd_read(fd, bytes, sizeof bytes)) > 0 && !is_cancelled(cancellation)) {
        print.size += (uint64_t)count;
        print.crc = (uint32_t)crc32(print.crc, bytes, (uInt)count);
    }
    close(fd);
    return count != 0 ? (Fingerprint){0} : print;
}

bool fingerprint_matches(Fingerprint a, Fingerprint b) {
    return a.size && a.size == b.size && a.crc == b.crc;
}

static bool take(char **text, const char *prefix) {
    bool found = text_starts_with(*text, prefix);
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool take_fingerprint(char **text, const char *prefix, Fingerprint *print) {
    if (!take(text, prefix))
        return false;
    print->size = strtoull(*text, text, 10);
    print->crc = (uint32_t)strtoul(*text, text, 16);
    return true;
}

static bool take_digest(char **text, uint32_t *digest) {
    if (!take(text, "\ncommand "))
        return false;
    *digest = (uint32_t)strtoul(*text, text, 16);
    return true;
}

// The path comes last, so that it may hold any character.
static bool parse(Origin *origin, char *text) {
    long version = take(&text, "nvtui-profile ") ? strtol(text, &text, 10) : 0;
    if (version < 1 || version > ORIGIN_VERSION ||
        !take_fingerprint(&text, "\nreport ", &origin->report) ||
        !take_fingerprint(&text, "\ncsv ", &origin->csv) || !take_digest(&text, &origin->digest) ||
        (version > 1 && !take_fingerprint(&text, "\ncontents ", &origin->contents)) ||
        !take(&text, "\nexecutable ") || !text_ends_with(text, "\n"))
        return false;
    origin->executable = string_printf("%.*s", (int)strlen(text) - 1, text);
    return true;
}

bool origin_read(Origin *origin, const char *stem) {
    Path path = path_with_suffix(stem, ORIGIN_SUFFIX);
    Bytes bytes = {0};
    Error ignored;
    *origin = (Origin){0};
    if (!file_is_rereadable(path.text) || !file_read(path.text, &bytes, &ignored) ||
        !parse(origin, bytes.data))
        *origin = (Origin){0};
    free(bytes.data);
    return origin->executable;
}

static void add_fingerprint(Buf *text, const char *name, Fingerprint print) {
    buf_printf(text, "%s %" PRIu64 " %08" PRIx32 "\n", name, print.size, print.crc);
}

bool origin_write(const Origin *origin, const char *stem, Error *error) {
    Path path = path_with_suffix(stem, ORIGIN_SUFFIX);
    Buf text = {0};
    buf_printf(&text, "nvtui-profile %d\n", ORIGIN_VERSION);
    add_fingerprint(&text, "report", origin->report);
    add_fingerprint(&text, "csv", origin->csv);
    buf_printf(&text, "command %08" PRIx32 "\n", origin->digest);
    add_fingerprint(&text, "contents", origin->contents);
    buf_printf(&text, "executable %s\n", origin->executable);
    bool written = file_write(path.text, text.data, text.length, error);
    buf_release(&text);
    return written;
}

void origin_release(Origin *origin) {
    free(origin->executable);
    origin->executable = NULL;
}

char *stale_mark_read(const char *stem) {
    Path path = path_with_suffix(stem, STALE_SUFFIX);
    char *text = NULL;
    if (disk_has_link(path.text)) // reports quote the reason, and a link could point to any file
        text = mem_string("it is marked as stale");
    else if (disk_has(path.text) && file_is_rereadable(path.text))
        text = disk_read_text(path.text);
    char *reason = text ? text_printf_clean("%.*s", (int)strcspn(text, "\n"), text) : NULL;
    free(text);
    return reason;
}

bool stale_mark_write(const char *stem, const char *reason, Error *error) {
    Path path = path_with_suffix(stem, STALE_SUFFIX);
    char *line = reason ? string_printf("%s\n", reason) : NULL;
    bool done =
        line ? file_write(path.text, line, strlen(line), error) : disk_remove(path.text, error);
    free(line);
    return done;
}
