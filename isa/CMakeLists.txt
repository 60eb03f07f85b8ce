hdcsim_library(hdcsim_isa APART instructions)
hdcsim_precompile(hdcsim_isa)
target_link_libraries(hdcsim_isa PUBLIC hdcsim_base Boost::headers)
