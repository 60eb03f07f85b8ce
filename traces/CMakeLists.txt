pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
hdcsim_library(hdcsim_traces OPTIMISE -O2)
target_link_libraries(hdcsim_traces PUBLIC hdcsim_isa PRIVATE PkgConfig::Zstd PkgConfig::XxHash)
