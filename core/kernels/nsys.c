#include "core/kernels/nsys.h"

#include "core/base/text.h"
#include "core/kernels/counter.h"
#include "core/kernels/emit.h"
#include "core/kernels/name.h"
#include "core/kernels/roofline.h"
#include "core/kernels/totals.h"
#include "core/kernels/trace.h"
#include "core/read/catalog.h"
#include "core/read/csv.h"
#include "core/read/local_number.h"
#include "core/read/quantity.h"

// ---- The rows of one report, among the log lines and the other reports around them ----

typedef enum { NSYS_NO_REPORT, NSYS_SUMMARY, NSYS_TRACE } NsysReport;

typedef enum {
    NSYS_TOTAL, // of a summary
    NSYS_INSTANCES,
    NSYS_MEAN,
    NSYS_MEDIAN,
    NSYS_MIN,
    NSYS_MAX,
    NSYS_STDEV,
    NSYS_GRID, // only cuda_gpu_kern_gb_sum and some versions of the summary have these two
    NSYS_BLOCK,
    NSYS_DURATION, // of a trace
    NSYS_GRID_X,
    NSYS_GRID_Y,
    NSYS_GRID_Z,
    NSYS_BLOCK_X,
    NSYS_BLOCK_Y,
    NSYS_BLOCK_Z,
    NSYS_REGISTERS,
    NSYS_STATIC_SHARED,
    NSYS_DYNAMIC_SHARED,
    NSYS_BYTES,
    NSYS_DEVICE,
    NSYS_NAME,
    NSYS_COLUMN_COUNT,
} NsysColumn;

typedef struct {
    Csv csv; // at the current row
    NsysReport report;
    size_t width;                      // of the current table; 0 within another report
    size_t columns[NSYS_COLUMN_COUNT]; // SIZE_MAX for one that the table lacks
    Heading headings[NSYS_COLUMN_COUNT];
    Label header_line;
    char mark;
} NsysTable;

static const struct {
    const char *name, *older_name;
    Unit unit;
    NsysReport required_by;
} known[NSYS_COLUMN_COUNT] = {
    [NSYS_NAME] = {.name = "Name"},
    [NSYS_TOTAL] = {"Total Time", NULL, UNIT_SECONDS, NSYS_SUMMARY},
    [NSYS_INSTANCES] = {"Instances", NULL, UNIT_NONE, NSYS_SUMMARY},
    [NSYS_MEAN] = {"Avg", "Average", UNIT_SECONDS, NSYS_SUMMARY},
    [NSYS_MEDIAN] = {"Med", "Median", .unit = UNIT_SECONDS},
    [NSYS_MIN] = {"Min", "Minimum", .unit = UNIT_SECONDS},
    [NSYS_MAX] = {"Max", "Maximum", .unit = UNIT_SECONDS},
    [NSYS_STDEV] = {"StdDev", .unit = UNIT_SECONDS},
    [NSYS_GRID] = {.name = "GridXYZ"},
    [NSYS_BLOCK] = {.name = "BlockXYZ"},
    [NSYS_DURATION] = {"Duration", NULL, UNIT_SECONDS, NSYS_TRACE},
    [NSYS_GRID_X] = {.name = "GrdX"},
    [NSYS_GRID_Y] = {.name = "GrdY"},
    [NSYS_GRID_Z] = {.name = "GrdZ"},
    [NSYS_BLOCK_X] = {.name = "BlkX"},
    [NSYS_BLOCK_Y] = {.name = "BlkY"},
    [NSYS_BLOCK_Z] = {.name = "BlkZ"},
    [NSYS_REGISTERS] = {.name = "Reg/Trd"},
    [NSYS_STATIC_SHARED] = {"StcSMem", .unit = UNIT_BYTES},
    [NSYS_DYNAMIC_SHARED] = {"DymSMem", .unit = UNIT_BYTES},
    [NSYS_BYTES] = {"Bytes", .unit = UNIT_BYTES},
    [NSYS_DEVICE] = {.name = "Device"},
};

