pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *.c)
add_executable(unit ${unit_sources})
target_compile_definitions(unit PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit PRIVATE options ui PkgConfig::CRITERION)
