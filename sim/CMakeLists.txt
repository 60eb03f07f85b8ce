hdcsim_library(hdcsim_sim EXCLUDE "^(cli/main|embedding/|run/checkout)" OPTIMISE -O1)
hdcsim_precompile(hdcsim_sim)
hdcsim_list_files(command cli/*_command.cpp Command)
target_link_libraries(hdcsim_sim PUBLIC hdcsim_models hdcsim_traces hdcsim_workloads
  PRIVATE Boost::program_options nlohmann_json::nlohmann_json PkgConfig::LibEdit)
file(RELATIVE_PATH data_from_program
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/hdcsim)
file(RELATIVE_PATH manual_from_data
  ${CMAKE_INSTALL_FULL_DATADIR}/hdcsim ${CMAKE_INSTALL_FULL_DOCDIR}/docs)
set_property(SOURCE run/installation.cpp PROPERTY COMPILE_DEFINITIONS HDCSIM_VERSION="${PROJECT_VERSION}"
  HDCSIM_DATA_FROM_PROGRAM="${data_from_program}" HDCSIM_MANUAL_FROM_DATA="${manual_from_data}")

# The checkout's path is in this library alone, which nothing that we install links.
add_library(hdcsim_checkout STATIC run/checkout.cpp)
hdcsim_compile_options(hdcsim_checkout)
target_compile_definitions(hdcsim_checkout PRIVATE HDCSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  HDCSIM_PARENT_BUILD_DIR="$<$<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>:${CMAKE_BINARY_DIR}>")
target_link_libraries(hdcsim_sim INTERFACE
  $<BUILD_INTERFACE:$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,hdcsim_installed>>:hdcsim_checkout>>)

# The program is linked twice: to run from the checkout, and to be installed.
foreach(target hdcsim hdcsim_installed)
  add_executable(${target} cli/main.cpp)
  hdcsim_compile_options(${target})
  target_link_libraries(${target} PRIVATE hdcsim_sim)
endforeach()
set_target_properties(hdcsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>)
target_compile_definitions(hdcsim_installed PRIVATE HDCSIM_INSTALLED)
set_target_properties(hdcsim_installed PROPERTIES OUTPUT_NAME hdcsim INSTALL_RPATH_USE_LINK_PATH ON
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/to-install
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${HDCSIM_INSTALL}>>)

add_subdirectory(embedding)

# The pages' style and script are built in, so that the program needs no file to write a page.
file(READ report/page.css page_style)
file(READ report/page.js page_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.css report/page.js)
configure_file(report/page_assets.hpp.in ${PROJECT_BINARY_DIR}/generated/page_assets.hpp @ONLY)
