# What `cmake --install` and `cpack` deliver.
include(CMakePackageConfigHelpers)

# The program finds its headers at ../include/corolint and ../share/corolint, so these folders are not options.
set(package_folder lib/cmake/corolint)

add_library(async INTERFACE)
target_include_directories(async INTERFACE $<INSTALL_INTERFACE:include/corolint>)
set_target_properties(corolint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS corolint async EXPORT corolint RUNTIME DESTINATION bin)
install(DIRECTORY analyzer/reference/std DESTINATION include/corolint)
install(DIRECTORY analyzer/stand_ins DESTINATION share/corolint)
install(PROGRAMS scripts/hooks/git-pre-commit DESTINATION share/corolint)
install(DIRECTORY docs DESTINATION share/doc/corolint PATTERN corolint.1 EXCLUDE)
install(FILES README.md DESTINATION share/doc/corolint OPTIONAL)
# Where the manual's links lead.
install(DIRECTORY scripts/editors DESTINATION share/doc/corolint/scripts
  REGEX "/(benchmark[^/]*|node_modules|\\.gitignore)$" EXCLUDE)

# For scripts/package.
set(COROLINT_LIBCLANG "${LIBCLANG_LIBRARY}" CACHE INTERNAL "")
set(COROLINT_CLANG_RESOURCES "${LIBCLANG_RESOURCE_DIR}" CACHE INTERNAL "")

configure_file(docs/corolint.1 corolint.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/corolint.1 DESTINATION share/man/man1)

write_basic_package_version_file(corolint-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT corolint NAMESPACE corolint:: FILE corolint-targets.cmake DESTINATION ${package_folder})
install(FILES scripts/cmake/corolint-config.cmake ${PROJECT_BINARY_DIR}/corolint-config-version.cmake
  DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The corolint project" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "corolint finds lost locals, wrong resume points and other faults in the stackless
coroutines of C, C++ and SafeC.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Parsing needs libclang, clang's own headers and the C library's, which no linked library brings along.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libclang1-${LIBCLANG_VERSION}, libclang-common-${LIBCLANG_VERSION}-dev, libc6-dev | libc-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, g++")
include(CPack)
