// The reader of the CSV that `nsys stats` writes for its reports cuda_gpu_kern_sum and
// cuda_gpu_trace. A kernel becomes a benchmark, as it does for Nsight Compute. A trace lists every
// launch, and a summary only the statistics of each kernel. Nothing here keeps a pointer.
#pragma once

#include "core/read/reader.h"

// Its format is CSV, so it takes only the text, the stream, the error and the cancellation from the
// cursor.
Reader nsys_read;

// Whether the text has the header of one of those reports. It may be cut off after that.
bool nsys_table_is_in(const char *text);
bool nsys_trace_is_in(const char *text);
// For text with no such header: if it is other output of nsys, a static message that says what it
// lacks. Otherwise NULL.
const char *nsys_table_why_absent(const char *text);

// `nsys stats` writes a file for every report, and leaves it empty if the report has no data. These
// tell from such a file's name whether it is of a report that nvtui reads, or of another.
bool nsys_names_kernel_report(const char *name);
bool nsys_names_other_report(const char *name);

typedef enum { NSYS_BY_KERNEL, NSYS_BY_SHAPE, NSYS_BY_LAUNCH, NSYS_DETAIL_COUNT } NsysDetail;

// What every report of one run says alike. Copies and memsets are left out.
typedef struct {
    NsysDetail detail;
    double launches, seconds;
} NsysOutline;

NsysOutline nsys_outline(const Result *result);
bool nsys_is_same_run(NsysOutline a, NsysOutline b);

#define NSYS_EXPORT_COMMAND "nsys stats --format csv:mem=B --report cuda_gpu_trace"
