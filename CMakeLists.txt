cmake_minimum_required(VERSION 3.20)
project(Weft VERSION 0.1.0 LANGUAGES C CXX)

set(WEFT_LLVM_VERSION 22 CACHE STRING "Major version of the LLVM to build against")
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
option(WEFT_SANITIZE "Build the plugin with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-${WEFT_LLVM_VERSION})
find_package(Polly REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX})

add_subdirectory(passes)
if(PROJECT_IS_TOP_LEVEL AND EXISTS ${PROJECT_SOURCE_DIR}/test/CMakeLists.txt)
  add_subdirectory(test)
endif()
