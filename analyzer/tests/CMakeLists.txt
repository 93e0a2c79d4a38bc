require_library(CHECK "install check, or leave the tests out with -DCOROLINT_TESTS=OFF" check)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../reference)
target_link_libraries(test_support PUBLIC analyzer PkgConfig::CHECK)
target_compile_definitions(test_support PUBLIC
  PROJECT_ROOT="${PROJECT_SOURCE_DIR}"
  COROLINT_PROGRAM="${PROJECT_BINARY_DIR}/corolint"
  REFERENCE_HEADERS="${PROJECT_BINARY_DIR}/include"
  C_COMPILER="${CMAKE_C_COMPILER}")

set(leaks "LSAN_OPTIONS=string_append::print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp'")

# Each test_NAME.c is a program that defines test_suite().
file(GLOB suites CONFIGURE_DEPENDS test_*.c)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_executable(${name} ${suite})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  # A sanitizer's own status is 1, which a test would take for "findings".
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::exitcode=99;UBSAN_OPTIONS=string_append::exitcode=99;${leaks}")
endforeach()

# This suite makes a build of its own, so it starts first and gains nothing from the sanitizers.
set_tests_properties(test_adoption PROPERTIES
  COST 100 DISABLED ${COROLINT_SANITIZE} ENVIRONMENT "LLVM_ROOT=${LLVM_ROOT}")
