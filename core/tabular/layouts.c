#include "core/tabular/layouts.h"

#include "core/base/text.h"

#include <inttypes.h>
#include <strings.h>

#define REQUIRED .is_required = true
#define DURATION_COLUMN "DurationNs"
#define STATISTIC_COLUMN "statistic"

static const TableLayout layouts[] = {
    {"the CUTLASS profiler",
     .columns = {{"Runtime", ROLE_VALUE, REQUIRED, "ms"},
                 {"Disposition", ROLE_OUTCOME, REQUIRED},
                 {"Status", ROLE_OUTCOME, REQUIRED},
                 {"Operation", ROLE_KEY, REQUIRED},
                 {"GB/s|GFLOPs", .role = ROLE_MEASUREMENT},
                 {"Problem|Bytes|Flops|Flops/Byte", .role = ROLE_NOTE}},
     .variant_key = "Operation",
     .variant_traits =
         "op_class|cta_m|cta_n|cta_k|cluster_m|cluster_n|cluster_k|cluster_m_fallback|"
         "cluster_n_fallback|cluster_k_fallback|stages|warps_m|warps_n|warps_k|inst_m|"
         "inst_n|inst_k|min_cc|max_cc"},
    {"rocprof's statistics",
     {{"AverageNs", ROLE_VALUE, REQUIRED, "ns"},
      {"Name", ROLE_KERNEL, REQUIRED},
      {"Calls", ROLE_COUNT, REQUIRED},
      {"TotalDurationNs", ROLE_MEASUREMENT, REQUIRED, "ns"},
      {"StdDev", ROLE_SPREAD, .unit = "ns"},
      {"MinNs|MaxNs", ROLE_SPREAD, .unit = "ns"}},
     .others = ROLE_NOTE,
     .api_calls = "hipLaunchKernel|hipModuleLaunchKernel|hipMalloc|hipMemcpy|hsa_signal_create"},
    {"rocprof's launches",
     {{DURATION_COLUMN, ROLE_VALUE, .unit = "ns"},
      {"KernelName|Kernel_Name", ROLE_KERNEL, REQUIRED},
      {"BeginNs|Start_Timestamp", ROLE_START, REQUIRED},
      {"EndNs|End_Timestamp", ROLE_END, REQUIRED},
      {"grd|wgr|Grid_Size|Workgroup_Size|Grid_Size_X|Grid_Size_Y|Grid_Size_Z|Workgroup_Size_X|"
       "Workgroup_Size_Y|Workgroup_Size_Z",
       ROLE_KEY, REQUIRED},
      {"lds|scr|vgpr|arch_vgpr|accum_vgpr|sgpr|LDS_Block_Size|LDS_Per_Workgroup|Scratch_Size|"
       "Scratch_Per_Workitem|VGPR_Count|Accum_VGPR_Count|SGPR_Count",
       .role = ROLE_MEASUREMENT},
      {"Counter_Name", .role = ROLE_KEY}},
     .lists_launches = true,
     .repeating_key = "Counter_Name"},
    {"nsys's summary of kernels and copies",
     {{"Avg|Average", ROLE_VALUE, REQUIRED, "ns"},
      {"Total Time", ROLE_MEASUREMENT, REQUIRED, "ns"},
      {"Instances", ROLE_COUNT, REQUIRED},
      {"Operation", ROLE_KERNEL, REQUIRED},
      {"Category", ROLE_NOTE, REQUIRED},
      {"Med", ROLE_MEASUREMENT, .unit = "ns"},
      {"StdDev|Min|Max|Minimum|Maximum", ROLE_SPREAD, .unit = "ns"}},
     .others = ROLE_NOTE,
     .has_copies = true,
     .has_bare_quotes = true,
     .api_calls = "CUDA_API"},
    {"nsys's summary of copies",
     {{"Avg|Average", ROLE_VALUE, REQUIRED, "ns"},
      {"Total Time", ROLE_MEASUREMENT, REQUIRED, "ns"},
      {"Time", ROLE_NOTE, REQUIRED},
      {"Count|Operations", ROLE_COUNT, REQUIRED},
      {"Operation", ROLE_KERNEL, REQUIRED},
      {"Med", ROLE_MEASUREMENT, .unit = "ns"},
      {"StdDev|Min|Max|Minimum|Maximum", ROLE_SPREAD, .unit = "ns"}},
     .others = ROLE_NOTE,
     .has_copies = true},
    {"a summary of nsys",
     {{"Avg|Average|Proj Avg", ROLE_VALUE, REQUIRED, "ns"},
      {"Total Time|Total Proj Time", ROLE_MEASUREMENT, REQUIRED, "ns"},
      {"Instances|Num Calls|Count|Operations|Range Instances", ROLE_COUNT, REQUIRED},
      {"Name|Range|Operation", ROLE_KEY, REQUIRED},
      {"Time|Total Range Time", ROLE_NOTE, REQUIRED},
      {"Style|Category", .role = ROLE_KEY},
      {"Med|Proj Med", ROLE_MEASUREMENT, .unit = "ns"},
      {"StdDev|Min|Max|Minimum|Maximum|Proj StdDev|Proj Min|Proj Max", ROLE_SPREAD, .unit = "ns"}},
     .others = ROLE_NOTE,
     .has_bare_quotes = true},
    {"Google Benchmark",
     {{"real_time", ROLE_VALUE, REQUIRED},
      {"name", ROLE_KEY, REQUIRED},
      {"cpu_time", ROLE_MEASUREMENT, REQUIRED},
      {"time_unit", ROLE_UNIT, REQUIRED},
      {"error_occurred", ROLE_OUTCOME, REQUIRED},
      {STATISTIC_COLUMN, .role = ROLE_STATISTIC},
      {"iterations|label|error_message", .role = ROLE_NOTE}},
     ROLE_MEASUREMENT,
     .least_width = 10,
     .has_aggregates = true},
    {"llama-bench", .columns = {{"avg_ts", ROLE_VALUE, REQUIRED, "tokens/s"},
                                {"n_prompt", ROLE_KEY, REQUIRED},
                                {"n_gen", ROLE_KEY, REQUIRED},
                                {"stddev_ts", ROLE_SPREAD, .unit = "tokens/s"},
                                {"model_filename|samples_ns|samples_ts", .role = ROLE_NOTE}}},
    {"Liger Kernel",
     .columns = {{"y_value_50", ROLE_VALUE, REQUIRED}, {"metric_unit", ROLE_UNIT, REQUIRED}}},
    {"FlashInfer", .columns = {{"median_time", ROLE_VALUE, REQUIRED, "ms"},
                               {"std_time", ROLE_SPREAD, REQUIRED, "ms"},
                               {"routine", ROLE_KEY, REQUIRED},
                               {"tb_per_sec", ROLE_MEASUREMENT, REQUIRED, "TB/s"}}},
};