static size_t find_column(const Csv *csv, NsysColumn column) {
    const char *older = known[column].older_name;
    for (size_t i = 0; i < csv->starts.count; i++)
        if (heading_has_name(csv_cell(csv, i), known[column].name) ||
            (older && heading_has_name(csv_cell(csv, i), older)))
            return i;
    return SIZE_MAX;
}

static bool has_column(const Csv *csv, NsysColumn column) {
    return find_column(csv, column) != SIZE_MAX;
}

// The summaries of API calls and NVTX ranges have "Num Calls" for "Instances", or "Range" for
// "Name".
static bool is_header(const Csv *csv, const void *context) {
    NsysReport report = *(const NsysReport *)context;
    for (NsysColumn column = 0; column < NSYS_COLUMN_COUNT; column++)
        if (known[column].required_by == report && !has_column(csv, column))
            return false;
    return has_column(csv, NSYS_NAME) && (report != NSYS_TRACE || has_column(csv, NSYS_GRID_X));
}

// The first test spares a large text of another format from being parsed line by line.
static bool has_report(const char *text, NsysReport report, NsysColumn telling) {
    if (!strstr(text, known[telling].name))
        return false;
    Csv csv = {text, .end = text + strlen(text)};
    return csv_find_header(&csv, is_header, &report);
}

// A trace has all that the summary of the same run has, so it is the one read if the text has both.
static NsysReport report_in(const char *text) {
    if (nsys_trace_is_in(text))
        return NSYS_TRACE;
    return has_report(text, NSYS_SUMMARY, NSYS_INSTANCES) ? NSYS_SUMMARY : NSYS_NO_REPORT;
}

// A cell of the current row; "" if the table lacks it.
static const char *cell_of(const NsysTable *table, NsysColumn column) {
    return csv_cell(&table->csv, table->columns[column]);
}

// Older versions leave some units out. Those are then the total's, or nanoseconds, or bytes.
static void take_header(NsysTable *table) {
    table->width = csv_width(&table->csv);
    table->header_line = label_printf("%zu", table->csv.line);
    const char *unknown = NULL;
    for (NsysColumn column = 0; column < NSYS_COLUMN_COUNT; column++) {
        table->columns[column] = find_column(&table->csv, column);
        const char *text = cell_of(table, column);
        Heading *heading = &table->headings[column];
        *heading = heading_parse(text);
        if (heading->unit == known[column].unit)
            continue;
        if (text[heading->name_length])
            unknown = text;
        else if (known[column].unit == UNIT_SECONDS)
            heading->power = column == NSYS_TOTAL ? -9 : table->headings[NSYS_TOTAL].power;
    }
    if (unknown)
        csv_fail(&table->csv, "the unit of '%.40s' is not known", unknown);
}

static bool has_number(const Csv *csv) {
    for (size_t i = 0; i < csv->starts.count; i++)
        if (local_number_is_valid(csv_cell(csv, i)))
            return true;
    return false;
}

// Every report has a column with a unit.
static bool is_other_header(const Csv *csv) {
    for (size_t i = 0; i < csv->starts.count && csv_width(csv) > 2; i++)
        if (heading_parse(csv_cell(csv, i)).unit != UNIT_NONE && strchr(csv_cell(csv, i), '('))
            return true;
    return false;
}

// A line with a number among its cells is a row, or what is left of one. So is a record that a
// stray quote has made of several lines, since rows would be lost in it.
static bool next_row(NsysTable *table) {
    Csv *csv = &table->csv;
    while (!csv->failed &&
           csv_next_with_bare_quotes(csv, table->width ? table->columns[NSYS_NAME] : SIZE_MAX)) {
        if (csv->is_truncated || csv->lines_read > csv->line)
            return csv_fail(csv, "a quote is not closed");
        if (has_number(csv)) {
            if (table->width)
                return csv_check_width(csv, table->width) &&
                       (*cell_of(table, NSYS_NAME) ||
                        csv_fail(csv, "the row has no kernel's name"));
        } else if (is_header(csv, &table->report)) {
            take_header(table);
        } else if (is_other_header(csv)) {
            table->width = 0;
        }
    }
    return false;
}

