// The roofline of synthetic kernels, on a device with roofs of 2 TFLOP/s and 100 GB/s.
#include "core/base/text.h"
#include "core/chart/roofline_chart.h"
#include "core/load/format.h"
#include "tests/support/support.h"
#include "ui/grid.h"
#include "ui/terminal.h"

#include <string.h>

#define OP(name) "sm__sass_thread_inst_executed_op_" name "_pred_on.sum"

// A kernel's row is its name, FMA instructions, bytes and tensor instructions, in one millisecond.
#define HEADER(p)                                                                                  \
    "ID,gpu__time_duration.sum,sm__cycles_elapsed.avg.per_second," OP(                             \
        p                                                                                          \
        "fma") ".peak_sustained,"                                                                  \
               "dram__cycles_elapsed.avg.per_second,dram__bytes.sum.peak_sustained," OP(           \
                   p                                                                               \
                   "add") "," OP(p "mul") ",Kernel Name," OP(p                                     \
                                                             "fma") ",dram__bytes.sum,sm__inst_"   \
                                                                    "executed_pipe_tensor.sum\n"   \
                                                                    ",ms,Ghz,inst/cycle,Ghz,byte/" \
                                                                    "cycle,inst,inst,,inst,byte,"  \
                                                                    "inst\n"
#define KERNEL(row) "0,1,1,1000,2,50,0,0," row "\n"

static Result *results[SIDE_COUNT];
static FileRows *file;
static Selection selection;
static RooflineChart chart;
static Buf text;

static void open_chart(const char *ref, const char *cmp) {
    terminal_set_locale();
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char *csv = side == REF ? ref : cmp;
        Error error;
        cr_assert_eq(read_result_text("x.csv", csv, strlen(csv), NULL, &results[side], &error),
                     READ_DONE, "%s", error.text);
    }
    const Result *ref_run = results[REF], *cmp_run = results[CMP];
    static atomic_bool never_abandoned;
    file = file_rows_new("x.csv", (Results[]){{&ref_run, 1, 1}, {&cmp_run, 1, 1}},
                         &(Criteria){.rule = &rule_gap}, &never_abandoned);
    for (size_t i = 0; i < file->groups.count; i++)
        vec_push(&selection.visible, (VisibleRow){.row = &file->groups.items[i]->rows[0]});
    roofline_chart_init(&chart, &selection, DEFAULT_ROOFS);
}

static void close_chart(void) {
    buf_release(&text);
    roofline_chart_release(&chart);
    vec_release(&selection.visible);
    file_rows_unref(file);
    for (Side side = 0; side < SIDE_COUNT; side++)
        result_unref(results[side]);
}

TestSuite(roofline, .fini = close_chart);

static bool draw(int width, int height) {
    Grid grid = {0};
    CellCanvas cells = cell_canvas(grid_reset(&grid, width, height));
    bool is_drawn = roofline_chart_draw(&chart, &cells.canvas, 0);
    buf_truncate(&text, 0);
    for (int i = 0; i < width * height; i++) {
        utf8_add(&text, grid.cells[i].character);
        buf_add(&text, (i + 1) % width ? "" : "\n");
    }
    grid_release(&grid);
    return is_drawn;
}

static const char *expect_shown(const char *part) {
    const char *at = strstr(buf_text(&text), part);
    cr_assert(at, "no '%s' in:\n%s", part, buf_text(&text));
    return at;
}

static Point cell_of(const char *at) {
    Point cell = {0};
    for (const char *next = buf_text(&text); next < at;)
        cell = utf8_next(&next) == '\n' ? (Point){0, cell.y + 1} : (Point){cell.x + 1, cell.y};
    return cell;
}

static void open_tuned(void) {
    open_chart(HEADER("f") KERNEL("void tuned<8>(int),2e7,8e7,0") KERNEL("copy,0,9e7,0"),
               HEADER("f") KERNEL("void tuned<8>(int),6e8,1e7,0") KERNEL("copy,0,9e7,0")
                   KERNEL("mma,1e6,1e5,7"));
}

Test(roofline, a_small_screen_has_the_roofs_the_points_and_each_standing) {
    open_tuned();
    draw(76, 14);
    expect_shown("Roofs: FP32 2.000 TFLOP/s, DRAM 100.000 GB/s");
    expect_shown("1 tuned<8> ");
    expect_shown("80.0% memory → 60.0% compute");
    expect_shown("90.0% memory, no FP32 work");
    expect_shown("3 mma*");
    expect_shown("absent → 0.1% ");
    expect_shown("* also uses tensor cores");
    Point ref = cell_of(strchr(expect_shown("\n"), '+')), cmp = cell_of(expect_shown("●1"));
    cr_expect(cmp.x > ref.x + 10 && cmp.y < ref.y, "%s", buf_text(&text));
}

