// An input is a shipped workload's name and lines of settings, and then the parts that they take:
//
//   KEY=VALUE     a parameter
//   KEY=          a path: the next part, as a file
//   KEY=A B       a path: a folder of files with these names, or an archive if A ends in .npy
//   BUFFER@N      the next part, over the buffer from its byte N, as Setup::inputs could have it
//
// The host prepares the job, runs its reference kernel and scores it. No program is assembled.
#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "base/text.hpp"
#include "base/zip.hpp"
#include "tests/fuzz/targets.hpp"
#include "workloads/job/check.hpp"

namespace hdcsim::fuzz {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

bool is_size(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::integer && parameter.key != "seed";
}

Workload made_small(Workload workload) {
  for (Parameter& parameter : workload.parameters) {
    if (!is_size(parameter)) continue;
    const double small = std::max(parameter.least, parameter.key == "dim" ? 64.0 : 4.0);
    parameter.value =
        std::min(std::get<std::int64_t>(parameter.value), static_cast<std::int64_t>(small));
  }
  std::vector<Node>& keys = workload.document.root.children;
  std::erase_if(keys, [](const Node& node) { return node.key == "launches"; });
  std::ranges::find(keys, "program", &Node::key)->value = write_scratch("nop.s", "nop").string();
  return workload;
}

const std::map<std::string, Workload, std::less<>>& small_workloads() {
  static const auto all = [] {
    const fs::path shipped = source_path("workloads/shipped");
    std::map<std::string, Workload, std::less<>> found;
    for (const std::string& name : workload_names(shipped)) {
      const Workload workload = Workload::load(name, shipped);
      if (workload.document.root.find("host") != nullptr) found.emplace(name, made_small(workload));
    }
    return found;
  }();
  return all;
}

/// A kernel's work may be the product of all its sizes.
void require_small(const Workload& workload, const Workload& small) {
  constexpr double kMostGrowth = 200;
  const auto size = [](const Parameter& parameter) {
    return std::max(static_cast<double>(std::get<std::int64_t>(parameter.value)), 1.0);
  };
  double growth = 1;
  for (std::size_t i = 0; i < small.parameters.size(); ++i) {
    if (is_size(small.parameters[i]))
      growth *= std::max(size(workload.parameters[i]) / size(small.parameters[i]), 1.0);
  }
  if (growth > kMostGrowth) throw InputError("it may take long");
}

class Parts {
 public:
  explicit Parts(std::string_view input) : parts_(parts_of(input, 1)) {}

  std::string take() { return next_ < parts_.size() ? parts_[next_++] : ""; }

  /// Always in the scratch folder, whatever the names are.
  fs::path take_path(const std::string& key, std::string_view names) {
    std::map<std::string, std::string> files;
    for (const std::string_view name : words_of(names, " /\0"s)) files.emplace(name, take());
    fs::remove_all(scratch(key));
    if (files.empty()) return write_scratch(key, take());
    if (files.begin()->first.ends_with(".npy")) return write_scratch(key, zip_bytes(files));
    fs::create_directory(scratch(key));
    for (const auto& [name, bytes] : files) {
      if (!name.starts_with('.')) write_scratch(key + "/" + name.substr(0, 64), bytes);
    }
    return scratch(key);
  }

