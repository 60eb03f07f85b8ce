#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

#include "base/error.hpp"
#include "base/file.hpp"

namespace hdcsim::fuzz {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  ScratchFolder() {
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot create " + path);
  }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  std::string path = (fs::temp_directory_path() / "hdcsim-fuzz-XXXXXX").string();
};

}  // namespace

bool Target::accepts(std::string_view input) const {
  try {
    read(input);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void require(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error("this does not hold: " + std::string(property));
}

Inputs parts_of(std::string_view input, std::size_t least) {
  Inputs parts;
  for (std::size_t start = 0; start <= input.size();
       start += parts.back().size() + kPartMark.size())
    parts.emplace_back(input.substr(start, input.find(kPartMark, start) - start));
  parts.resize(std::max(parts.size(), least));
  return parts;
}

std::string joined(const Inputs& parts) {
  std::string input;
  for (const std::string& part : parts) input.append(part).append(kPartMark);
  return input.substr(0, input.size() - kPartMark.size());
}

fs::path scratch(const std::string& name) {
  static const ScratchFolder folder;
  return fs::path(folder.path) / name;
}

fs::path write_scratch(const std::string& name, std::string_view bytes) {
  fs::path path = scratch(name);
  fs::remove(path);  // some file systems write a truncated file through to the disk
  require(static_cast<bool>(std::ofstream(path, std::ios::binary) << bytes << std::flush),
          "a scratch file can be written");
  return path;
}

fs::path source_path(const std::string& relative) {
  return fs::path(HDCSIM_FUZZ_SOURCE_DIR) / relative;
}

Inputs source_files(const std::string& folder, std::string_view ending) {
  std::set<std::string> contents;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_path(folder))) {
    if (entry.is_regular_file() && entry.path().string().ends_with(ending))
      contents.insert(read_bytes(entry.path()));
  }
  return {contents.begin(), contents.end()};
}

}  // namespace hdcsim::fuzz
