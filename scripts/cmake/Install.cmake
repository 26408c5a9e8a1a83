# The install rules and the Debian package. The layout is fixed, so that a prefix can be moved.
include(CMakePackageConfigHelpers)
set(weft_home lib/weft)
set(weft_include include)
set(staging ${PROJECT_BINARY_DIR}/package)

install(TARGETS Weft LIBRARY DESTINATION ${weft_home})
install(DIRECTORY include/weft DESTINATION ${weft_include})
install(FILES LICENSE DESTINATION share/doc/weft RENAME copyright)

# The command finds its Python package and the plugin beside the target of this link.
install(PROGRAMS scripts/weft DESTINATION ${weft_home})
install(DIRECTORY scripts/weftcli DESTINATION ${weft_home} PATTERN __pycache__ EXCLUDE)
file(MAKE_DIRECTORY ${staging})
file(CREATE_LINK ../${weft_home}/weft ${staging}/weft SYMBOLIC)
install(FILES ${staging}/weft DESTINATION bin)

configure_package_config_file(scripts/cmake/WeftConfig.cmake.in ${staging}/WeftConfig.cmake
  INSTALL_DESTINATION lib/cmake/Weft PATH_VARS weft_home weft_include)
write_basic_package_version_file(${staging}/WeftConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${staging}/WeftConfig.cmake ${staging}/WeftConfigVersion.cmake
  scripts/cmake/WeftOptimize.cmake DESTINATION lib/cmake/Weft)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME weft)
set(CPACK_PACKAGE_CONTACT "The Weft authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Loop-nest optimizer for clang ${LLVM_VERSION_MAJOR}")
set(CPACK_PACKAGE_DESCRIPTION "An LLVM pass plugin that reorders, tiles and vectorizes loop nests
without changing a bit of their results, and a command to explain, check and tune what it does.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE llvm${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, llvm-${LLVM_VERSION_MAJOR}, \
python3 (>= 3.11), python3-jinja2, python3-matplotlib, python3-tqdm, python3-yaml")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS valgrind)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS flang-${LLVM_VERSION_MAJOR})
include(CPack)
