cmake_minimum_required(VERSION 4.4)
project(Weft VERSION 0.1.0 LANGUAGES C CXX)

# Inside another project, the plugin is for that project's compiler.
set(default_llvm 22)
if(NOT PROJECT_IS_TOP_LEVEL AND "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION};\
${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "Clang (19|22)\\.")
  set(default_llvm ${CMAKE_MATCH_1})
endif()
set(WEFT_LLVM_VERSION ${default_llvm} CACHE STRING "Major version of the LLVM to build against")
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
option(WEFT_SANITIZE "Build the plugin with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(scripts/cmake/FindToolchain.cmake)
add_subdirectory(passes)

add_library(Weft::Weft ALIAS Weft)
set_target_properties(Weft PROPERTIES
  WEFT_LLVM_VERSION ${LLVM_VERSION_MAJOR}
  WEFT_PLUGIN ${PROJECT_BINARY_DIR}/Weft.so)
include(scripts/cmake/WeftOptimize.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(scripts/cmake/Install.cmake)
  add_subdirectory(test)
endif()