static bool lists_heading(const char *names, const char *heading) {
    size_t wanted = heading_parse(heading).name_length;
    for (const char *name = names; name && *name; name += *name == '|') {
        size_t length = strcspn(name, "|");
        if (length == wanted && strncasecmp(name, heading, length) == 0)
            return true;
        name += length;
    }
    return false;
}

static bool has_layout(const TableLayout *layout, const char *const *headings, size_t count) {
    for (size_t c = 0; c < MOST_LAYOUT_COLUMNS; c++) {
        bool is_missing = layout->columns[c].is_required;
        for (size_t i = 0; i < count && is_missing; i++)
            is_missing = !lists_heading(layout->columns[c].names, headings[i]);
        if (is_missing)
            return false;
    }
    return true;
}

const TableLayout *layout_find(const char *const *headings, size_t count) {
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (has_layout(&layouts[i], headings, count))
            return &layouts[i];
    return NULL;
}

const LayoutColumn *layout_column(const TableLayout *layout, const char *heading) {
    for (size_t c = 0; layout && c < MOST_LAYOUT_COLUMNS; c++)
        if (lists_heading(layout->columns[c].names, heading))
            return &layout->columns[c];
    return NULL;
}

bool layout_describes_variant(const TableLayout *layout, const char *heading, const char *versus) {
    return layout && versus && lists_heading(layout->variant_key, versus) &&
           lists_heading(layout->variant_traits, heading);
}

