# hdcsim::hdcsim, the library behind the headers in include/hdcsim. Of the simulator's own
# settings, only what those headers need reaches a program that links it.
hdcsim_library(hdcsim_embedding OPTIMISE -O1)
add_library(hdcsim::hdcsim ALIAS hdcsim_embedding)
target_include_directories(hdcsim_embedding PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(hdcsim_embedding PRIVATE hdcsim_sim PUBLIC PkgConfig::SystemC)
target_compile_definitions(hdcsim_embedding INTERFACE SC_CPLUSPLUS=${HDCSIM_SC_CPLUSPLUS}
  $<INSTALL_INTERFACE:HDCSIM_LIBRARY_DATA="$<INSTALL_PREFIX>/${hdcsim_data_destination}">)
set_target_properties(hdcsim_embedding PROPERTIES EXPORT_NAME hdcsim
  INTERFACE_COMPILE_FEATURES cxx_std_17
  INTERFACE_INCLUDE_DIRECTORIES
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>;$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