 private:
  Inputs parts_;
  std::size_t next_ = 0;
};

void overwrite(Job& job, std::string_view place, std::string_view bytes) {
  const auto buffer =
      std::ranges::find(job.buffers, place.substr(0, place.find('@')), &JobBuffer::name);
  std::size_t first = 0;
  if (buffer == job.buffers.end() || !parse_all(place.substr(place.find('@') + 1), first) ||
      first > buffer->array.bytes().size())
    throw InputError("there is no such place");
  const std::span<std::byte> rest = buffer->array.bytes().subspan(first);
  std::ranges::copy(std::as_bytes(std::span(bytes.substr(0, rest.size()))), rest.begin());
}

Job prepared(std::string_view input) {
  Parts parts(input);
  const std::string script = parts.take();
  std::string_view lines = script;
  const auto small = small_workloads().find(take_line(lines));
  if (small == small_workloads().end()) throw InputError("there is no such workload");
  Workload workload = small->second;
  std::vector<std::pair<std::string_view, std::string>> inputs;
  while (!lines.empty()) {
    const std::string_view line = take_line(lines);
    if (line.find('=') == std::string_view::npos) {
      inputs.emplace_back(line, parts.take());
      continue;
    }
    Assignment setting = Assignment::parse("-p", std::string(line));
    if (find_parameter(workload.parameters, setting.key, {}).kind == Parameter::Kind::path)
      setting.value = parts.take_path(setting.key, setting.value).string();
    workload.set(setting);
  }
  require_small(workload, small->second);
  const Constants sizes{
      {"machine.clusters", 2}, {"machine.tile.rows", 16}, {"machine.tile.columns", 16}};
  Job job = Job::prepare(workload, scratch("none"), {{.sizes = sizes}});
  for (const auto& [place, bytes] : inputs) overwrite(job, place, bytes);
  return job;
}

void read(std::string_view input) {
  Job job = prepared(input);
  set_expectations(job, job.host != nullptr ? job.host->reference(job) : Expectations{});
  check_outputs(job);
  static_cast<void>(job.metrics());
  static_cast<void>(job.host->saved_model(job));
}

/// Part by part, since no mutation of an archive gets past its checksums.
std::string with_own_model(const std::string& workload) {
  const Job job = prepared(workload);
  const ZipArchive archive(job.host->saved_model(job), "model");
  Inputs parts{workload + "\nmodel="};
  for (const std::string& name : archive.names()) {
    parts[0] += name + ".npy ";
    parts.push_back(archive.read(name));
  }
  return joined(parts);
}

Inputs seeds() {
  const std::string table = "a,b,class\n1,2,x\n3,4.5,y\n1,3,x\n4,4,y\n0,2,x\n5,4,y\n";
  const std::string graph =
      "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1\n2 3 2.5\n";
  const std::string bits = "1,0,1\n0,1,1\n";
  Inputs all{
      joined({"classify\ntrain=\ntest_every=3\nepochs=2\nencoder=projection", table}),
      joined({("classify\ndim=3\nlevels=2\nscale=fixed\nhigh=5\ntest=\nid_vectors=\n"
               "level_vectors=\nsums="),
              table, bits, bits, "1,-2,3\n0.5,1,-1\n"}),
      joined({"mlp\ntrain=\ntest=", table, table}),
      joined({"stochastic\ntrain=\ntest=", table, table}),
      joined({"language\ntrain=a b\ntest=a b", "aab aab", "bcc bca", "aab\nab", "cc b"}),
      joined({"language\ndim=3\ncharacters=ab\ntest=a b\nitems=\nclass_vectors=", "aab", "bba",
              bits, bits}),
      joined({"graph-classify\nfolds=2\ngraphs=g_A.txt g_graph_indicator.txt g_graph_labels.txt",
              "1, 2\n3, 4\n", "1\n1\n2\n2\n", "1\n-1\n1\n"}),
      joined({"graph-memory\ngraph=\nother=", graph, graph}),
      joined({"spmm\ntranspose=true\na=\nb=", graph, "1\n2\n3\n"}),
      joined({"gemm\ntype=i8\nepilogue=polynomial\ncoefficients=2,1\na=\nb=", "1,2\n", bits}),
      joined({"mx-quantize\nformat=mxint8\nx=", "-3.4e38,1\nnan,0\n"}),
      joined({"network\ntopology=", "Layer,M,N,K,\nfc,4,5,6,\n"}),
      joined({"pfac\npatterns=\ntext=", "ab\nabc\nb\n", "xabcab"}),
      with_own_model("classify"),
      with_own_model("language")};
  for (const auto& [name, workload] : small_workloads()) {
    // Its example has layers of some size.
    if (name == "network") continue;
    std::string settings = name;
    for (const Parameter& parameter : workload.parameters) {
      if (parameter.kind != Parameter::Kind::path)
        settings += "\n" + parameter.key + "=" + parameter.text();
    }
    all.push_back(settings);
    const Job job = prepared(name);
    for (const JobBuffer& buffer : job.buffers) {
      if (buffer.comparison.kind == Comparison::Kind::none && buffer.array.size() > 0)
        all.push_back(joined({name + "\n" + buffer.name + "@0", "\xFF\xFF\xFF\x3F"}));
    }
  }
  return all;
}

}  // namespace

Target hosts() { return {read, seeds}; }

}  // namespace hdcsim::fuzz
