hdcsim_library(hdcsim_base OPTIMISE -O2)
target_link_libraries(hdcsim_base PUBLIC fmt::fmt
  PRIVATE tomlplusplus::tomlplusplus ZLIB::ZLIB PkgConfig::Icu PkgConfig::XxHash PkgConfig::Zip)
