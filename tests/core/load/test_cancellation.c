// Each step of loading fails once it is cancelled, and succeeds on the same input if it is not.
#include "core/load/format.h"
#include "core/load/result_file.h"
#include "core/read/decode.h"
#include "tests/support/support.h"

#include <string.h>

static Cancellation cancellation;

static void request(void) {
    Error error;
    cr_assert(cancellation_init(&cancellation, &error));
    cancellation_request(&cancellation);
}

static void release(void) {
    cancellation_release(&cancellation);
}

TestSuite(cancellation, .init = request, .fini = release);

Test(cancellation, stops_every_reader) {
    static const char *const texts[] = {
        "{\"benchmarks\": [{\"name\": \"b\", \"states\": [{}]}]}",
        "{\"benchmarks\": [{\"name\": \"b\", \"real_time\": 1}]}",
        "{\"benchmarks\": [{\"name\": \"b\", \"stats\": {\"mean\": 1}}]}",
        "ID,Kernel Name,gpu__time_duration.sum\n,,ns\n0,f,5\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Result *result;
        Error error;
        size_t length = strlen(texts[i]);
        cr_expect_eq(read_result_text("x", texts[i], length, NULL, &result, &error), READ_DONE);
        result_unref(result);
        cr_expect_eq(read_result_text("x", texts[i], length, &cancellation, &result, &error),
                     READ_FAILED);
        cr_expect_null(result);
    }
}

Test(cancellation, stops_gunzipping) {
    static const char gzipped[] = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03"
                                  "\xab\xae\x05\x00\x43\xbf\xa6\xa3\x02\x00\x00\x00";
    Bytes bytes = {memcpy(mem_zeroed(sizeof gzipped, 1), gzipped, sizeof gzipped),
                   sizeof gzipped - 1};
    Error error;
    cr_expect_not(decode_text(&bytes, &cancellation, &error));
    cr_expect(decode_text(&bytes, NULL, &error));
    cr_expect_str_eq(bytes.data, "{}");
    free(bytes.data);
}

Test(cancellation, stops_reading_an_endless_file) {
    Bytes bytes;
    Result *result;
    Error error;
    cr_expect_not(file_read_cancellable("/dev/zero", &cancellation, &bytes, &error));
    cr_expect_not_null(strstr(error.text, "cancel"), "%s", error.text);
    cr_expect_eq(result_file_load("/dev/zero", &(ReadOptions){0}, &cancellation, &result, &error),
                 READ_FAILED);
    cr_expect_str_eq(error.text, "/dev/zero: reading was cancelled");
}