// nsys itself always writes a point, but a spreadsheet may have saved the file since. The cursor
// must not have read a record yet, or its copy would share the cells.
static char find_decimal_mark(NsysTable table) {
    enum { ENOUGH_ROWS = 1000 };
    Error ignored;
    table.csv.error = &ignored;
    table.csv.stream = NULL;
    DecimalMarkVotes votes = {0};
    for (int row = 0; row < ENOUGH_ROWS && next_row(&table); row++) {
        for (NsysColumn column = 0; column < NSYS_COLUMN_COUNT; column++) {
            const char *cell = cell_of(&table, column);
            Label number = quantity_number_part(cell);
            bool is_in_ns = table.headings[column].power == -9 && text_equal(number.text, cell);
            if (known[column].unit != UNIT_NONE)
                decimal_mark_vote(&votes, number.text, is_in_ns);
        }
    }
    csv_release(&table.csv);
    return decimal_mark_by_majority(&votes);
}

// A cell as a number in base units; NAN if it is absent. Anything else there, and the absence of a
// number that every row of the report has, fails the cursor.
static double number_of(NsysTable *table, NsysColumn column) {
    const char *cell = cell_of(table, column);
    Quantity number;
    if (quantity_read(cell, table->mark, &table->headings[column], &number) && number.value >= 0 &&
        (!number.has_own_unit || (number.unit.unit && number.unit.unit == known[column].unit)))
        return number.value;
    if (known[column].required_by == table->report || (*cell && !text_equal(cell, "None")))
        csv_fail(&table->csv, "%s is '%.40s', not a number of zero or more", known[column].name,
                 cell);
    return NAN;
}

// ---- A trace ----

// The cell is "NVIDIA H200 (0)", or just one of the name and the id. The id is cut off it.
static double take_device_id(NsysTable *table, char *cell) {
    char *open = text_ends_with(cell, ")") ? strrchr(cell, '(') : NULL;
    int64_t id;
    if (!parse_integer(open ? label_printf("%.*s", (int)strlen(open) - 2, open + 1).text : cell,
                       &id))
        return 0;
    *(open ? open : cell) = '\0';
    if (id < 0 || id > DEVICE_ID_LIMIT)
        csv_fail(&table->csv, "the device's id is not from 0 to %d", DEVICE_ID_LIMIT);
    return (double)id;
}

static NcuLaunch *add_kind(NsysTable *table, Trace *trace, const char *signature) {
    char *device = mem_string(cell_of(table, NSYS_DEVICE));
    LaunchKind kind = {cell_of(table, NSYS_NAME), .device = take_device_id(table, device),
                       .shared = NAN};
    kind.device_name = text_trim(device);
    for (NsysColumn i = 0; i < 3; i++) {
        kind.grid[i] = number_of(table, NSYS_GRID_X + i);
        kind.block[i] = number_of(table, NSYS_BLOCK_X + i);
    }
    kind.registers = number_of(table, NSYS_REGISTERS);
    kind.static_shared = number_of(table, NSYS_STATIC_SHARED);
    kind.dynamic_shared = number_of(table, NSYS_DYNAMIC_SHARED);
    kind.bytes = number_of(table, NSYS_BYTES);
    NcuLaunch *added = trace_add_kind(trace, signature, &kind);
    free(device);
    return added;
}

// The header's line is part of the signature, since another table may have other units.
static void sign(const NsysTable *table, Buf *signature) {
    buf_truncate(signature, 0);
    buf_add(signature, table->header_line.text);
    for (NsysColumn column = NSYS_GRID_X; column <= NSYS_NAME; column++) {
        buf_add_char(signature, '\n');
        buf_add(signature, cell_of(table, column));
    }
}

