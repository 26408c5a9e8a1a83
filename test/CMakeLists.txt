find_package(Python3 REQUIRED COMPONENTS Interpreter)
if(WEFT_SANITIZE)
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE WEFT_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_custom_target(check-weft
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS Weft
  USES_TERMINAL)

# Optional: the traps, cross-compiled and emulated. scripts/test-aarch64 installs what it needs.
add_custom_target(check-weft-aarch64
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --succinct --verbose --param aarch64=1
    ${CMAKE_CURRENT_BINARY_DIR}/Execution/Traps
  DEPENDS Weft
  USES_TERMINAL)
