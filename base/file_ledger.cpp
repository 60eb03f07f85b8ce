#include "base/file_ledger.hpp"

#include <sys/stat.h>
#include <utility>

#include <fmt/core.h>

#include "base/atomic_file.hpp"
#include "base/error.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

FileLedger* newest_ledger = nullptr;

/// Empty unless it is a plain file.
std::string inode_of(const fs::path& path) {
  struct stat file = {};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return "";
  return fmt::format("{}:{}", file.st_dev, file.st_ino);
}

/// A file that is yet to be made is known by where it will be. Empty for a path that is unusable,
/// which is left for check_destination to explain.
std::string identity_of_output(const fs::path& path) {
  std::error_code ignored;
  if (fs::exists(path, ignored)) return inode_of(path);
  return fs::weakly_canonical(fs::absolute(follow_links(path), ignored), ignored).string();
}

[[noreturn]] void refuse_both(std::string_view first_role, const fs::path& first,
                              std::string_view second_role, const fs::path& second) {
  throw InputError(fmt::format(
      "{} and {} cannot both be '{}'{}", first_role, second_role, second.string(),
      first == second ? "" : fmt::format(", which is the same file as '{}'", first.string())));
}

}  // namespace

FileLedger::FileLedger() : outer_(std::exchange(newest_ledger, this)) {}
FileLedger::~FileLedger() { newest_ledger = outer_; }

void FileLedger::note_input(const fs::path& path) {
  const std::string identity = inode_of(path);
  if (newest_ledger == nullptr || identity.empty()) return;
  newest_ledger->inputs_.emplace(identity, path);
  const auto output = newest_ledger->outputs_.find(identity);
  if (output != newest_ledger->outputs_.end())
    refuse_input(output->second.path, output->second.role);
}

void FileLedger::claim_output(const fs::path& path, const std::string& role) {
  refuse_input(path, role);
  const std::string identity = identity_of_output(path);
  if (newest_ledger == nullptr || identity.empty()) return;
  const auto [earlier, is_new] = newest_ledger->outputs_.emplace(identity, Claim{path, role});
  if (!is_new) refuse_both(earlier->second.role, earlier->second.path, role, path);
}

void FileLedger::refuse_input(const fs::path& path, const std::string& role) {
  if (newest_ledger == nullptr) return;
  const auto input = newest_ledger->inputs_.find(inode_of(path));
  if (input != newest_ledger->inputs_.end()) refuse_both("the input", input->second, role, path);
}

}  // namespace hdcsim
