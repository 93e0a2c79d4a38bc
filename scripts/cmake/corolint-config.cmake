# find_package(corolint) gives the program as corolint::corolint, the reference headers as corolint::async, and
#
#   corolint_add_lint_target(NAME [ALL] [PATHS path...] [OPTIONS option...])
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(corolint_FOUND FALSE)
  set(corolint_NOT_FOUND_MESSAGE "corolint's package needs CMake 3.20 or later.")
  return()
endif()
cmake_policy(VERSION 3.20...3.25)

include("${CMAKE_CURRENT_LIST_DIR}/corolint-targets.cmake")

# Puts each compiled target into compile_commands.json, and points the lint target at that file.
function(_corolint_export_flags lint_target folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "^(UTILITY|INTERFACE_LIBRARY)$" AND CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
      set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
      set_target_properties(${lint_target} PROPERTIES COROLINT_DATABASE "-p;${CMAKE_BINARY_DIR}")
    endif()
  endforeach()
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _corolint_export_flags(${lint_target} "${child}")
  endforeach()
endfunction()

function(corolint_add_lint_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "PATHS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "corolint_add_lint_target: put PATHS or OPTIONS before '${arg_UNPARSED_ARGUMENTS}'.")
  endif()
  if(NOT DEFINED arg_PATHS)
    set(arg_PATHS .)
  endif()
  # An absolute path is never taken for an option or a command.
  set(paths "")
  foreach(path IN LISTS arg_PATHS)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND paths "${path}")
  endforeach()
  set(all "")
  if(arg_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all}
    COMMAND corolint::corolint "$<TARGET_PROPERTY:${name},COROLINT_DATABASE>" ${paths} ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Checking coroutines"
    COMMAND_EXPAND_LISTS VERBATIM USES_TERMINAL)
  # Deferred, to reach the targets that are defined after this call.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
    CALL _corolint_export_flags [[${name}]] [[${CMAKE_SOURCE_DIR}]])")
endfunction()
