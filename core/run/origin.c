#include "core/run/origin.h"

#include "core/base/file.h"
#include "core/base/number.h"
#include "core/base/text.h"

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
    if (!take(&text, label_printf("nvtui-profile %d", ORIGIN_VERSION).text) ||
        !take_fingerprint(&text, "\nreport ", &origin->report) ||
        !take_fingerprint(&text, "\ncsv ", &origin->csv) || !take_digest(&text, &origin->digest) ||
        !take(&text, "\nexecutable ") || !text_ends_with(text, "\n"))
        return false;
    origin->executable = string_printf("%.*s", (int)strlen(text) - 1, text);
    return true;
}

bool origin_read(Origin *origin, const char *stem) {
    char *path = string_printf("%s" ORIGIN_SUFFIX, stem);
    Bytes bytes = {0};
    Error ignored;
    *origin = (Origin){0};
    if (!file_is_rereadable(path) || !file_read(path, &bytes, &ignored) ||
        !parse(origin, bytes.data))
        *origin = (Origin){0};
    free(bytes.data);
    free(path);
    return origin->executable;
}

bool origin_write(const Origin *origin, const char *stem, Error *error) {
    char *path = string_printf("%s" ORIGIN_SUFFIX, stem);
    char *text =
        string_printf("nvtui-profile %d\nreport %" PRIu64 " %08" PRIx32 "\ncsv %" PRIu64
                      " %08" PRIx32 "\ncommand %08" PRIx32 "\nexecutable %s\n",
                      ORIGIN_VERSION, origin->report.size, origin->report.crc, origin->csv.size,
                      origin->csv.crc, origin->digest, origin->executable);
    bool written = file_write(path, text, strlen(text), error);
    free(text);
    free(path);
    return written;
}

void origin_release(Origin *origin) {
    free(origin->executable);
    origin->executable = NULL;
}
