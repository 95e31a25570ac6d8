#include "core/kernels/counter.h"
#include "core/kernels/name.h"
#include "core/read/local_number.h"
#include "tests/support/support.h"

#include <math.h>

typedef struct {
    const char *given, *wanted;
} Spelling;

static void expect_spellings(void (*spell)(const char *, Buf *), const Spelling *cases,
                             size_t count) {
    for (size_t i = 0; i < count; i++) {
        Buf text = {0};
        spell(cases[i].given, &text);
        cr_expect_str_eq(buf_text(&text), cases[i].wanted);
        buf_release(&text);
    }
}

Test(ncu, versions_spell_a_kernel_alike) {
    static const Spelling cases[] = {
        {"void f<(int)128, (bool)1>(int)", "void f<128, 1>(int)"},
        {"void f<128ul,true,(cub::Mode)-2>(int)", "void f<128, 1, -2>(int)"},
        {"k(int const*, unsigned long*, float**)", "k(const int *, unsigned long *, float **)"},
        {"k(A<B<int> > const&, int *const)", "k(const A<B<int>> &, int *const)"},
        {"(anonymous namespace)::k(true_type)", "<unnamed>::k(true_type)"},
        {"void f<void (*)(int), T1::Params>(T2)", "void f<void (*)(int), T1::Params>(T2)"},
        {"f<constant, int const_size>", "f<constant, int const_size>"},
    };
    expect_spellings(kernel_name_normalise, cases, COUNT_OF(cases));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_spellings(kernel_name_normalise, &(Spelling){cases[i].wanted, cases[i].wanted}, 1);
}

Test(ncu, a_bare_name_has_only_its_scopes) {
    static const Spelling cases[] = {
        {"void cub::fill<8, A<f(int)>>(const int *)", "cub::fill"},
        {"void <unnamed>::Box<int>::run<3>(int)", "<unnamed>::Box::run"},
        {"ampere_sgemm_128x64_nn", "ampere_sgemm_128x64_nn"},
        {"_Z4fillILi8EEvPf", "fill"},
        {"_ZN12_GLOBAL__N_13cub4fillILi8EEEvPf", "<unnamed>::cub::fill"},
        {"_Z99cut", "cut"},
        {"(odd)", "(odd)"},
    };
    expect_spellings(kernel_name_bare, cases, COUNT_OF(cases));
}

Test(ncu, shapes_and_ranges_leave_out_what_does_not_identify) {
    static const Spelling shapes[] = {{"(16, 16, 1)", "16x16"}, {"(1, 1, 1)", "1"},
                                      {"(4, 1, 11)", "4x1x11"}, {"(19,532, 1, 1)", "19532"},
                                      {"(8,2,1)", "8x2"},       {"1,024", "1024"}};
    static const Spelling ranges[] = {
        {"77  \"<default domain>:step:none:none:none:none:none:none\"  "
         "\"CCCL:cub::Sum:none:none:RGB:0xff:none:none\" ",
         "step/cub::Sum"},
        {"\"12:<default domain>:load:none:none:none:none:none:none\"", "load"},
        {"77", ""},
    };
    expect_spellings(kernel_shape, shapes, COUNT_OF(shapes));
    expect_spellings(kernel_ranges, ranges, COUNT_OF(ranges));
}

Test(ncu, numbers_are_read_exactly_or_refused) {
    static const struct {
        const char *text;
        char mark;
        int power;
        double value; // NAN if it is refused
    } cases[] = {
        {"1,049.21", '.', 0, 1049.21},
        {"1.049,21", ',', 0, 1049.21},
        {"1 049,21", ',', 0, 1049.21},
        {"1\u202f049,21", ',', 0, 1049.21},
        {"1'049.21", '.', 0, 1049.21},
        {"4,31,648", '.', -9, 431648e-9},
        {"431.648000", '.', -6, 431648e-9},
        {"1,4E+14", ',', 0, 1.4e14},
        {"-3.5", '.', 3, -3500},
        {"27 (32; 22)", '.', 0, 27},
        {"18446744073709551616000", '.', 0, 18446744073709551616000.0},
        {"1,04", '.', 0, NAN},
        {"0,104", '.', 0, NAN},
        {"1049,210", '.', 0, NAN},
        {"1.049,21", '.', 0, NAN},
        {"0x10", '.', 0, NAN},
        {"0-47", '.', 0, NAN},
        {"1e999", '.', 0, NAN},
        {"", '.', 0, NAN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value = NAN;
        bool parsed = local_number_parse(cases[i].text, cases[i].mark, cases[i].power, &value);
        cr_expect(isnan(cases[i].value) ? !parsed : parsed && value == cases[i].value,
                  "'%s' gave %.17g", cases[i].text, value);
    }
}

Test(ncu, counters_get_a_scale_a_unit_and_a_direction) {
    static const struct {
        const char *name, *unit;
        int power;
        Unit wanted;
        Direction direction;
    } cases[] = {
        {"gpu__time_duration.sum", "usecond", -6, UNIT_SECONDS, LESS_IS_BETTER},
        {"gpu__time_duration.sum", "ms", -3, UNIT_SECONDS, LESS_IS_BETTER},
        {"sm__cycles_elapsed.avg.per_second", "cycle/nsecond", 9, UNIT_HERTZ, MORE_IS_BETTER},
        {"sm__cycles_elapsed.avg.per_second", "Mhz", 6, UNIT_HERTZ, MORE_IS_BETTER},
        {"sm__cycles_elapsed.sum", "cycle", 0, UNIT_NONE, LESS_IS_BETTER},
        {"dram__bytes.sum", "Mbyte", 6, UNIT_BYTES, LESS_IS_BETTER},
        {"dram__bytes.sum.per_second", "Gbyte/s", 9, UNIT_BYTES_PER_SECOND, MORE_IS_BETTER},
        {"derived__x_bytes.sum.per_second", "Gbyte", 9, UNIT_BYTES_PER_SECOND, MORE_IS_BETTER},
        {"lts__t_sectors.sum.per_second", "sector/ns", 9, UNIT_ITEMS_PER_SECOND, MORE_IS_BETTER},
        {"lts__t_sector_hit_rate.pct", "%", -2, UNIT_FRACTION, MORE_IS_BETTER},
        {"smsp__warp_issue_stalled_wait.pct", "%", -2, UNIT_FRACTION, LESS_IS_BETTER},
        {"sm__inst_executed.avg.per_cycle_active", "inst/cycle", 0, UNIT_NONE, MORE_IS_BETTER},
        {"sm__warps_active.avg.per_cycle_active", "warp", 0, UNIT_NONE, MORE_IS_BETTER},
        {"l1tex__data_bank_conflicts.sum", "", 0, UNIT_COUNT, LESS_IS_BETTER},
        {"launch__registers_per_thread", "register/thread", 0, UNIT_COUNT, LESS_IS_BETTER},
        {"launch__shared_mem_per_block", "Kbyte/block", 3, UNIT_BYTES, LESS_IS_BETTER},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        NcuUnit unit = ncu_unit(cases[i].unit);
        MetricInfo info = ncu_counter_info(cases[i].name, unit);
        cr_expect(unit.power == cases[i].power && info.unit == cases[i].wanted &&
                      info.direction == cases[i].direction,
                  "%s in '%s'", cases[i].name, cases[i].unit);
    }
}