static void read_trace(NsysTable *table, const Cancellation *cancellation, Builder *builder) {
    Trace trace;
    Buf signature = {0};
    trace_init(&trace);
    while (!is_cancelled(cancellation) && next_row(table)) {
        sign(table, &signature);
        NcuLaunch *kind = trace_find(&trace, signature.data);
        kind = kind ? kind : add_kind(table, &trace, signature.data);
        const char *excess = trace_add(&trace, kind, number_of(table, NSYS_DURATION));
        if (excess)
            csv_fail(&table->csv, "%s", excess);
    }
    if (!table->csv.failed)
        trace_emit(&trace, TOOL_NSIGHT_SYSTEMS, cancellation, builder);
    trace_release(&trace);
    buf_release(&signature);
}

// ---- A summary, which has a row for each kernel, or for each kernel and shape ----

// "  64   32    1" is "64x32".
static void set_shape(Catalog *catalog, CatalogState *state, const char *axis, const char *cell) {
    Buf listed = {0}, shape = {0};
    for (size_t length; *cell; cell += length + strspn(cell + length, " ")) {
        length = strcspn(cell, " ");
        buf_printf(&listed, "%s%.*s", listed.length ? ", " : "", (int)length, cell);
    }
    kernel_shape(buf_text(&listed), &shape);
    if (shape.length)
        catalog_set_axis(catalog, state, axis, kernel_shape_kind(shape.data), shape.data,
                         AXIS_IDENTIFYING);
    buf_release(&listed);
    buf_release(&shape);
}

// The mean is worked out from the total, which is rounded less. One launch has no spread, although
// nsys gives it a standard deviation of zero.
static void read_time(NsysTable *table, Measure *time, double launches, double total) {
    static const struct {
        NsysColumn column;
        Stat stat;
    } stats[] = {{NSYS_MEDIAN, STAT_MEDIAN},
                 {NSYS_MIN, STAT_MIN},
                 {NSYS_MAX, STAT_MAX},
                 {NSYS_STDEV, STAT_STDEV}};
    measure_set(time, launches > 1 ? STAT_MEAN : STAT_VALUE, total / launches);
    measure_set(time, STAT_SAMPLES, launches);
    for (size_t i = 0; i < COUNT_OF(stats); i++) {
        double value = number_of(table, stats[i].column);
        if (launches > 1 && !isnan(value))
            measure_set(time, stats[i].stat, value);
    }
}

static void read_summary_row(NsysTable *table, Catalog *catalog) {
    Buf name = {0};
    kernel_name_normalise(cell_of(table, NSYS_NAME), &name);
    CatalogState *state = catalog_add(catalog, buf_text(&name), NULL);
    buf_release(&name);
    set_shape(catalog, state, GRID_AXIS, cell_of(table, NSYS_GRID));
    set_shape(catalog, state, BLOCK_AXIS, cell_of(table, NSYS_BLOCK));
    double total = number_of(table, NSYS_TOTAL), launches = number_of(table, NSYS_INSTANCES);
    if (launches < 1 || launches > floor(launches))
        csv_fail(&table->csv, "Instances is not a whole number from 1");
    MetricInfo time = ncu_counter_info(DURATION_COUNTER, ncu_unit("s"));
    read_time(table, catalog_measure(catalog, state, time), launches, total);
    measure_set(catalog_measure(catalog, state, TOTAL_INFO), STAT_VALUE, total);
    measure_set(catalog_measure(catalog, state, LAUNCHES_INFO), STAT_VALUE, launches);
}

