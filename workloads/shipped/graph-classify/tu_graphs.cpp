#include "workloads/shipped/graph-classify/tu_graphs.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/file.hpp"
#include "workloads/data/csv_table.hpp"
#include "workloads/data/labels.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEdgesSuffix = "_A.txt";

/// The folder and the data set's name, with which the path of each of its files starts.
std::string find_stem(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(kEdgesSuffix) && !name.starts_with('.')) names.push_back(name);
  }
  if (error) {
    throw InputError({folder.string()},
                     fmt::format("cannot list this folder: {}", error.message()));
  }
  if (names.empty())
    throw InputError({folder.string()}, "expected a TU data set, but no file is called NAME_A.txt");
  std::ranges::sort(names);
  if (names.size() > 1) {
    throw InputError({folder.string()},
                     fmt::format("it holds more than one data set: {} and {}", names[0], names[1]));
  }
  return (folder / names[0].substr(0, names[0].size() - kEdgesSuffix.size())).string();
}

/// A file with the same number of ids on each line. Line i may describe thing i, so unlike a CSV
/// table it has no titles or header, which could hide a damaged first line.
class IdFile {
 public:
  IdFile(std::string file, std::size_t width)
      : file_(std::move(file)), text_(read_text(file_)), width_(width), scanner_(text_, ' ') {
    std::ranges::replace_if(text_, [](char c) { return c == ',' || c == ';'; }, ' ');
  }
  IdFile(const IdFile&) = delete;
  IdFile& operator=(const IdFile&) = delete;

  bool next() {
    if (!scanner_.next(row_)) return false;
    if (row_.width() != width_)
      refuse(fmt::format("expected {} on the line, not {}", width_ == 1 ? "one id" : "two ids",
                         row_.width()));
    return true;
  }

  /// From 0. In the file it counts from 1, up to the `count` of such things in `source`.
  [[nodiscard]] std::size_t id(std::size_t column, std::string_view thing, std::size_t count,
                               const std::string& source) const {
    const auto number = parse_file_number(row_.cells[column], Type::i64);
    const auto id = number ? fit_number(*number, Type::u32) : std::nullopt;
    if (!id || *id == 0) {
      refuse(fmt::format("a {} id is a whole number from 1, not {}", thing,
                         quote_cell(row_.cells[column])));
    }
    if (*id > count)
      refuse(fmt::format("there is no {} {}: {} lists {}", thing, *id, source, count));
    return *id - 1;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError({file_, row_.line}, cause);
  }

 private:
  std::string file_;
  std::string text_;
  std::size_t width_;
  CsvScanner scanner_;
  CsvRow row_;
};

struct GraphNode {
  std::size_t graph;
  std::int32_t index;  ///< in that graph
};

}  // namespace

std::vector<LabelledGraph> read_tu_graphs(const fs::path& folder) {
  const std::string stem = find_stem(folder);
  const std::string labels_file = stem + "_graph_labels.txt";
  const std::string nodes_file = stem + "_graph_indicator.txt";

  const CsvTable labels(read_text(labels_file), labels_file, CsvTable::Content::labels);
  if (labels.columns() != 1)
    throw InputError(labels.locate(labels.row(0), 1), "expected one label on each line");
  std::vector<LabelledGraph> graphs;
  for (std::string& label : column_labels(labels, 0)) graphs.push_back({std::move(label)});

  std::vector<GraphNode> nodes;
  for (IdFile file(nodes_file, 1); file.next();) {
    const std::size_t graph = file.id(0, "graph", graphs.size(), labels_file);
    nodes.push_back({graph, graphs[graph].nodes++});
  }

  bool any_edge = false;
  for (IdFile file(stem + std::string(kEdgesSuffix), 2); file.next(); any_edge = true) {
    const GraphNode from = nodes[file.id(0, "node", nodes.size(), nodes_file)];
    const GraphNode to = nodes[file.id(1, "node", nodes.size(), nodes_file)];
    if (from.graph != to.graph)
      file.refuse(
          fmt::format("this edge joins graph {} to graph {}", from.graph + 1, to.graph + 1));
    graphs[from.graph].edges.emplace_back(from.index, to.index);
  }
  if (!any_edge) throw InputError({stem + std::string(kEdgesSuffix)}, "there are no edges");
  return graphs;
}

}  // namespace hdcsim
