// An input is a letter that picks the reader, a letter for its element type, and up to four files
// or options.
#include "base/file.hpp"
#include "base/text.hpp"
#include "base/zip.hpp"
#include "tests/fuzz/targets.hpp"
#include "workloads/data/files.hpp"
#include "workloads/data/matrix_market.hpp"
#include "workloads/data/npy.hpp"
#include "workloads/data/npz.hpp"
#include "workloads/data/spellings.hpp"
#include "workloads/shipped/graph-classify/tu_graphs.hpp"
#include "workloads/shipped/network/topology.hpp"
#include "workloads/shipped/pfac/pattern_list.hpp"
#include "workloads/shipped/raven/puzzles.hpp"

namespace hdcsim::fuzz {
namespace {

using namespace std::string_literals;

void require_round_trip(const Array& array, const std::string& name) {
  if (array.size() == 0) return;
  write_array(scratch(name), array);
  try {
    const Array copy = read_array(scratch(name), array.type());
    require(copy.size() == array.size(), "a dumped array keeps its size");
    for (std::size_t i = 0; i < array.size(); ++i)
      require(copy.text(i) == array.text(i), "a dumped array keeps its values");
  } catch (const InputError& error) {
    require(false, error.what());
  }
}

void read_samples(const std::filesystem::path& file, const Inputs& parts) {
  const Dataset data = read_dataset(
      {file, parts[1].empty() ? "" : write_scratch("labels", parts[1]), parts[2], parts[3]});
  require(data.labels.size() == data.features.rows(), "each sample has a label");
  find_two_spellings(data.labels);
}

/// The first part names the others. It is packed here, as no mutation gets past the checksums.
void read_archive(const Inputs& parts) {
  std::map<std::string, std::string> members;
  for (const std::string_view name : words_of(parts[0], " \0"s))
    members.emplace(name, parts[(members.size() + 1) % parts.size()]);
  if (members.empty()) return;
  const std::filesystem::path file = write_scratch("data.npz", zip_bytes(members));
  const SampleFiles files = find_arrays({file}, holds_test_samples(file) ? "test" : "train");
  read_dataset({files.samples, files.labels});
}

void read_sparse(const std::filesystem::path& file) {
  const SparseMatrix matrix = read_matrix_market(file);
  for (const SparseMatrix::Entry& entry : matrix.entries)
    require(entry.row < matrix.rows && entry.column < matrix.columns, "entries are in the matrix");
}

void read_graphs(const Inputs& parts) {
  write_scratch("g_A.txt", parts[0]);
  write_scratch("g_graph_indicator.txt", parts[1]);
  write_scratch("g_graph_labels.txt", parts[2]);
  for (const LabelledGraph& graph : read_tu_graphs(scratch(""))) {
    for (const auto& [from, to] : graph.edges)
      require(from < graph.nodes && to < graph.nodes, "edges stay in their graph");
  }
}

void read(std::string_view input) {
  if (input.size() < 2) return;
  const auto type =
      static_cast<Type>(static_cast<unsigned char>(input[1] - 'a') % static_cast<int>(Type::b1));
  const Inputs parts = parts_of(input.substr(2), 4);
  const std::filesystem::path file = write_scratch("data", parts[0]);
  // clang-format off
  switch (input[0]) {
    case 'c': require_round_trip(read_array(file, type), "dump.csv"); break;
    case 'n': require_round_trip(read_array(file, type), "dump.npy"); break;
    case 's': read_samples(file, parts); break;
    case 'm': read_sparse(file); break;
    case 'd': read_array(file, Type::f32); break;
    case 'z': read_archive(parts); break;
    case 't': read_topology(file); break;
    case 'p': read_patterns(file); break;
    case 'h': read_pattern_pairs(file); break;
    case 'r': read_puzzles(file, parts[1]); break;
    case 'g': read_graphs(parts); break;
    default:  read_text(file);
  }
  // clang-format on
}

/// Its first lines, since short inputs mutate to more effect.
std::string head(const std::string& text) { return text.substr(0, text.find('\n', 400)); }

Inputs seeds() {
  const std::string f64(1, 'a' + static_cast<char>(Type::f64));
  const std::string idx = "\0\0\x08\2\0\0\0\2\0\0\0\2\1\2\3\4"s;
  const std::string gzip =
      "\x1F\x8B\x08\0\0\0\0\0\0\x03\x01\x03\0\xFC\xFF"s + "abc\xC2\x41\x24\x35\x03\0\0\0"s;
  const std::string banner = "%%MatrixMarket matrix ";
  std::string panels = R"([{"Size": "1", "Angle": 0}])";
  for (int i = 1; i < 16; ++i) panels += R"(,{"Size":2})";
  const std::string arff =
      "% c\n@relation r\n@attribute 'a b' real\n@attribute t string\n@attribute n {u,v}\n"
      "@attribute class {x,'y\\'s'}\n@data\n1.5,?,u,x\n";
  const std::string numbers =
      npy_bytes(Array::of(Type::f32, std::vector{1.F, 2.F, 4.F, 3.F}, {2, 2}));
  const std::string words = npy_bytes({"cat", "M\xC3\xBCll"}, {2});
  Inputs all{"na" + idx,
             "sa" + joined({arff + "2,\"w\",v,'y\\'s',{1} % c\n", "", "", "t"}),
             "sa" + joined({arff + "{0 2, 3 'y\\'s'}\n{}\n", "", "class", "1"}),
             "sa+1 1:0.5 3:-1 # c\n-1\n-1 qid:2 0:1e3 2:1\n",
             "za" + joined({"X_train.npy y_train.npy x_test.npy y_test.npy", numbers, words,
                            numbers, words}),
             "za" + joined({"arr_0.npy arr_1.npy", numbers, words}),
             "na" + zip_bytes({{"a.npy", numbers}}),
             "pa" + gzip,
             "sa" + joined({idx, "label\ncat\ndog\n"}),
             "sa" + joined({"a;b;c\n1,5;x;\"M\xC3\xBCll\"\n2;y;Mu\xCC\x88ll\n", "", "c", "b"}),
             "c" + f64 + "\xFF\xFE\x31\0.\0\x35\0\t\0\x32\0\r\0\n\0"s,
             "ma" + banner + "coordinate real symmetric\n% c\n3 3 2\n1 1 1.5\n3 2 -2e3\n",
             "ma" + banner + "coordinate pattern general\n2 3 1\n2 3\n",
             "da" + banner + "array integer skew-symmetric\n3 3\n1\n2\n3\n",
             "ta" + read_bytes(source_path("workloads/shipped/network/example.csv")),
             "taLayer,M,N,K,\nfc,4,5,6,\n",
             "pa" + head(read_bytes(source_path("sim/validation/probes/inputs/patterns.txt"))),
             "haFFD8FF, 0xFF0xD9 # JPEG\n",
             "ra" + joined({R"({"0": {"target": 3, "rpm": [)" + panels + "]}}", "Angle"}),
             "ga" + joined({"1, 2\n3, 4\n", "1\n1\n2\n2\n", "1\n-1\n"})};
  for (const std::string& table : source_files("sim/validation/probes", ".csv"))
    all.push_back("c" + f64 + head(table));
  for (const std::string& table : source_files("sim/validation/tables", ".csv"))
    all.push_back("sa" + joined({head(table), "", "0", "1"}));
  for (char type = 0; type < static_cast<char>(Type::b1); ++type) {
    Array array(static_cast<Type>(type), {2, 3});
    for (std::size_t i = 0; i < array.size(); ++i) array.set_value(i, 1.5 * static_cast<double>(i));
    for (const std::string format : {"npy", "csv"}) {
      write_array(scratch("seed." + format), array);
      all.push_back(std::string{format[0], static_cast<char>('a' + type)} +
                    read_bytes(scratch("seed." + format)));
    }
  }
  return all;
}

}  // namespace

Target data_files() { return {read, seeds}; }

}  // namespace hdcsim::fuzz