// A summary pools the launches of all devices, and names none.
static void read_summary(NsysTable *table, const Cancellation *cancellation, Builder *builder) {
    Catalog catalog = {0};
    while (!is_cancelled(cancellation) && next_row(table))
        read_summary_row(table, &catalog);
    builder_add_device(builder, (Device){.id = 0, .name = "GPU"});
    table->csv.failed = table->csv.failed || !catalog_emit(&catalog, builder, 0, table->csv.error);
    catalog_release(&catalog);
    for (size_t i = 0; i < builder->result->benchmarks.count; i++)
        kernel_set_bare_name(builder, &builder->result->benchmarks.items[i]);
    builder->result->tool = TOOL_NSIGHT_SYSTEMS;
    builder->result->is_application = true;
}

ReadOutcome nsys_read(Json *json, Builder *builder) {
    NsysTable table = {{json->start, json->end, .error = json->error},
                       .report = report_in(json->start)};
    if (table.report == NSYS_NO_REPORT)
        return READ_NOT_A_RESULT;
    csv_follow(&table.csv, json->stream);
    csv_find_header(&table.csv, is_header, &table.report);
    table.mark = find_decimal_mark(table);
    (table.report == NSYS_TRACE ? read_trace : read_summary)(&table, json->cancellation, builder);
    csv_release(&table.csv);
    bool valid =
        !table.csv.failed && json_can_continue(json) &&
        (builder->result->benchmarks.count || fail(json->error, "the report lists no kernels"));
    return valid ? READ_DONE : READ_FAILED;
}

// ---- Telling reports apart ----

bool nsys_trace_is_in(const char *text) {
    return has_report(text, NSYS_TRACE, NSYS_GRID_X);
}

bool nsys_table_is_in(const char *text) {
    return report_in(text) != NSYS_NO_REPORT;
}

const char *nsys_table_why_absent(const char *text) {
    if (strstr(text, " does not contain CUDA kernel data") ||
        strstr(text, " does not contain GPU trace data"))
        return "output of nsys, which recorded no kernels";
    if (strstr(text, "** CUDA GPU Kernel Summary") || strstr(text, "** CUDA GPU Trace"))
        return "output of nsys that is not CSV; export it with " NSYS_EXPORT_COMMAND;
    return NULL;
}

bool nsys_names_kernel_report(const char *name) {
    return strstr(name, "cuda_gpu_kern_") || strstr(name, "cuda_gpu_trace");
}

bool nsys_names_other_report(const char *name) {
    static const char *const families[] = {
        "_cuda_api_", "_cuda_gpu_mem_", "_cuda_kern_exec_", "_dx11_",   "_dx12_",   "_mpi_",
        "_nvtx_",     "_nvvideo_",      "_openacc_",        "_opengl_", "_openmp_", "_osrt_",
        "_syscall_",  "_um_",           "_vulkan_",         "_wddm_",
    };
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const char *family = strstr(name, families[i]);
        if (family && (strstr(family, "_sum") || strstr(family, "_trace")))
            return !nsys_names_kernel_report(name);
    }
    return false;
}

NsysOutline nsys_outline(const Result *result) {
    NsysOutline outline = {result->profile ? NSYS_BY_LAUNCH : NSYS_BY_KERNEL, 0, 0};
    for (size_t b = 0; b < result->benchmarks.count; b++) {
        const Benchmark *kernel = &result->benchmarks.items[b];
        if (kernel->axis_count && !result->profile)
            outline.detail = NSYS_BY_SHAPE;
        for (size_t s = 0; s < kernel->state_count && !trace_names_copy(kernel->name); s++) {
            outline.launches += kernel_launch_count(&kernel->states[s]);
            outline.seconds += kernel_total_time(&kernel->states[s]);
        }
    }
    return outline;
}

// In a unit coarser than nanoseconds, the reports are rounded differently.
bool nsys_is_same_run(NsysOutline a, NsysOutline b) {
    static const double ROUNDING = 1e-4;
    return a.launches == b.launches && fabs(a.seconds - b.seconds) <= ROUNDING * a.seconds;
}
