cmake_minimum_required(VERSION 3.16)
project(nvtui VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Terminal explorer for GPU benchmark comparisons")

option(NVTUI_TESTS "Build the unit tests, which need Criterion" OFF)
option(NVTUI_FUZZ "With the tests, build the libFuzzer program too; needs clang" OFF)
option(NVTUI_WERROR "Treat the compiler's warnings as errors" OFF)
option(NVTUI_CAIRO "Draw pictures, if cairo is found" ON)
option(NVTUI_STATIC "Link one static binary for Linux, without pictures; cpack makes a tarball" OFF)
set(NVTUI_CJSON_SOURCE "" CACHE PATH "With NVTUI_STATIC, the folder that has cJSON.c")
set(NVTUI_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add would round differently from the scripts whose verdicts we must match.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE _DARWIN_C_SOURCE)
if(NVTUI_WERROR)
    add_compile_options(-Werror)
endif()
if(NVTUI_SANITIZE)
    add_compile_options(-fsanitize=${NVTUI_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${NVTUI_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
if(NVTUI_STATIC)
    set(NVTUI_CAIRO OFF)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
    add_link_options(-static)
    if(NOT EXISTS "${NVTUI_CJSON_SOURCE}/cJSON.c")
        message(FATAL_ERROR "NVTUI_STATIC needs NVTUI_CJSON_SOURCE, which ./dev package fetches")
    endif()
    add_library(cjson STATIC ${NVTUI_CJSON_SOURCE}/cJSON.c)
    target_compile_options(cjson PRIVATE -w)
    configure_file(${NVTUI_CJSON_SOURCE}/cJSON.h include/cjson/cJSON.h COPYONLY)
    target_include_directories(cjson SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/include)
    pkg_check_modules(CORE_LIBRARIES REQUIRED IMPORTED_TARGET libpcre2-8 zlib)
    target_link_libraries(PkgConfig::CORE_LIBRARIES INTERFACE cjson)
else()
    pkg_check_modules(CORE_LIBRARIES REQUIRED IMPORTED_TARGET libcjson libpcre2-8 zlib)
endif()
pkg_check_modules(CURSES REQUIRED IMPORTED_TARGET ncursesw)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.c)
if(NVTUI_CAIRO)
    pkg_check_modules(CAIRO cairo cairo-pdf cairo-svg)
endif()
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(core PUBLIC PkgConfig::CORE_LIBRARIES Threads::Threads m)

# Only cairo's headers: the library is loaded when a picture is drawn.
if(NVTUI_CAIRO AND CAIRO_FOUND)
    pkg_get_variable(cairo_folder cairo libdir)
    target_include_directories(core SYSTEM PRIVATE ${CAIRO_INCLUDE_DIRS})
    target_compile_definitions(core PRIVATE NVTUI_CAIRO_FOLDER="${cairo_folder}"
        NVTUI_CAIRO_NAME="$<IF:$<PLATFORM_ID:Darwin>,libcairo.2.dylib,libcairo.so.2>")
    target_link_libraries(core PUBLIC ${CMAKE_DL_LIBS})
    set(for_pictures ", libcairo2, fonts-dejavu-core")
endif()

file(GLOB_RECURSE ui_sources CONFIGURE_DEPENDS ui/*.c)
add_library(ui STATIC ${ui_sources})
target_link_libraries(ui PUBLIC core PRIVATE PkgConfig::CURSES)

# The static binary contains a UTF-8 locale and a terminal description, for hosts that lack them.
if(NVTUI_STATIC)
    find_file(NVTUI_LOCALE LC_CTYPE PATHS /usr/lib/locale/C.utf8 /usr/lib/locale/C.UTF-8)
    execute_process(COMMAND infocmp -0 -q -Q1 xterm-256color OUTPUT_VARIABLE terminfo)
    string(REGEX MATCH "hex:[0-9A-Fa-f]+" terminfo "${terminfo}")
    if(NOT NVTUI_LOCALE OR NOT terminfo)
        message(FATAL_ERROR "NVTUI_STATIC needs the C.UTF-8 locale, infocmp and xterm-256color")
    endif()
    set_source_files_properties(ui/environment.c PROPERTIES COMPILE_DEFINITIONS
        "NVTUI_LOCALE=\"${NVTUI_LOCALE}\";NVTUI_TERMINFO=\"${terminfo}\"")
endif()

file(GLOB option_sources CONFIGURE_DEPENDS src/options/*.c)
list(FILTER option_sources EXCLUDE REGEX "/completions\\.c$")
add_library(options STATIC ${option_sources})
target_link_libraries(options PUBLIC core)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER program_sources EXCLUDE REGEX "/src/options/[^/]*$")
add_executable(nvtui ${program_sources})
target_compile_definitions(nvtui PRIVATE NVTUI_VERSION="${PROJECT_VERSION}")
target_link_libraries(nvtui PRIVATE options ui)
install(TARGETS nvtui)
install(PROGRAMS src/share/nvbench_compare.py src/share/nvbench_compare_robust.py
        DESTINATION ${CMAKE_INSTALL_DATADIR}/nvtui)

add_executable(write-completions src/options/completions.c)
target_link_libraries(write-completions PRIVATE options)
function(add_completions shell name folder)
    set(file ${PROJECT_BINARY_DIR}/completions/${name})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/completions)
    add_custom_command(OUTPUT ${file} COMMAND write-completions ${shell} ${file}
                       DEPENDS write-completions)
    add_custom_target(${shell}-completions ALL DEPENDS ${file})
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()
# Debian's zsh looks in a folder of its own under /usr.
set(NVTUI_ZSH_COMPLETIONS zsh/site-functions CACHE STRING "zsh's folder under share/")
add_completions(bash nvtui bash-completion/completions)
add_completions(zsh _nvtui ${NVTUI_ZSH_COMPLETIONS})
add_completions(fish nvtui.fish fish/vendor_completions.d)

file(GLOB pages CONFIGURE_DEPENDS man/*.[1-9])
foreach(page ${pages})
    string(REGEX MATCH "[1-9]$" section ${page})
    install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()

if(NVTUI_TESTS)
    add_subdirectory(tests)
endif()

if(NVTUI_STATIC)
    set(CPACK_GENERATOR TGZ)
    # The notices of the libraries that the binary contains, where Debian keeps them.
    foreach(package libc6 libncursesw6 libpcre2-8-0 zlib1g)
        get_filename_component(notice /usr/share/doc/${package}/copyright REALPATH)
        install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package}
                OPTIONAL)
    endforeach()
    # The changelog says which of Debian's patches this cJSON has.
    install(FILES ${NVTUI_CJSON_SOURCE}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences
            RENAME cjson)
    install(FILES ${NVTUI_CJSON_SOURCE}/debian/changelog DESTINATION ${CMAKE_INSTALL_DOCDIR}
            RENAME cjson-changelog OPTIONAL)
    set(CPACK_PACKAGE_FILE_NAME nvtui-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
else()
    set(CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The nvtui maintainers")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git (>= 1:2.31), procps${for_pictures}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PACKAGE_DESCRIPTION
    "Shows what regressed between two sets of NVBench results, and the samples behind it.")
include(CPack)
