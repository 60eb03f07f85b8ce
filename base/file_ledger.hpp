// Keeps a command's outputs off its inputs and off each other, by whatever paths they are named.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace hdcsim {

/// The files of one command, or of one call of the library. The functions act on the newest ledger
/// that lives, and do nothing if there is none. They throw InputError. Devices and pipes lose
/// nothing by being shared, and are not entered.
class FileLedger {
 public:
  FileLedger();
  ~FileLedger();
  FileLedger(const FileLedger&) = delete;
  FileLedger& operator=(const FileLedger&) = delete;

  /// Refuses a file that an output has claimed. The readers in file.hpp call this.
  static void note_input(const std::filesystem::path& path);
  /// Refuses an input, or another output's file. Claiming before the inputs are read makes a clash
  /// show before the simulation. `role` names the output in the message.
  static void claim_output(const std::filesystem::path& path, const std::string& role);
  /// Refuses an input. AtomicFile calls this, so even an unclaimed output replaces none.
  static void refuse_input(const std::filesystem::path& path, const std::string& role);

 private:
  struct Claim {
    std::filesystem::path path;
    std::string role;
  };

  // By the files' identities.
  std::map<std::string, std::filesystem::path> inputs_;
  std::map<std::string, Claim> outputs_;
  FileLedger* outer_;
};

}  // namespace hdcsim