Test(roofline, long_names_lose_what_they_share) {
    const char *csv =
        HEADER("f") KERNEL("gemm_adapter_with_epilogue_relu_and_a_long_shared_tail,1e7,1e6,0")
            KERNEL("gemm_adapter_with_epilogue_gelu_and_a_long_shared_tail,2e7,1e6,0");
    open_chart(csv, csv);
    draw(76, 14);
    expect_shown("relu");
    expect_shown("gelu");
}

Test(roofline, a_large_one_has_the_figures_too) {
    open_tuned();
    draw(130, 34);
    expect_shown("40.000 GFLOP/s     0.50  80.0% memory");
    expect_shown("1.200 TFLOP/s   120.00  60.0% compute");
    buf_truncate(&text, 0);
    roofline_chart_missing(&chart, &text);
    cr_expect_str_empty(buf_text(&text));
}

Test(roofline, the_legend_scrolls_to_the_highlighted_kernel_at_any_size) {
    const char *csv = HEADER("d") KERNEL("a,1e6,1e6,0") KERNEL("b,2e6,1e6,0") KERNEL("c,4e6,1e6,0")
        KERNEL("d,1e7,1e6,0") KERNEL("e,2e7,1e6,0") KERNEL("f,4e7,1e6,0") KERNEL("last,1e8,1e6,0");
    open_chart(csv, csv);
    cr_expect(chart.precision == PRECISION_FP64 && !chart.has_tensor_work);
    chart.highlight = 6;
    for (int width = ROOFLINE_LEAST_WIDTH; width < 150; width += 8) {
        for (int height = ROOFLINE_LEAST_HEIGHT; height < 45; height += 2) {
            draw(width, height);
            expect_shown("7 last");
            expect_shown("●[7]");
        }
    }
    cr_expect(!draw(30, 5));
}

Test(roofline, an_unchanged_kernel_is_one_point_and_numbers_keep_apart) {
    const char *csv = HEADER("f") KERNEL("a,1e7,1e6,0") KERNEL("b,1e7,1.1e6,0")
        KERNEL("c,1e7,1.2e6,0") KERNEL("d,3e7,9e6,0") KERNEL("e,5e6,3e7,0");
    open_chart(csv, csv);
    for (int height = ROOFLINE_LEAST_HEIGHT; height < 60; height++) {
        draw(76, height);
        cr_expect(!strchr(expect_shown("\n"), '+'), "%s", buf_text(&text));
        int seen[10] = {0};
        for (const char *at = expect_shown("\n"); at < expect_shown("FLOP/B") - 100; at++) {
            Point cell = *at >= '1' && *at <= '5' ? cell_of(at) : (Point){0};
            if (cell.x >= 7 && cell.x < 43 && cell.y < height - 1)
                seen[*at - '0'] += at[1] < '0' || at[1] > '9';
        }
        for (int number = 1; number <= 5 && height >= 20; number++)
            cr_expect_eq(seen[number], 1, "%d in\n%s", number, buf_text(&text));
    }
}

Test(roofline, a_number_keeps_clear_of_an_arrow_from_the_right) {
    open_chart(HEADER("f") KERNEL("k,1e7,1e6,0"), HEADER("f") KERNEL("k,1e7,3e7,0"));
    draw(130, 34);
    expect_shown("1●");
}

Test(roofline, a_point_has_its_number_among_many_kernels_that_have_no_point) {
    Buf csv = {0};
    buf_add(&csv, HEADER("f"));
    for (int i = 1; i <= 50; i++)
        buf_printf(&csv, KERNEL("k%d,%s,1e6,0"), i, i < 50 ? "0" : "1e7");
    open_chart(buf_text(&csv), buf_text(&csv));
    buf_release(&csv);
    draw(130, 34);
    expect_shown("●50");
}

Test(roofline, missing_counters_are_named) {
    const char *bare =
        "ID,Kernel Name,gpu__time_duration.sum,dram__bytes.sum\n,,ns,byte\n0,k,5,9\n";
    open_chart(bare, HEADER("f") KERNEL("k,1e6,1e6,0"));
    roofline_chart_missing(&chart, &text);
    expect_shown("from 1 kernel of REF: " OP("fadd") ", " OP("fmul") ", " OP("ffma") ", " OP(
        "ffma") ".peak_sustained, sm__cycles_elapsed.avg.per_second, "
                "dram__bytes.sum.peak_sustained, dram__cycles_elapsed.avg.per_second;");
    draw(76, 14);
    expect_shown("no counters → 1.0% memory");
    roofline_chart_release(&chart);
    roofline_chart_init(&chart, &selection, (Roofs){PRECISION_FP32, LEVEL_L2});
    cr_expect(!chart.is_known);
    cr_expect(!draw(76, 14));
    roofline_chart_missing(&chart, &text);
    expect_shown("lts__t_bytes.sum,");
}
