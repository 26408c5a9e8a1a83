# Checks the compiler, and finds the LLVM of WEFT_LLVM_VERSION and its Polly, or says what to install.

# Clang is accepted too, because a project that fetches Weft builds it with its own compiler.
set(oldest_GNU 16)
set(oldest_Clang 19)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "Weft needs GCC ${oldest_GNU} or clang ${oldest_Clang}, or newer, but the C++ "
    "compiler is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and configure a "
    "fresh build folder.")
endif()

if(NOT WEFT_LLVM_VERSION MATCHES "^(19|22)$")
  message(FATAL_ERROR "Weft builds against LLVM 22 or 19, but WEFT_LLVM_VERSION is "
    "${WEFT_LLVM_VERSION}.")
endif()

# A changed version must not find the last one's cached folders.
if(DEFINED WEFT_CONFIGURED_LLVM AND NOT WEFT_CONFIGURED_LLVM STREQUAL WEFT_LLVM_VERSION)
  unset(LLVM_DIR CACHE)
  unset(Polly_DIR CACHE)
endif()
set(WEFT_CONFIGURED_LLVM ${WEFT_LLVM_VERSION} CACHE INTERNAL "")

find_package(LLVM QUIET CONFIG HINTS /usr/lib/llvm-${WEFT_LLVM_VERSION})
if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL WEFT_LLVM_VERSION)
  if(LLVM_FOUND)
    set(found " (the LLVM in ${LLVM_DIR} is ${LLVM_PACKAGE_VERSION})")
  endif()
  unset(LLVM_DIR CACHE)
  message(FATAL_ERROR "Weft needs LLVM ${WEFT_LLVM_VERSION}${found}. Install "
    "llvm-${WEFT_LLVM_VERSION}-dev, or set LLVM_DIR or WEFT_LLVM_VERSION.")
endif()

find_package(Polly QUIET CONFIG PATHS ${LLVM_INSTALL_PREFIX} NO_DEFAULT_PATH)
if(NOT Polly_FOUND OR NOT TARGET LLVM)
  message(FATAL_ERROR "Weft needs a shared libLLVM with Polly, which the LLVM in "
    "${LLVM_INSTALL_PREFIX} lacks. Install libpolly-${WEFT_LLVM_VERSION}-dev, or build LLVM with "
    "-DLLVM_ENABLE_PROJECTS='clang;polly' -DLLVM_LINK_LLVM_DYLIB=ON.")
endif()
