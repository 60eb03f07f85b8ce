// Points a program of the build tree at the shipped files in the checkout.
#include <filesystem>
#include <string_view>

extern "C" const char* hdcsim_library_data() {
  const std::string_view parent_build = HDCSIM_PARENT_BUILD_DIR;
  if (parent_build.empty()) return HDCSIM_SOURCE_DIR;
  // Another project's program is installed as it was linked, so only its place tells them apart.
  std::error_code ignored;
  const std::filesystem::path from_build =
      std::filesystem::relative("/proc/self/exe", parent_build, ignored);
  return from_build.empty() || *from_build.begin() == ".." ? nullptr : HDCSIM_SOURCE_DIR;
}
