# weft_optimize(<target> [TUNING <file>] [OPTIONS <-weft-option>...])
#
# Compiles the target's C, C++ and Fortran sources with Weft. Weft::Weft is the plugin, imported or
# built here; its WEFT_LLVM_VERSION and WEFT_PLUGIN properties give its LLVM and its path.
function(weft_optimize target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" TUNING OPTIONS)
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: weft_optimize(<target> [TUNING <file>] [OPTIONS <option>...])")
  endif()
  get_target_property(llvm Weft::Weft WEFT_LLVM_VERSION)
  get_target_property(plugin Weft::Weft WEFT_PLUGIN)
  get_target_property(sources ${target} SOURCES)
  get_target_property(source_dir ${target} SOURCE_DIR)
  _weft_check_compilers(${target} ${llvm} "${sources}")

  set(options ${arg_OPTIONS})
  if(arg_TUNING)
    cmake_path(ABSOLUTE_PATH arg_TUNING NORMALIZE OUTPUT_VARIABLE tuning)
    if(NOT EXISTS "${tuning}")
      message(FATAL_ERROR "weft_optimize(${target}): the tuning file ${tuning} does not exist.")
    endif()
    # Neither build tools nor ccache see the file, so its hash goes on the command line.
    file(SHA256 "${tuning}" hash)
    string(SUBSTRING ${hash} 0 16 hash)
    list(APPEND options "-weft-tuning=${tuning}" -weft-cache-key=${hash})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${tuning}")
  endif()
  list(TRANSFORM options REPLACE "^(.+)$" "SHELL:-mllvm \"\\1\"")

  # -fplugin makes clang 19 accept the options, and makes ccache look at the plugin.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:-fplugin=${plugin}>")
  foreach(flag "-fpass-plugin=${plugin}" ${options})
    string(REPLACE "," "$<COMMA>" flag "${flag}")
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:${flag}>")
  endforeach()

  add_dependencies(${target} Weft::Weft)
  list(FILTER sources EXCLUDE REGEX "\\$<")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${source_dir}" NORMALIZE)
    set_property(SOURCE "${source}" TARGET_DIRECTORY ${target}
      APPEND PROPERTY OBJECT_DEPENDS "${plugin}")
  endforeach()
endfunction()

# A plugin loads only into the LLVM that it was built for. Languages that the target does not use
# may have any compiler.
function(_weft_check_compilers target llvm sources)
  set(driver_C clang)
  set(driver_CXX clang++)
  set(driver_Fortran flang)
  list(TRANSFORM sources REPLACE "^.*\\." "")
  foreach(language C CXX Fortran)
    set(id "${CMAKE_${language}_COMPILER_ID}")
    set(version "${CMAKE_${language}_COMPILER_VERSION}")
    foreach(extension IN LISTS CMAKE_${language}_SOURCE_FILE_EXTENSIONS)
      if(extension IN_LIST sources
          AND NOT "${id} ${version}" MATCHES "^(Clang|LLVMFlang) ${llvm}\\.")
        message(FATAL_ERROR "weft_optimize(${target}): this Weft is built for LLVM ${llvm}, but the "
          "${language} compiler is ${id} ${version}. Configure a fresh build folder with "
          "-DCMAKE_${language}_COMPILER=${driver_${language}}-${llvm}.")
      endif()
    endforeach()
  endforeach()
endfunction()
