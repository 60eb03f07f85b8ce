#include "workloads/shipped/network/topology.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "workloads/data/csv_scanner.hpp"

namespace hdcsim {
namespace {

// Columns go by position, since the headers in circulation are misspelt and repeated.
constexpr std::array<std::string_view, 4> kGemmColumns{"name", "M", "N", "K"};
constexpr std::array<std::string_view, 8> kConvolutionColumns{
    "name", "height", "width", "filter height", "filter width", "channels", "filters", "stride"};
constexpr double kMaxMacs = 0x1p62;

/// Without notes such as `#dw`, and without the empty cells at the end.
std::vector<CsvRow> rows_of(std::string_view text, char delimiter) {
  std::vector<CsvRow> rows;
  CsvScanner scanner(text, delimiter);
  for (CsvRow row; scanner.next(row);) {
    // Any earlier, it is a spreadsheet's error value in place of a size.
    const auto first =
        row.cells.begin() + std::min(std::ssize(row.cells), std::ssize(kGemmColumns));
    const auto is_note = [](std::string_view cell) { return cell.starts_with('#'); };
    row.cells.erase(std::find_if(first, row.cells.end(), is_note), row.cells.end());
    row.cells.resize(row.width());
    if (!row.cells.empty()) rows.push_back(row);
  }
  return rows;
}

bool has_sizes(const CsvRow& row) {
  return std::any_of(row.cells.begin() + 1, row.cells.end(), [](std::string_view cell) {
    return !cell.empty() && cell.find_first_not_of("0123456789.+-") == std::string_view::npos;
  });
}

/// By the first delimiter that gives a row of sizes.
std::vector<CsvRow> split(std::string_view text) {
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    std::vector<CsvRow> rows = rows_of(text, delimiter);
    const auto is_layer = [](const CsvRow& row) {
      return row.cells.size() >= kGemmColumns.size() && has_sizes(row);
    };
    if (std::ranges::any_of(rows, is_layer)) return rows;
  }
  return rows_of(text, ',');
}

class TopologyReader {
 public:
  explicit TopologyReader(std::string file) : where_{std::move(file)} {}

  Topology read(std::string_view text, BadRows bad_rows) {
    for (const CsvRow& row : split(text)) {
      where_.line = row.line;
      if (row.open_quote) refuse("a quote is never closed");
      if (is_heading(row)) continue;
      try {
        add_layer(row);
      } catch (const InputError&) {
        if (bad_rows == BadRows::refuse) throw;
        topology_.skipped_lines.push_back(row.line);
      }
    }
    where_.line = 0;
    if (topology_.layers.empty()) refuse("there are no layers");
    for (const std::size_t column : ignored_) {
      const bool named = column < header_.size() && !header_[column].empty();
      topology_.ignored.push_back(named ? cell_text(header_[column])
                                        : fmt::format("column {}", column + 1));
    }
    return topology_;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { throw InputError(where_, cause); }

  /// A title or the header. Any other row without numbers is a layer with symbolic sizes.
  bool is_heading(const CsvRow& row) {
    if (row.cells.size() == 1 || row.cells == header_) return true;
    if (!topology_.layers.empty() || !header_.empty() || has_sizes(row)) return false;
    if (row.cells.size() < kGemmColumns.size()) return true;
    header_ = row.cells;
    check_order({"M", "N", "K"});
    check_order({"IFMAP Height", "IFMAP Width", "Filter Height", "Filter Width", "Channels",
                 "Num Filter", "Strides"});
    return true;
  }

  /// With all of SCALE-Sim's names in other places, reading by position would mix up the sizes.
  void check_order(const std::vector<std::string_view>& usual) const {
    bool moved = false;
    for (std::size_t i = 0; i < usual.size(); ++i) {
      const auto found = std::ranges::find(header_, fold_case(usual[i]), fold_case);
      if (found == header_.end()) return;
      moved = moved || std::cmp_not_equal(found - header_.begin(), i + 1);
    }
    if (moved)
      refuse(fmt::format("the columns must be in the order name, {}", fmt::join(usual, ", ")));
  }

  [[nodiscard]] std::uint64_t size(const CsvRow& row, std::size_t column) const {
    const std::string_view cell = row.cells[column];
    const std::string_view digits = cell.substr(0, cell.size() - (cell.ends_with(".0") ? 2 : 0));
    std::int32_t value = 0;
    if (!parse_all(digits, value) || value < 1) {
      refuse(fmt::format("column {} ({}) must be a whole number from 1 to {}, not '{}'", column + 1,
                         columns_[column], INT32_MAX, cell));
    }
    return value;
  }

  /// There is no padding, and a last step that overhangs the input counts, as in SCALE-Sim.
  void lower_convolution(const CsvRow& row, Layer& layer) const {
    std::array<std::uint64_t, kConvolutionColumns.size() - 1> sizes{};
    for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = size(row, i + 1);
    const auto [height, width, filter_height, filter_width, channels, filters, stride] = sizes;
    if (filter_height > height || filter_width > width) {
      refuse(fmt::format("a {} x {} filter is larger than its {} x {} input", filter_height,
                         filter_width, height, width));
    }
    layer.m = ((height - filter_height + 2 * stride - 1) / stride) *
              ((width - filter_width + 2 * stride - 1) / stride);
    layer.n = filters;
    layer.k = filter_height * filter_width;
    layer.products = channels;
  }

  void add_layer(const CsvRow& row) {
    if (columns_.empty()) {
      // A GEMM may have a fifth column. With more, it is a convolution that lacks some.
      columns_ = kGemmColumns;
      const bool says_gemm = !header_.empty() && fold_case(header_[1]) == "m";
      if (!says_gemm && std::max(header_.size(), row.cells.size()) > kGemmColumns.size() + 1)
        columns_ = kConvolutionColumns;
    }
    const bool gemm = columns_.size() == kGemmColumns.size();
    const std::size_t found = row.cells.size();
    if (found < columns_.size() ||
        (gemm && found >= kConvolutionColumns.size() && found > header_.size())) {
      refuse(fmt::format("expected {} columns ({}), not {}", columns_.size(),
                         fmt::join(columns_, ", "), found));
    }
    for (std::size_t column = columns_.size(); column < found; ++column) {
      if (!row.cells[column].empty()) ignored_.insert(column);
    }
    Layer layer{.name = cell_text(row.cells[0]), .line = row.line};
    if (fold_case(layer.name) == "total") refuse("a total is no layer: remove or rename this row");
    if (gemm) {
      layer = {layer.name, row.line, size(row, 1), size(row, 2), size(row, 3)};
    } else {
      lower_convolution(row, layer);
    }
    auto total = static_cast<double>(layer.products);
    for (const std::uint64_t side : {layer.m, layer.n, layer.k}) total *= static_cast<double>(side);
    if (total + static_cast<double>(topology_.macs) > kMaxMacs)
      refuse("the network has more than 2^62 multiply-adds");
    // Unless a layer is depthwise, its channels are summed.
    if (layer.name.find("DP") == std::string::npos) layer.k *= std::exchange(layer.products, 1);
    topology_.macs += layer.macs();
    topology_.layers.push_back(layer);
  }

  Location where_;
  std::vector<std::string_view> header_;
  std::span<const std::string_view> columns_;
  std::set<std::size_t> ignored_;
  Topology topology_;
};

}  // namespace

Topology read_topology(const std::filesystem::path& path, BadRows bad_rows) {
  return TopologyReader(path.string()).read(read_text(path), bad_rows);
}

}  // namespace hdcsim
