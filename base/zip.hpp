// Zip archives, such as NumPy's .npz. Every failure is an InputError that names the file.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/encoding.hpp"

struct zip;

namespace hdcsim {

bool is_zip(std::string_view bytes);

class ZipArchive {
 public:
  ZipArchive(std::string bytes, std::string file);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;

  /// Of the files in it, in order. An array has NumPy's name for it, without ".npy".
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// The first few, for a message.
  [[nodiscard]] std::string listing() const;
  [[nodiscard]] std::string read(std::string_view name, std::uint64_t limit = kMaxFileBytes) const;

 private:
  std::string bytes_;
  std::string file_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::vector<std::string> names_;
  std::vector<std::uint64_t> entries_;  ///< of the names
};

/// An archive of these contents, by file name. The same members always give the same bytes.
std::string zip_bytes(const std::map<std::string, std::string>& members);

}  // namespace hdcsim
