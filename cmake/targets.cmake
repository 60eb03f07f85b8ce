# The options that every target of ours is compiled with.
function(hdcsim_compile_options target)
  # A fused multiply-add where the source has a multiply and an add would change results.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers
    # g++ 12 warns falsely when a short literal is assigned to a string (its bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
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

# A library of every source under the current folder, less those matching EXCLUDE.
function(hdcsim_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  add_library(${target} STATIC ${sources})
  hdcsim_compile_options(${target})
endfunction()

# Lists the files FOLDER/NAME_KIND.cpp, each of which defines a function NAME_KIND(), so that
# adding a command or a host means adding a file. Writes generated/KIND_list.hpp.
function(hdcsim_list_files kind folder result_type)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*_${kind}.cpp)
  set(declarations "")
  set(entries "")
  foreach(file ${files})
    get_filename_component(function ${file} NAME_WE)
    string(REGEX REPLACE "_${kind}$" "" name ${function})
    string(REPLACE "_" "-" name ${name})
    string(APPEND declarations "${result_type} ${function}();\n")
    string(APPEND entries "    {\"${name}\", &${function}},\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/list.hpp.in
    ${PROJECT_BINARY_DIR}/generated/${kind}_list.hpp @ONLY)
endfunction()
