// What the tests of sweeps share: a reader of results.csv, and a small workload.
#pragma once

#include <chrono>
#include <csignal>
#include <map>
#include <thread>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace hdcsim::test {

using Catch::Matchers::ContainsSubstring;
using CsvRecord = std::map<std::string, std::string>;

/// By RFC 4180.
inline std::vector<CsvRecord> read_results(const std::filesystem::path& folder) {
  const std::string text = read_bytes(folder / "results.csv");
  std::vector<Arguments> lines{{""}};
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      quoted = !quoted;
      if (quoted && i > 0 && text[i - 1] == '"') lines.back().back() += '"';
    } else if (!quoted && text[i] == ',') {
      lines.back().emplace_back();
    } else if (!quoted && text[i] == '\n') {
      lines.push_back({""});
    } else {
      lines.back().back() += text[i];
    }
  }
  std::vector<CsvRecord> records(lines.size() - 2);
  for (std::size_t row = 0; row < records.size(); ++row) {
    REQUIRE(lines[row + 1].size() == lines[0].size());
    for (std::size_t i = 0; i < lines[0].size(); ++i) records[row][lines[0][i]] = lines[row + 1][i];
  }
  return records;
}

inline Arguments column_of(const std::filesystem::path& folder, const std::string& name) {
  Arguments cells;
  for (const CsvRecord& record : read_results(folder)) cells.push_back(record.at(name));
  return cells;
}

inline std::size_t stored_points(const std::filesystem::path& folder) {
  std::error_code not_yet;
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "points", not_yet))
    count += entry.path().extension() == ".json" ? 1 : 0;
  return count;
}

inline std::string counts_text(std::size_t run, std::size_t kept) {
  return "Points run: " + std::to_string(run) +
         ". Kept from an earlier run: " + std::to_string(kept) + ".";
}

/// Counts to `n` and stores it. Where `n` is 7 it first runs gate.s, with which a test can hold a
/// sweep at a known point.
class Counting {
 public:
  Counting() {
    folder.write("count.s", R"(
      .if n == 7
        .include "gate.s"
      .end
      again: add r1, r1, 1
      blt r1, n, again
      store.i32 [out], r1)");
    folder.write("workload.toml", R"(
      program = "count.s"
      max_cycles = 0
      parameters = { n = { default = 1, min = 1 }, note = "" }
      buffers.out = { type = "i32", shape = 1, expect = ["n"] }
      metrics = { said = "note" })");
    open_gate();
  }

  void close_gate() const { folder.write("gate.s", "held: add r2, r2, 1\nbne r2, -1, held"); }
  void open_gate() const { folder.write("gate.s", "nop"); }

  [[nodiscard]] std::filesystem::path out(const std::string& name = "out") const {
    return folder.path() / name;
  }
  [[nodiscard]] Arguments sweep(const std::string& name = "out") const {
    return {"sweep", (folder.path() / "workload.toml").string(), "--out", out(name).string()};
  }
  /// Of which 20 have n = 7, and 10 make no machine.
  [[nodiscard]] Arguments sweep_of_200(const std::string& name) const {
    return sweep(name) +
           Arguments{"--arch", "edge", "--vary", "n=1..10", "--vary", "core.branch_penalty=-1..18"};
  }

  TempDir folder;
};

/// Waits until it holds. It gives up only so that a broken test ends with a message.
template <class Condition>
bool eventually(const Condition& condition) {
  for (int attempt = 0; attempt < 6000; ++attempt) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return false;
}

}  // namespace hdcsim::test
