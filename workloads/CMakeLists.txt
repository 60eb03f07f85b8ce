# Linked to nothing of the simulator, so that a mistake there cannot cancel out in the check.
set(references "^reference/|/reference.cpp$")
hdcsim_library(hdcsim_reference ONLY ${references} JOIN shipped)

hdcsim_library(hdcsim_workloads EXCLUDE ${references} JOIN shipped OPTIMISE -O2)
hdcsim_precompile(hdcsim_workloads)
hdcsim_list_files(host shipped/*/host.cpp "std::unique_ptr<Host>")
target_link_libraries(hdcsim_workloads PUBLIC hdcsim_isa
  PRIVATE hdcsim_reference nlohmann_json::nlohmann_json PkgConfig::Icu ${CMAKE_DL_LIBS})

# `hdcsim new` writes a copy of the C header, which is built in so that it always fits the program.
set(header ${PROJECT_SOURCE_DIR}/include/hdcsim/reference.h)
file(READ ${header} reference_header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
configure_file(job/reference_header.hpp.in ${PROJECT_BINARY_DIR}/generated/reference_header.hpp @ONLY)
