# The package that `cpack` makes.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The hdcsim project")
set(CPACK_PACKAGE_DESCRIPTION "It runs assembly programs on a machine that you describe, checks their values
against native kernels, and says where every cycle went. This package holds the
program, its workloads and architectures, the manual and a C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only programs that link the library need these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libsystemc-dev, libfmt-dev, libtomlplusplus-dev, \
libboost-program-options-dev, nlohmann-json3-dev, zlib1g-dev, libzstd-dev, libxxhash-dev, \
libicu-dev, libedit-dev, libzip-dev, pkg-config")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, g++")
# Whatever the umask of whoever builds it.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
  GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
