cmake_minimum_required(VERSION 3.25)
project(corolint VERSION 0.2.0 LANGUAGES C DESCRIPTION "A linter for stackless coroutines")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(COROLINT_TESTS "Build the test suites" ON)
option(COROLINT_WERROR "Treat compiler warnings as errors" ${COROLINT_TESTS})
option(COROLINT_SANITIZE "Build with ASan and UBSan" OFF)
option(COROLINT_FUZZ "Add the libFuzzer targets" OFF)

set(CMAKE_COMPILE_WARNING_AS_ERROR ${COROLINT_WERROR})
add_compile_options(-Wall -Wextra -Wstrict-prototypes -Wmissing-prototypes -Wshadow)
add_compile_definitions(_GNU_SOURCE COROLINT_VERSION="${PROJECT_VERSION}")
if(COROLINT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # GLib calls destructors through GDestroyNotify, whatever they point to.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig)
if(NOT PKG_CONFIG_FOUND)
  message(FATAL_ERROR "pkg-config is missing. Install the package pkgconf.")
endif()

# Makes the target PkgConfig::NAME, or stops with the remedy.
macro(require_library name remedy)
  pkg_check_modules(${name} IMPORTED_TARGET ${ARGN})
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "A library is missing. On Debian or Ubuntu, ${remedy}.")
  endif()
endmacro()

require_library(LIBS "install libglib2.0-dev, libjansson-dev and libyaml-dev"
  glib-2.0>=2.74 gio-2.0 jansson yaml-0.1)
include(scripts/cmake/libclang.cmake)
include(scripts/cmake/libclang_table.cmake)
file(REAL_PATH ${LIBCLANG_LIBRARY} libclang_real_library)

# The program looks for the reference headers beside itself.
file(GLOB reference_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/analyzer/reference
  analyzer/reference/std/async/*.h)
foreach(header IN LISTS reference_headers)
  configure_file(analyzer/reference/${header} include/${header} COPYONLY)
endforeach()

# It looks for the stand-ins there too, in a folder that is on no include path.
file(GLOB_RECURSE stand_ins CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/analyzer analyzer/stand_ins/*.h)
foreach(header IN LISTS stand_ins)
  configure_file(analyzer/${header} ${header} COPYONLY)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS analyzer/*/*.c analyzer/front/*/*.c rules/*.c)
list(FILTER sources EXCLUDE REGEX "/analyzer/(tests/[^/]*|cli/main\\.c)$")
add_library(analyzer STATIC ${sources})
target_include_directories(analyzer PUBLIC analyzer .)
target_include_directories(analyzer SYSTEM PUBLIC ${LIBCLANG_INCLUDE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(analyzer PRIVATE LIBCLANG_RESOURCE_DIR="${LIBCLANG_RESOURCE_DIR}")
target_compile_definitions(analyzer PRIVATE LIBCLANG_LIBRARY="${LIBCLANG_LIBRARY}")
target_compile_definitions(analyzer PRIVATE LIBCLANG_REAL_LIBRARY="${libclang_real_library}")
target_link_libraries(analyzer PUBLIC PkgConfig::LIBS ${CMAKE_DL_LIBS})

add_executable(corolint analyzer/cli/main.c)
target_link_libraries(corolint PRIVATE analyzer)
include(scripts/cmake/install.cmake)

add_executable(bare_parse EXCLUDE_FROM_ALL scripts/benchmarks/bare_parse.c)
target_include_directories(bare_parse SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR})
target_link_libraries(bare_parse PRIVATE ${LIBCLANG_LIBRARY})

if(COROLINT_TESTS)
  enable_testing()
  add_subdirectory(analyzer/tests)
endif()
if(COROLINT_FUZZ)
  add_subdirectory(analyzer/tests/fuzz)
endif()
