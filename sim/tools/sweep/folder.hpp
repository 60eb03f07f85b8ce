// A sweep's folder: a file for each finished point, written whole or not at all, so that a kill
// loses only the points that were running. docs/sweeps.md describes the layout.
#pragma once

#include <filesystem>

#include "base/file_lock.hpp"
#include "sim/tools/sweep/outcome.hpp"

namespace hdcsim::sweep {

inline constexpr int kFolderFormat = 1;

class Folder {
 public:
  /// Creates it if need be. Refuses a newer format, and a folder where it would replace files that
  /// are not a sweep's.
  explicit Folder(std::filesystem::path path);

  /// Keeps other sweeps out until this process ends, however it ends.
  void lock();

  [[nodiscard]] std::filesystem::path results() const { return path_ / "results.csv"; }
  [[nodiscard]] std::filesystem::path report() const { return path_ / "report.html"; }
  [[nodiscard]] std::filesystem::path slurm() const { return path_ / "slurm"; }

  [[nodiscard]] std::filesystem::path references() const { return path_ / "points/references"; }

  /// No sweep had used it before.
  [[nodiscard]] bool is_new() const { return is_new_; }

  // A point is named by Plan::identity.
  [[nodiscard]] bool has(const std::string& point) const;
  /// The outcome with this fingerprint, from whichever run, or else the last run's crash.
  [[nodiscard]] std::optional<Outcome> read(const std::string& point,
                                            const std::string& fingerprint) const;
  /// Sets aside what was there.
  void write(const std::string& point, const Outcome& outcome) const;
  /// Keeps the point's outcome only for a run that returns to its inputs.
  void set_aside(const std::string& point) const;

 private:
  [[nodiscard]] std::filesystem::path file_of(const std::string& point) const;
  [[nodiscard]] std::filesystem::path earlier_file_of(const std::string& point,
                                                      const std::string& fingerprint) const;

  std::filesystem::path path_;
  bool is_new_ = false;
  std::optional<FileLock> lock_;
};

}  // namespace hdcsim::sweep
