# A wheel holds the libraries that the program needs, but for those that any Linux has.
# An RPATH, unlike a RUNPATH, also serves the libraries' own libraries.
set_target_properties(hdcsim_installed PROPERTIES
  INSTALL_RPATH $ORIGIN/../lib INSTALL_RPATH_USE_LINK_PATH OFF)
target_link_options(hdcsim_installed PRIVATE LINKER:--disable-new-dtags)

install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:hdcsim_installed>
    RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so")
  foreach(library ${libraries})
    # A wheel cannot hold a link, so each file takes the name by which it is asked for.
    cmake_path(GET library FILENAME name)
    file(REAL_PATH ${library} file)
    file(INSTALL ${file} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib RENAME ${name})

    cmake_path(GET file FILENAME own_name)
    execute_process(COMMAND dpkg-query --search */${own_name} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    file(INSTALL /usr/share/doc/${package}/copyright OPTIONAL
      DESTINATION ${CMAKE_INSTALL_PREFIX}/lib RENAME ${name}.copyright)
  endforeach()
]] COMPONENT program)
