#include "tests/bench/child.hpp"

#include <cstdio>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

#include <nlohmann/json.hpp>

namespace hdcsim::bench {
namespace {

constexpr int kNotFound = 127;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File temporary_file() {
  File file(std::tmpfile(), std::fclose);
  if (!file) throw std::runtime_error("cannot create a temporary file");
  return file;
}

struct Finished {
  rusage usage;
  nlohmann::json report;
};

/// `words` may name a tool to run the program under. Returns nothing if that is not installed.
std::optional<Finished> run(std::vector<std::string> words, const std::string& arguments) {
  words.insert(words.end(), {HDCSIM_PROGRAM, "run", "--json", "-"});
  std::istringstream given(arguments);
  for (std::string word; given >> word;) words.push_back(word);
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  const File output = temporary_file();
  // After vfork or posix_spawn, the child's peak memory would include this process's own peak.
  const pid_t child = fork();
  if (child == 0) {
    dup2(fileno(output.get()), STDOUT_FILENO);
    execvp(argv[0], argv.data());
    _exit(kNotFound);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) != child)
    throw std::runtime_error("cannot start a process");
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound) return std::nullopt;
  if (status != 0) throw std::runtime_error("this failed: hdcsim run " + arguments);
  if (std::fseek(output.get(), 0, SEEK_SET) != 0) throw std::runtime_error("cannot read the JSON");
  return Finished{usage, nlohmann::json::parse(output.get())};
}

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

}  // namespace

Cost measure(const std::string& arguments) {
  const std::optional<Finished> finished = run({}, arguments);
  if (!finished) throw std::runtime_error("cannot run " HDCSIM_PROGRAM);
  const auto& [usage, report] = *finished;
  const nlohmann::json& host = report.at("host");
  const nlohmann::json& reference = host.at("reference_seconds");
  return {seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime) -
              host.at("all_reference_seconds").get<double>(),
          static_cast<double>(usage.ru_maxrss) * 1024,
          report.at("instructions").get<double>(),
          report.at("metrics").value("macs", 0.0),
          reference.is_null() ? 0 : reference.get<double>(),
          report.at("seconds").get<double>(),
          report.at("counters").at("timing.skipped_groups").get<double>(),
          report.at("uncertainty").get<double>()};
}

std::optional<double> host_instructions(const std::string& arguments) {
  const File counts = temporary_file();
  const std::string path = "/dev/fd/" + std::to_string(fileno(counts.get()));
  const std::optional<Finished> finished =
      run({"valgrind", "--quiet", "--tool=callgrind", "--toggle-collect=hdcsim::Machine::run(*",
           "--callgrind-out-file=" + path},
          arguments);
  if (!finished) return std::nullopt;
  std::ifstream lines(path);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("totals:")) continue;
    const double total = std::stod(line.substr(line.find(' ')));
    if (total > 0) return total / finished->report.at("instructions").get<double>();
  }
  throw std::runtime_error("callgrind counted nothing in Machine::run");
}

}  // namespace hdcsim::bench
