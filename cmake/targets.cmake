# The options that every target of ours is compiled with.
function(hdcsim_compile_options target)
  # A fused multiply-add where the source has a multiply and an add would change results.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers
    # g++ 12 warns falsely when a short literal is assigned to a string (its bug 105329).
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow>"
    # Collecting its garbage less often saves g++ a sixth of its time.
    $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>
    # clang warns about the inside of stable_sort in libstdc++ 12.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    $<$<BOOL:${HDCSIM_WERROR}>:-Werror>)
  if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    # Keeps fmt::format in <fmt/core.h>, which in older versions is much the quicker to compile.
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# Compiles the sources of each folder as one, since most of a small file's time goes on headers that
# its neighbours need too. All under JOIN counts as one folder, and the files of APART stay apart.
function(hdcsim_join_folders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "JOIN;APART" "")
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    if(arg_JOIN AND folder MATCHES "^${arg_JOIN}/")
      set(folder ${arg_JOIN})
    endif()
    if(NOT arg_APART OR NOT folder STREQUAL arg_APART)
      string(MAKE_C_IDENTIFIER "in_${folder}" group)
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HDCSIM_UNITY} UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# Precompiles the standard headers that nearly every source needs, and those named.
function(hdcsim_precompile target)
  if(HDCSIM_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <cmath> <deque> <filesystem>
      <functional> <map> <memory> <numeric> <optional> <set> <span> <string> <unordered_map>
      <variant> <vector> <fmt/core.h> ${ARGN})
  endif()
endfunction()

# A library of every source under the current folder that matches ONLY and not EXCLUDE. OPTIMISE
# lowers a release's level, for code in which a run spends little time. Other arguments go to
# hdcsim_join_folders.
function(hdcsim_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ONLY;EXCLUDE;OPTIMISE" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources INCLUDE REGEX "${arg_ONLY}")
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  add_library(${target} STATIC ${sources})
  hdcsim_compile_options(${target})
  hdcsim_join_folders(${target} ${arg_UNPARSED_ARGUMENTS})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${arg_OPTIMISE}>)
endfunction()

# Lists the files that match a pattern with one star. The file for NAME defines a function
# NAME_KIND(), so adding a command, a host or a unit means adding a file. Writes KIND_list.hpp.
function(hdcsim_list_files kind pattern result_type)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${pattern})
  string(REPLACE "*" "(.*)" expression ${pattern})
  set(declarations "")
  set(entries "")
  foreach(file ${files})
    file(GLOB sources ${file}/*.cpp)
    if(NOT sources AND NOT file MATCHES "[.]cpp$")
      continue()
    endif()
    string(REGEX REPLACE "^${expression}$" "\\1" name ${file})
    string(REPLACE "-" "_" function ${name}_${kind})
    string(REPLACE "_" "-" name ${name})
    string(APPEND declarations "${result_type} ${function}();\n")
    string(APPEND entries "    {\"${name}\", &${function}},\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/list.hpp.in
    ${PROJECT_BINARY_DIR}/generated/${kind}_list.hpp @ONLY)
endfunction()
