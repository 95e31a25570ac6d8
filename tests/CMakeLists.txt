add_compile_definitions(SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(fuzz-targets STATIC fuzz/targets.c fuzz/monkey.c fuzz/long_way.c)
target_link_libraries(fuzz-targets PUBLIC options ui)

# Listed in every build, so that clang-tidy knows how to compile it.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz/main.c)
target_link_libraries(fuzz PRIVATE fuzz-targets)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz PROPERTIES OUTPUT_NAME fuzzer)
if(NVTUI_FUZZ)
    set_target_properties(fuzz PROPERTIES EXCLUDE_FROM_ALL OFF)
    return()
endif()

pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS test_*.c)
add_executable(unit support/support.c support/scenario.c ${unit_sources})
target_link_libraries(unit PRIVATE fuzz-targets PkgConfig::CRITERION)

add_executable(time-findings bench/time_findings.c)
target_link_libraries(time-findings PRIVATE core)
add_executable(read-files bench/read_files.c)
target_link_libraries(read-files PRIVATE core)
