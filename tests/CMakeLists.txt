find_package(Catch2 REQUIRED)
include(Catch)
set(skip_status 77)

file(GLOB_RECURSE support CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} support/*.cpp)
add_library(hdcsim_test_support STATIC ${support})
target_link_libraries(hdcsim_test_support PUBLIC hdcsim_sim Catch2::Catch2
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(support/main.cpp PROPERTIES
  COMPILE_DEFINITIONS HDCSIM_SKIP_STATUS=${skip_status})
set_source_files_properties(support/files.cpp PROPERTIES
  COMPILE_DEFINITIONS HDCSIM_TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
add_executable(hdcsim_tests ${sources})
hdcsim_precompile(hdcsim_tests <nlohmann/json.hpp> [["tests/support/catch.hpp"]])
target_link_libraries(hdcsim_tests PRIVATE hdcsim_test_support nlohmann_json::nlohmann_json)
# The public headers' folder goes only to their own tests.
target_link_libraries(hdcsim_tests PRIVATE $<LINK_ONLY:hdcsim::hdcsim>)
list(FILTER sources INCLUDE REGEX ^sim/embedding/)
set_property(SOURCE ${sources} PROPERTY INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
add_dependencies(hdcsim_tests hdcsim)  # some tests run the built program

foreach(target hdcsim_test_support hdcsim_tests)
  hdcsim_compile_options(${target})
  hdcsim_join_folders(${target})
  # Tests spend their time in the libraries; optimising the tests too would only slow the build.
  target_compile_options(${target} PRIVATE -O0)
endforeach()

catch_discover_tests(hdcsim_tests TEST_SPEC "~[.]~[embedding]"
  PROPERTIES SKIP_RETURN_CODE ${skip_status} TIMEOUT 600)
# ASan's side stacks, which catch a use after return, do not survive SystemC's switch of threads.
set(with_threads ASAN_OPTIONS=detect_stack_use_after_return=0)
catch_discover_tests(hdcsim_tests TEST_SPEC "~[.][embedding]" TEST_LIST hdcsim_embedding_tests
  PROPERTIES SKIP_RETURN_CODE ${skip_status} TIMEOUT 600 ENVIRONMENT ${with_threads})

# ctest sees the heavy cases, tagged [.full], only when HDCSIM_FULL_TESTS is in its environment.
get_directory_property(ordinary TEST_INCLUDE_FILES)
catch_discover_tests(hdcsim_tests TEST_SPEC "[full]" TEST_LIST hdcsim_full_tests
  PROPERTIES SKIP_RETURN_CODE ${skip_status} TIMEOUT 7200 LABELS full)
get_directory_property(all TEST_INCLUDE_FILES)
list(GET all -1 heavy)
file(CONFIGURE OUTPUT full_tests.cmake @ONLY CONTENT [[
if(DEFINED ENV{HDCSIM_FULL_TESTS})
  include("@heavy@")
  add_test(fetch_content "@CMAKE_CURRENT_SOURCE_DIR@/package/fetch_content_test.sh")
  add_test(wheel "@CMAKE_CURRENT_SOURCE_DIR@/package/wheel_test.sh")
  set_tests_properties(fetch_content wheel PROPERTIES SKIP_RETURN_CODE @skip_status@ TIMEOUT 7200 LABELS full)
endif()
]])
set_directory_properties(PROPERTIES
  TEST_INCLUDE_FILES "${ordinary};${CMAKE_CURRENT_BINARY_DIR}/full_tests.cmake")

add_test(NAME include_rules COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lint/includes_test.sh)

# In a checkout, the Python package runs build/hdcsim.
if(PROJECT_BINARY_DIR STREQUAL ${PROJECT_SOURCE_DIR}/build)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file ${python_tests})
    cmake_path(GET file STEM name)
    add_test(NAME python_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/run.sh ${file})
    set_tests_properties(python_${name} PROPERTIES SKIP_RETURN_CODE ${skip_status} TIMEOUT 7200)
  endforeach()
endif()

if(HDCSIM_INSTALL)
  add_test(NAME install
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/install_test.sh ${PROJECT_BINARY_DIR})
  # What links the library needs its compiler, sanitizers and fmt.
  set_tests_properties(install PROPERTIES TIMEOUT 600 ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS};fmt_DIR=${fmt_DIR};${with_threads}")
endif()

# The install test builds the examples as a user would. These only tell the lint their flags.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.cpp release/*/program/*.cpp)
add_library(hdcsim_examples OBJECT EXCLUDE_FROM_ALL ${examples})
hdcsim_compile_options(hdcsim_examples)
target_link_libraries(hdcsim_examples PRIVATE hdcsim::hdcsim)

# Several tests again, without the host's AVX2 and POPCNT.
add_test(NAME portable_semantics COMMAND hdcsim_tests "[hypervector],the HDC workloads match*")
set_tests_properties(portable_semantics PROPERTIES ENVIRONMENT HDCSIM_PORTABLE=1)

add_subdirectory(bench)
add_subdirectory(fuzz)
