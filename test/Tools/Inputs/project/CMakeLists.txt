# A user's project, which gets Weft from an installation or, given WEFT_URL, from git.
cmake_minimum_required(VERSION 4.4)
project(Product C)

if(WEFT_URL)
  include(FetchContent)
  FetchContent_Declare(Weft GIT_REPOSITORY ${WEFT_URL} GIT_TAG ${WEFT_TAG})
  FetchContent_MakeAvailable(Weft)
else()
  find_package(Weft 0.1 REQUIRED)
endif()

add_executable(product main.c product.c)
target_compile_options(product PRIVATE -O3 -Rpass=weft)
weft_optimize(product TUNING tuning.yaml OPTIONS -weft-verify)