bool layout_lists_kernels(const Cells *cells) {
    if (!cells->layout)
        return false;
    for (const CellColumn *each = cells->columns.items; each < vec_end(&cells->columns); each++)
        for (size_t i = 1; i < each->texts.count && each->survey.words; i++)
            if (lists_heading(cells->layout->api_calls, each->texts.items[i]))
                return false;
    return !cells->layout->repeating_key ||
           cells_find(cells, cells->layout->repeating_key) == SIZE_MAX;
}

bool statistic_is_fit(const char *statistic) {
    return text_equal(statistic, "BigO") || text_equal(statistic, "RMS");
}

// SIZE_MAX if there is none.
static size_t column_with_role(const Cells *cells, Role role) {
    for (size_t i = 0; i < cells->columns.count; i++) {
        const LayoutColumn *listed = layout_column(cells->layout, cells->columns.items[i].name);
        if (listed && listed->role == role)
            return i;
    }
    return SIZE_MAX;
}

// A double would lose the last digits of a timestamp. One that a spreadsheet has rounded gives
// none.
static void add_durations(Cells *cells, size_t start, size_t end) {
    size_t added = cells_add_column(cells, DURATION_COLUMN);
    for (size_t row = 0; added != SIZE_MAX && row < cells->lines.count; row++) {
        CellColumn *columns = cells->columns.items;
        int64_t from, to;
        if (parse_integer(column_text(&columns[start], row), &from) &&
            parse_integer(column_text(&columns[end], row), &to) && from >= 0 && to >= from)
            columns[added].codes.items[row] =
                column_code(&columns[added], label_printf("%" PRId64, to - from).text);
    }
}

static bool has_row_named(const CellColumn *names, const char *stem, const char *statistic) {
    char *name = string_printf("%s_%s", stem, statistic);
    bool found = map_get(&names->codes_by_text, name);
    free(name);
    return found;
}

// Aggregates come in sets, so a benchmark that is just called "BM_mean" is not taken for one.
static void split_off_statistics(Cells *cells) {
    size_t added = cells_add_column(cells, STATISTIC_COLUMN);
    CellColumn *names = &cells->columns.items[column_with_role(cells, ROLE_KEY)];
    for (size_t row = 0; added != SIZE_MAX && row < cells->lines.count; row++) {
        char *stem = mem_string(column_text(names, row)), *cut = strrchr(stem, '_');
        if (cut)
            *cut++ = '\0';
        bool is_fit = cut && statistic_is_fit(cut);
        if (cut && has_row_named(names, stem, is_fit ? "BigO" : "mean") &&
            has_row_named(names, stem, is_fit ? "RMS" : "stddev") &&
            (is_fit ||
             text_is_among(cut, (const char *[]){"mean", "median", "stddev", "cv", NULL}))) {
            cells->columns.items[added].codes.items[row] =
                column_code(&cells->columns.items[added], cut);
            names->codes.items[row] = column_code(names, stem);
        }
        free(stem);
    }
}

void layout_complete(Cells *cells) {
    if (!cells->layout)
        return;
    for (CellColumn *column = cells->columns.items; column < vec_end(&cells->columns); column++) {
        const LayoutColumn *listed = layout_column(cells->layout, column->name);
        if (listed && listed->unit && !column->name[column->heading.name_length])
            column->heading = heading_with_unit(column->heading, listed->unit);
    }
    size_t start = column_with_role(cells, ROLE_START);
    if (start != SIZE_MAX && column_with_role(cells, ROLE_VALUE) == SIZE_MAX)
        add_durations(cells, start, column_with_role(cells, ROLE_END));
    if (cells->layout->has_aggregates)
        split_off_statistics(cells);
}
