# Writes libclang_table.h, which turns each call of libclang into one through a table. See analyzer/front/clang/library.h.
file(GLOB callers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/analyzer/front/clang/*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${callers})

set(functions)
foreach(caller IN LISTS callers)
  file(READ ${caller} code)
  string(REGEX MATCHALL "[A-Za-z_]*clang_[A-Za-z_]+" names "${code}")
  list(APPEND functions ${names})
endforeach()
list(FILTER functions INCLUDE REGEX "^clang_")
list(REMOVE_DUPLICATES functions)
list(SORT functions)

list(TRANSFORM functions REPLACE ".+" "__typeof__(\\0) *\\0" OUTPUT_VARIABLE fields)
list(TRANSFORM functions REPLACE ".+" "{\"\\0\", &\\0}" OUTPUT_VARIABLE slots)
list(TRANSFORM functions REPLACE ".+" "#define \\0 (libclang.\\0)" OUTPUT_VARIABLE macros)
list(JOIN fields ";\n    " fields)
list(JOIN slots ", " slots)
list(JOIN macros "\n" macros)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/libclang_table.h @ONLY CONTENT [[
#include <clang-c/Index.h>

struct libclang {
    @fields@;
};
extern struct libclang libclang;

#define LIBCLANG_SLOTS @slots@
@macros@
]])
