// An input is a letter for the kind of TOML file (w, a or t), the file, and then values such as
// -p, --set and --vary take.
#include <algorithm>
#include <regex>

#include "base/encoding.hpp"
#include "models/kernel/architecture.hpp"
#include "models/physical/technology.hpp"
#include "sim/tools/sweep/axis.hpp"
#include "tests/fuzz/targets.hpp"
#include "workloads/job/job.hpp"

namespace hdcsim::fuzz {
namespace {

/// With no '/', plain or escaped, a file can name only its neighbours and the shipped ones.
bool stays_in_its_folder(const std::string& bytes) {
  if (is_gzip(bytes)) return false;
  const std::string text = decode_text(bytes, "input");
  return std::ranges::none_of(
      std::initializer_list<std::string_view>{"/", "\\u", "\\U", "\\x"},
      [&](std::string_view mark) { return text.find(mark) != std::string::npos; });
}

/// Whether preparing the workload runs no native code, and reads only the scratch folder.
bool is_self_contained(const Workload& workload) {
  const Inputs plain{"format",    "description", "program",  "max_cycles", "parameters",
                     "constants", "buffers",     "launches", "metrics"};
  return std::ranges::all_of(
             workload.document.root.children,
             [&](const Node& node) { return std::ranges::count(plain, node.key) > 0; }) &&
         std::ranges::all_of(workload.parameters, [](const Parameter& parameter) {
           return parameter.kind != Parameter::Kind::path || parameter.text().empty() ||
                  std::filesystem::path(parameter.text()).parent_path() ==
                      scratch("x").parent_path();
         });
}

void vary(const std::string& text, const std::vector<Parameter>& workload) {
  static const Architecture defaults;
  const sweep::Axis axis = sweep::Axis::parse(text, defaults.parameters(), workload);
  require(!sweep::choose_points({axis, axis}, 5, 1).empty(), "a sweep has a point");
}

void read_workload(const std::filesystem::path& file, const Inputs& parts) {
  Workload workload = Workload::load(file.string(), scratch("none"));
  if (!parts[1].empty()) workload.set(Assignment::parse("-p", parts[1]));
  if (!parts[2].empty()) vary(parts[2], workload.parameters);
  if (!is_self_contained(workload)) return;
  write_scratch("p.s", "nop");
  write_scratch("x.csv", "1,2\n3,4\n");
  static_cast<void>(
      Job::prepare(workload, scratch("none"), {.for_timing = parts[3] == "timing"}).metrics());
}

void read_architecture(const std::filesystem::path& file, const Inputs& parts) {
  const std::filesystem::path presets = source_path("models/presets");
  Architecture architecture = Architecture::load(file.string(), presets);
  if (!parts[1].empty()) architecture.set(Assignment::parse("--set", parts[1]));
  if (!parts[2].empty()) vary(parts[2], {});
  architecture.validate();
  const std::string shown = architecture.to_toml();
  try {
    require(
        Architecture::load(write_scratch("shown.toml", shown).string(), presets).to_toml() == shown,
        "a shown architecture reads back");
  } catch (const InputError& error) {
    require(false, error.what());
  }
}

void read(std::string_view input) {
  if (input.empty()) return;
  const Inputs parts = parts_of(input.substr(1), 4);
  if (!stays_in_its_folder(parts[0])) throw InputError("it may name a file elsewhere");
  const std::filesystem::path file = write_scratch("input.toml", parts[0]);
  if (input[0] == 'a') return read_architecture(file, parts);
  if (input[0] != 't') return read_workload(file, parts);
  load_technology(file.string(), source_path("models/technology"));
}

/// Without comments and hosts, and with the one program that is there.
Inputs stripped_files(const std::string& folder, std::string_view ending) {
  Inputs files = source_files(folder, ending);
  for (std::string& text : files) {
    text = std::regex_replace(text, std::regex(R"(#.*|\nhost = .*|\nkernel = .*)"), "");
    text = std::regex_replace(text, std::regex(R"(\nprogram = .*)"), "\nprogram = 'p.s'");
    text = std::regex_replace(text, std::regex(R"(\nname = .*)"), "\nname = 'main'");
    std::ranges::replace(text, '/', '*');
  }
  return files;
}

Inputs seeds() {
  Inputs all;
  for (const char* mode : {"", "timing"}) {
    all.push_back(joined({R"(wprogram = "p.s"
parameters = { n = { default = 4, min = 1 }, x.path = "x.csv", t = { default = "u8", choices = ["u8"] } }
constants.m = "divup(x.size, n) << 1"
buffers.x = { type = "f32", file = "x", expect = [1, 2, 3, "m"], check = "bound", relative = 0.1 }
buffers.y = { type = "t", shape = ["n", 2], random = [0, 9] }
buffers.z = { type = "i16", values = [1, -2] }
launches = [{ name = "l", repeat = 2, steps = [{ kernel = "main", groups = [1, "m"], threads = 2 }] }]
metrics.half = "n * 0.5")",
                          "n=3", "workload.n=1..8x2,9", mode}));
  }
  for (const char* folder : {"workloads/shipped", "sim/validation/probes"}) {
    for (const std::string& text : stripped_files(folder, "workload.toml"))
      all.push_back("w" + joined({text, "seed=2"}));
  }
  for (const std::string& text : stripped_files("models/presets", ".toml"))
    all.push_back("a" + joined({text, "clock_ghz=1.5", "shared.banks=2..8+3"}));
  all.push_back("a" +
                joined({"extends = 'edge'", "simd.split_pipes=true", "core.policy=fair,greedy"}));
  for (const std::string& text : stripped_files("models/technology", ".toml"))
    all.push_back("t" + text);
  return all;
}

}  // namespace

Target settings() { return {read, seeds}; }

}  // namespace hdcsim::fuzz
