#include "core/read/provenance.h"

#include "core/base/text.h"

#include <ctype.h>
#include <time.h>

// The year 10000.
static const double LAST_DATE = 253402300800;

int date_next_field(const char **text, int digits, const char *separators) {
    int value = 0;
    for (; digits > 0 && isdigit((unsigned char)**text); digits--)
        value = 10 * value + *(*text)++ - '0';
    *text += **text && strchr(separators, **text);
    return value;
}

// Seconds since 1970, from ISO 8601 or Google Benchmark's older "2015/03/17-18:40:25". A time with
// no zone is taken as UTC. 0 if the text is not such a date.
static double date_parse(const char *text) {
    struct tm fields = {.tm_year = date_next_field(&text, 4, "-/") - 1900};
    fields.tm_mon = date_next_field(&text, 2, "-/") - 1;
    fields.tm_mday = date_next_field(&text, 2, "T -");
    fields.tm_hour = date_next_field(&text, 2, ":");
    fields.tm_min = date_next_field(&text, 2, ":");
    fields.tm_sec = date_next_field(&text, 2, "");
    if (fields.tm_year < 70 || fields.tm_mon < 0 || fields.tm_mon > 11 || !fields.tm_mday)
        return 0;
    double seconds = (double)timegm(&fields) + (*text == '.' ? strtod(text, NULL) : 0);
    text += strspn(text, ".0123456789 ");
    if (*text == '+' || *text == '-') {
        int sign = *text++ == '+' ? 1 : -1, hours = date_next_field(&text, 2, ":");
        seconds -= sign * 60 * (60 * hours + date_next_field(&text, 2, ""));
    }
    return seconds > 0 && seconds < LAST_DATE ? seconds : 0;
}

// The same from a number of seconds or of milliseconds.
static double date_from_number(double number) {
    double seconds = number < LAST_DATE ? number : number / 1000;
    return seconds > 0 && seconds < LAST_DATE ? seconds : 0;
}

size_t commit_hash_length(const char *text) {
    size_t length = strspn(text, "0123456789abcdefABCDEF");
    return length >= 7 && length <= 64 && !isalnum((unsigned char)text[length]) ? length : 0;
}

// pytest-benchmark and github-action-benchmark give a commit as an object. Outside a repository
// the former's id is "unversioned".
static void read_commit(Builder *builder, const cJSON *value) {
    const char *hash = cJSON_IsString(value) ? value->valuestring : json_string(value, "id");
    if (hash && commit_hash_length(hash) && !hash[commit_hash_length(hash)])
        builder->result->commit = builder_text(builder, hash);
}

// NVBench's meta.version.nvbench.git_sha is NVBench's own commit, so it is not looked for.
void provenance_read_member(Builder *builder, const char *name, const cJSON *value) {
    static const char *const commits[] = {"commit",   "commit_info", "commit_id", "commit_hash",
                                          "git_hash", "git_commit",  "git_sha",   NULL};
    static const char *const dates[] = {"date", "datetime", "timestamp", NULL};
    static const char *const drivers[] = {"driver", "driver_version", "gpu_driver_version",
                                          "cuda_driver_version", NULL};
    Result *result = builder->result;
    Label spare;
    if (!value)
        return;
    if (!result->commit && text_is_among(name, commits))
        read_commit(builder, value);
    else if (result->date == 0 && text_is_among(name, dates))
        result->date = cJSON_IsString(value) ? date_parse(value->valuestring)
                                             : date_from_number(cJSON_GetNumberValue(value));
    else if (!result->driver && text_is_among(name, drivers) && json_scalar(value, &spare))
        result->driver = builder_text(builder, json_scalar(value, &spare));
}

void provenance_read(Builder *builder, const cJSON *record) {
    for (const cJSON *member = json_first(record, cJSON_Object); member; member = member->next)
        provenance_read_member(builder, member->string, member);
}
