// What must hold for every shipped workload, preset and page.
#include <set>
#include <sstream>

#include "base/file.hpp"
#include "sim/run/inexact_run.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/run.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

TEST_CASE("every workload passes on every preset, and its causes add up", "[shipped]") {
  for (const std::string& workload : workload_names(workloads_folder())) {
    std::set<double> cycles;
    for (const std::string& preset : preset_names(presets_folder())) {
      INFO(workload << " on " << preset);
      const Reply reply = run_checked(workload, {}, {"--arch", preset});
      CHECK(reply.sum("/breakdown") == reply.number("/cycles") * reply.number("/cores"));
      const bool analogue = preset == "pcm-crossbar" && workload == "network";
      CHECK((reply.json("/warnings") == "[]") == !analogue);
      cycles.insert(reply.number("/cycles"));
    }
    CHECK(cycles.size() >= 3);
  }
}

TEST_CASE("every workload gives the same JSON twice, and passes with no machine", "[shipped]") {
  for (const std::string& workload : workload_names(workloads_folder())) {
    INFO(workload);
    CHECK(run_checked(workload, {"seed=2"}).stable_json() ==
          run_checked(workload, {"seed=2"}).stable_json());
    CHECK(run_checked(workload, {}, {"--mode", "functional"}).json("/cycles") == "null");
  }
}

TEST_CASE("every workload is free of races, and passes under random latencies", "[shipped]") {
  for (const std::string& workload : workload_names(workloads_folder())) {
    run_checked(workload, {}, {"--check-races", "--set", "jitter.cycles=100"});
  }
}

TEST_CASE("every workload's disassembly assembles again", "[shipped]") {
  const TempDir folder;
  for (const std::string& workload : workload_names(workloads_folder())) {
    INFO(workload);
    const std::string flat = (folder.path() / "flat.s").string();
    const Reply listing = command({"disasm", workload});
    const Reply summary = command({"asm", workload, "-o", flat});
    REQUIRE(summary.status == 0);
    CHECK(command({"disasm", flat}).out == listing.out);
    CHECK(command({"asm", folder.write("listing.s", listing.out).string()}).out == summary.out);
  }
}

TEST_CASE("a shown architecture is a file for the same machine", "[shipped]") {
  const TempDir folder;
  for (const std::string& preset : preset_names(presets_folder())) {
    const std::string shown = command({"show", preset}).out;
    CHECK(command({"show", folder.write("copy.toml", shown).string()}).out == shown);
    CHECK_THAT(command({"list"}).out, Catch::Matchers::ContainsSubstring(preset));
  }
}

TEST_CASE("every parameter is read by some preset", "[shipped]") {
  std::map<std::string, std::size_t> unread;
  std::vector<Architecture> presets;
  for (const std::string& preset : preset_names(presets_folder()))
    presets.push_back(load_architecture(preset));
  for (const char* rare : {"global.model=sram", "global.model=ideal"})
    presets.push_back(load_architecture("default", {rare}));
  for (const Architecture& architecture : presets) {
    Job job = load_job("dollar-of-mexico");
    const std::vector<Buffer> memory = job.memory();
    Executor executor(job.program, job.launches[0], memory);
    Machine machine(architecture);
    machine.run(executor);
    static_cast<void>(Die(machine.architecture(), technology_of(machine.architecture())));
    static_cast<void>(inexact_hardware(machine.architecture()));
    static_cast<void>(machine.architecture().real("power.sample_rate_hz"));  // the report's
    for (const std::string& key : machine.architecture().unread()) ++unread[key];
  }
  for (const auto& [key, count] : unread) {
    INFO(key);
    CHECK(count < presets.size());
  }
  CHECK(unread.contains("tile.rows"));  // edge has no tile unit
}

TEST_CASE("the generated reference pages are current", "[shipped]") {
  for (const std::string page : {"instructions", "parameters"}) {
    INFO("run: build/hdcsim show " << page << " > docs/" << page << ".md");
    CHECK((command({"show", page}).out == read_text(source_dir() / "docs" / (page + ".md"))));
  }
}

TEST_CASE("the README's commands work", "[shipped]") {
  const TempDir folder;
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  std::istringstream readme(read_text(source_dir() / "README.md"));
  int found = 0;
  for (std::string line; std::getline(readme, line);) {
    if (!line.starts_with("build/hdcsim ")) continue;
    std::istringstream words(line.substr(line.find(' ')));
    Arguments arguments;
    for (std::string word; words >> word && word != "#";) arguments.push_back(word);
    INFO(line);
    CHECK(command(arguments).status == 0);
    ++found;
  }
  std::filesystem::current_path(before);
  CHECK(found > 0);
}

}  // namespace
}  // namespace hdcsim::test
