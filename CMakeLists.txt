cmake_minimum_required(VERSION 3.25)
project(corolint VERSION 0.1.0 LANGUAGES C DESCRIPTION "A linter for stackless coroutines")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(COROLINT_TESTS "Build the test suites" ON)
option(COROLINT_SANITIZE "Build with ASan and UBSan" OFF)

add_compile_options(-Wall -Wextra -Werror -Wstrict-prototypes -Wmissing-prototypes -Wshadow)
add_compile_definitions(_GNU_SOURCE COROLINT_VERSION="${PROJECT_VERSION}")
if(COROLINT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET glib-2.0 gio-2.0 jansson yaml-0.1)

set(LLVM_ROOT /usr/lib/llvm-19 CACHE PATH "The LLVM installation that holds libclang")
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h PATHS ${LLVM_ROOT}/include NO_DEFAULT_PATH REQUIRED)
find_library(LIBCLANG_LIBRARY clang PATHS ${LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS analyzer/*/*.c rules/*.c)
list(FILTER sources EXCLUDE REGEX "/analyzer/(tests/[^/]*|cli/main\\.c)$")
add_library(analyzer STATIC ${sources})
target_include_directories(analyzer PUBLIC analyzer .)
target_include_directories(analyzer SYSTEM PUBLIC ${LIBCLANG_INCLUDE_DIR})
target_link_libraries(analyzer PUBLIC PkgConfig::LIBS ${LIBCLANG_LIBRARY})

if(EXISTS ${PROJECT_SOURCE_DIR}/analyzer/cli/main.c)
  add_executable(corolint analyzer/cli/main.c)
  target_link_libraries(corolint PRIVATE analyzer)
endif()

if(COROLINT_TESTS)
  enable_testing()
  add_subdirectory(analyzer/tests)
endif()
