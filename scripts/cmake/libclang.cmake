# Finds libclang and sets LIBCLANG_VERSION, LIBCLANG_INCLUDE_DIR, LIBCLANG_LIBRARY and LIBCLANG_RESOURCE_DIR.
# The set-up scripts run this file with `cmake -P`, where only file() can search.
cmake_minimum_required(VERSION 3.25)

set(oldest_libclang 19)
set(LLVM_ROOT "$ENV{LLVM_ROOT}" CACHE PATH "The LLVM installation that holds libclang; empty to search")

# Clang's own headers (stddef.h and the like) are needed too, and their folder is named after the version.
function(try_llvm_root root)
  file(GLOB libraries "${root}/lib/libclang.so" "${root}/lib64/libclang.so" "${root}/lib/libclang.dylib")
  file(GLOB builtins "${root}/lib/clang/*/include/stddef.h" "${root}/lib64/clang/*/include/stddef.h")
  if(NOT libraries OR NOT builtins OR NOT EXISTS "${root}/include/clang-c/Index.h")
    return()
  endif()
  list(GET libraries 0 library)
  list(FILTER builtins INCLUDE REGEX "/clang/[0-9]+/include/stddef.h$")
  list(SORT builtins COMPARE NATURAL)
  list(POP_BACK builtins newest)
  if(newest MATCHES "^(.*/([0-9]+))/include/stddef.h$" AND CMAKE_MATCH_2 GREATER_EQUAL oldest_libclang)
    set(LIBCLANG_VERSION "${CMAKE_MATCH_2}" PARENT_SCOPE)
    set(LIBCLANG_RESOURCE_DIR "${CMAKE_MATCH_1}" PARENT_SCOPE)
    set(LIBCLANG_INCLUDE_DIR "${root}/include" PARENT_SCOPE)
    set(LIBCLANG_LIBRARY "${library}" PARENT_SCOPE)
  endif()
endfunction()

if(LLVM_ROOT)
  set(llvm_roots "${LLVM_ROOT}")
else()
  # The oldest comes first, so that installing a newer LLVM does not change an existing build.
  file(GLOB llvm_roots /usr/lib/llvm* /usr/lib/llvm/* /usr/lib64/llvm* /usr/local/llvm* /opt/llvm*
    /opt/homebrew/opt/llvm* /usr/local/opt/llvm* "$ENV{HOMEBREW_PREFIX}/opt/llvm*")
  list(SORT llvm_roots COMPARE NATURAL)
  list(PREPEND llvm_roots ${CMAKE_PREFIX_PATH})
  list(APPEND llvm_roots /usr/local /usr)
endif()

foreach(root IN LISTS llvm_roots)
  if(NOT LIBCLANG_VERSION)
    try_llvm_root("${root}")
  endif()
endforeach()

if(LIBCLANG_VERSION)
  message(STATUS "Found libclang ${LIBCLANG_VERSION}: ${LIBCLANG_LIBRARY}")
elseif(LLVM_ROOT)
  message(FATAL_ERROR "LLVM_ROOT (${LLVM_ROOT}) holds no libclang ${oldest_libclang} or later. "
    "Name the folder that has include/clang-c and lib/libclang.so, or pass -DLLVM_ROOT= to search.")
else()
  message(FATAL_ERROR "libclang ${oldest_libclang} or later is missing. Install libclang-${oldest_libclang}-dev "
    "(Debian, Ubuntu), clang-devel (Fedora) or llvm (Homebrew), or set LLVM_ROOT to an LLVM installation.")
endif()
