#include "isa/assembler/source_files.hpp"

#include <fmt/core.h>

#include "base/file.hpp"

namespace hdcsim {

std::vector<Statement> SourceFiles::add(const std::string& text, const std::string& shown,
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

std::vector<Statement> SourceFiles::include(const std::string& name, const Token& at) {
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

}  // namespace hdcsim
