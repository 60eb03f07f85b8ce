// The files of one assembly, read once each and kept for as long as tokens point into them.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/file.hpp"
#include "isa/assembler/scope.hpp"

namespace hdcsim {

class SourceFiles {
 public:
  SourceFiles(std::vector<std::filesystem::path> include_folders, RegisterPool& registers)
      : include_folders_(std::move(include_folders)), registers_(registers) {}

  /// `shown` names the file in messages; `name` is how it was asked for.
  std::vector<Statement> add(const std::string& text, const std::string& shown,
                             const std::string& name) {
    std::error_code ignored;
    included_.insert(std::filesystem::canonical(shown, ignored));
    // Two folders may each have a file of this name.
    hashes[name] = content_hash(hashes.contains(name) ? hashes[name] + text : text);
    std::vector<Statement> statements;
    std::uint32_t number = 0;
    for (std::size_t start = 0; start < text.size() || number == 0;) {
      const std::size_t end = std::min(text.find('\n', start), text.size());
      lines_.push_back({shown, ++number, text.substr(start, end - start)});
      Statement statement = tokenize(lines_.back());
      registers_.reserve_numbered(statement);
      if (statement.size() > 1) statements.push_back(std::move(statement));
      start = end + 1;
    }
    if (main_lines_ == 0) main_lines_ = lines_.size();
    return statements;
  }

  /// The statements of the file that `at` includes; none if it has been included already.
  std::vector<Statement> include(const std::string& name, const Token& at) {
    std::vector<std::filesystem::path> folders{std::filesystem::path(at.line->file).parent_path()};
    folders.insert(folders.end(), include_folders_.begin(), include_folders_.end());
    for (const std::filesystem::path& folder : folders) {
      std::error_code missing;
      const std::filesystem::path path = std::filesystem::canonical(folder / name, missing);
      if (missing) continue;
      if (included_.contains(path)) return {};
      return add(read_source_text(folder / name), (folder / name).string(), name);
    }
    reject(at, fmt::format("cannot find '{}' beside this file or in the assembly library", name));
  }

  /// A line that stands for the end of the main file.
  [[nodiscard]] const SourceLine& last_line() const { return lines_.at(main_lines_ - 1); }

  std::map<std::string, std::string> hashes;

 private:
  std::vector<std::filesystem::path> include_folders_;
  RegisterPool& registers_;
  std::deque<SourceLine> lines_;
  std::size_t main_lines_ = 0;
  std::set<std::filesystem::path> included_;
};

}  // namespace hdcsim
