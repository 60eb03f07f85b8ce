#include "workloads/job/plain_workload.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/file.hpp"
#include "isa/assembler/assembler.hpp"
#include "workloads/compiler/compiler.hpp"
#include "workloads/data/files.hpp"
#include "workloads/job/check.hpp"

namespace hdcsim {
namespace {

constexpr std::string_view kPlainHeading =
    "# Written by `hdcsim compile`. The assembly relies on what these very inputs hold.\n";

using Arrays = std::map<std::string, const Array*>;

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    const bool special = c < ' ' || c == '"' || c == '\\' || c == 0x7F;
    quoted += special ? fmt::format("\\u{:04X}", c) : std::string(1, static_cast<char>(c));
  }
  return quoted + '"';
}

std::string check_fields(const JobBuffer& buffer) {
  const Comparison& rule = buffer.comparison;
  if (rule.kind == Comparison::Kind::any_order) return ", check = \"any-order\"";
  if (rule.kind == Comparison::Kind::exact)  // a bound of 0 lets 0 stand for -0
    return rule.signed_zeros || !is_float(buffer.array.type()) ? "" : ", check = \"bound\"";
  const std::vector<double>& bounds = buffer.expected->bounds;
  return fmt::format(", check = \"bound\", absolute = {:#}, relative = {:#}",
                     rule.absolute + (bounds.empty() ? 0 : std::ranges::max(bounds)),
                     rule.relative);
}

std::string buffer_entry(const JobBuffer& buffer, Arrays& arrays) {
  const Array& array = buffer.array;
  std::string fields = fmt::format("type = \"{}\", shape = [{}]", name_of(array.type()),
                                   fmt::join(array.shape(), ", "));
  if (std::ranges::any_of(array.bytes(), [](std::byte byte) { return byte != std::byte{0}; })) {
    fields += fmt::format(", file = \"{}.npy\"", buffer.name);
    arrays[buffer.name + ".npy"] = &array;
  }
  if (buffer.expected && buffer.comparison.kind != Comparison::Kind::none && array.size() > 0) {
    fields += fmt::format(", expect = \"{}.expected.npy\"{}", buffer.name, check_fields(buffer));
    arrays[buffer.name + ".expected.npy"] = &buffer.expected->values;
  }
  return fmt::format("{} = {{ {} }}\n", buffer.name, fields);
}

std::string workload_text(const Job& job, Arrays& arrays) {
  std::string text = fmt::format(
      "{}format = 1\ndescription = {}\nprogram = \"kernels.s\"\nmax_cycles = {}\nlaunches = [\n",
      kPlainHeading, toml_string(job.workload.name + ", fitted to " + job.loading.fit.machine),
      job.max_cycles);
  for (const Launch& launch : job.launches) {
    text += fmt::format("  {{ name = {}, kernel = {}, groups = [{}, {}], threads = {}{} }},\n",
                        toml_string(launch.name), toml_string(launch.kernel), launch.groups_x,
                        launch.groups_y, launch.threads,
                        launch.arguments.empty()
                            ? ""
                            : fmt::format(", arguments = [{}]", fmt::join(launch.arguments, ", ")));
  }
  text += "]\n\n[buffers]\n";
  for (const JobBuffer& buffer : job.buffers) text += buffer_entry(buffer, arrays);
  return text;
}

}  // namespace

std::string plain_assembly(const Job& job) {
  if (job.compiled && !job.compiled->includes) return job.compiled->assembly;
  return disassemble(job.program, Listing::flat);
}

std::vector<std::filesystem::path> write_plain_workload(Job& job,
                                                        const std::filesystem::path& folder) {
  set_expectations(job, job.host != nullptr ? job.host->reference(job) : Expectations{});
  Arrays arrays;
  const std::string text = workload_text(job, arrays);
  std::vector files{folder / "workload.toml", folder / "kernels.s"};
  for (const auto& [name, array] : arrays) files.push_back(folder / name);
  for (const std::filesystem::path& file : files) {
    if (exists(symlink_status(file)))
      throw InputError({file.string()}, "this already exists, so nothing was written");
  }
  create_directories(folder);
  write_file(files[0], text);
  write_file(files[1], plain_assembly(job));
  for (const auto& [name, array] : arrays) write_array(folder / name, *array);
  return files;
}

}  // namespace hdcsim
