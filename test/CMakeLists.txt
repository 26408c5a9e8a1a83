find_package(Python3 REQUIRED COMPONENTS Interpreter)
if(WEFT_SANITIZE)
  set(runtime_GNU libasan.so)
  set(runtime_Clang libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime_${CMAKE_CXX_COMPILER_ID}}
    OUTPUT_VARIABLE WEFT_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Debian's LLVM 19 has lit only among its build utilities.
find_program(lit NAMES lit lit.py llvm-lit NAMES_PER_DIR NO_CACHE
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)

add_custom_target(check-weft
  COMMAND ${lit} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS Weft
  USES_TERMINAL)

# Optional: the traps, cross-compiled and emulated. scripts/test-aarch64 installs what it needs.
add_custom_target(check-weft-aarch64
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --succinct --verbose --param aarch64=1
    ${CMAKE_CURRENT_BINARY_DIR}/Execution/Traps
  DEPENDS Weft
  USES_TERMINAL)
