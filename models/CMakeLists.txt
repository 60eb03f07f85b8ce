hdcsim_library(hdcsim_models)
hdcsim_precompile(hdcsim_models <systemc>)
target_link_libraries(hdcsim_models PUBLIC hdcsim_isa PkgConfig::SystemC)
target_compile_definitions(hdcsim_models PUBLIC SC_CPLUSPLUS=${HDCSIM_SC_CPLUSPLUS})
