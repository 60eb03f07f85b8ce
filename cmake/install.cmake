# What `cmake --install` copies. The data keep the folders that they have in the checkout.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)  # which is all that a wheel takes
install(TARGETS hdcsim_installed)
install(DIRECTORY models/presets models/technology DESTINATION ${hdcsim_data_destination}/models)
install(DIRECTORY workloads/shipped workloads/library
  DESTINATION ${hdcsim_data_destination}/workloads PATTERN *.?pp EXCLUDE)
install(DIRECTORY sim/validation DESTINATION ${hdcsim_data_destination}/sim)

# A template may link to a file that is installed elsewhere, so each is copied on its own.
file(GLOB_RECURSE templates FOLLOW_SYMLINKS CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  workloads/templates/*)
foreach(template ${templates})
  file(REAL_PATH ${template} source)
  cmake_path(GET template PARENT_PATH folder)
  cmake_path(GET template FILENAME name)
  install(FILES ${source} DESTINATION ${hdcsim_data_destination}/${folder} RENAME ${name})
endforeach()

install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME system)
install(FILES sim/cli/completion/hdcsim.bash RENAME hdcsim
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES sim/cli/completion/hdcsim.zsh RENAME _hdcsim
  DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES sim/cli/completion/hdcsim.fish
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

# The library, for find_package(hdcsim).
set(package_destination ${CMAKE_INSTALL_LIBDIR}/cmake/hdcsim)
install(DIRECTORY include/hdcsim TYPE INCLUDE)
install(TARGETS hdcsim_embedding hdcsim_sim hdcsim_models hdcsim_traces hdcsim_workloads
  hdcsim_reference hdcsim_isa hdcsim_base EXPORT hdcsim ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/hdcsim)
install(EXPORT hdcsim NAMESPACE hdcsim:: FILE hdcsim-targets.cmake DESTINATION ${package_destination})

include(CMakePackageConfigHelpers)
string(REGEX MATCH "^[0-9]+" fmt_major ${fmt_VERSION})
math(EXPR next_fmt_major "${fmt_major} + 1")
configure_file(cmake/hdcsim-config.cmake.in package/hdcsim-config.cmake @ONLY)
write_basic_package_version_file(package/hdcsim-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_destination})
