// Loading item memories and classes: our own dumps, and models that were trained elsewhere.
#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/dumped.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim::test {
namespace {

constexpr std::size_t kDimension = 500;
using Vector = std::vector<float>;
using Table = std::vector<Vector>;

Table random_signs(std::size_t rows, std::string_view purpose) {
  SeededRandom random(7, purpose);
  Table table(rows, Vector(kDimension));
  for (Vector& row : table)
    std::ranges::generate(row, [&] { return random.below(2) == 0 ? 1.0F : -1.0F; });
  return table;
}

Table mapped(Table table, const std::function<float(float)>& function) {
  for (Vector& row : table) std::ranges::transform(row, row.begin(), function);
  return table;
}

float sign(float value) { return value > 0 ? 1 : -1; }

/// The setting that loads the table.
std::string saved(const TempDir& folder, const std::string& name, const Table& table) {
  Vector elements;
  for (const Vector& row : table) elements.insert(elements.end(), row.begin(), row.end());
  const std::filesystem::path file = folder.path() / (name + ".npy");
  write_array(file, Array::of(Type::f32, elements, {table.size(), table[0].size()}));
  return name + "=" + file.string();
}

TEST_CASE("a dumped model predicts the same when it is loaded", "[hdc]") {
  const auto [workload, type, buffers] = GENERATE(table<std::string, std::string, Arguments>(
      {{"classify", "binary", {"id_vectors", "level_vectors", "class_vectors"}},
       {"classify", "integer", {"id_vectors", "level_vectors", "sums"}},
       {"language", "binary", {"items", "class_vectors"}},
       {"language", "integer", {"items", "sums"}}}));
  const TempDir folder;
  const Arguments trained{"dim=100", "class_type=" + type};
  Arguments loaded{"dim=100"};
  Arguments dumps;
  for (const std::string& buffer : buffers) {
    loaded.push_back(buffer + "=" + (folder.path() / (buffer + ".npy")).string());
    dumps.insert(dumps.end(), {"--dump", loaded.back()});
  }
  const double with_training = run_checked(workload, trained, dumps).number("/instructions");
  CHECK(run_checked(workload, loaded).number("/instructions") < with_training * 0.6);
  CHECK(dumped<std::int32_t>(workload, loaded, "predictions", Type::i32) ==
        dumped<std::int32_t>(workload, trained, "predictions", Type::i32));
}

TEST_CASE("an id-level model that was trained elsewhere keeps its answers", "[hdc]") {
  const Table ids = random_signs(3, "ids");
  const Table levels = random_signs(4, "levels");
  const std::vector<std::vector<int>> samples{{0, 1, 2}, {3, 3, 0}, {1, 2, 3}, {2, 0, 1}};
  Table sums(samples.size(), Vector(kDimension));
  for (std::size_t label = 0; label < sums.size(); ++label) {
    for (std::size_t i = 0; i < ids.size() * kDimension; ++i)
      sums[label][i / 3] += ids[i % 3][i / 3] * levels[samples[label][i % 3]][i / 3];
  }
  const TempDir folder;
  // There is no training file, and the tests show only two of the four classes.
  const std::string test = "test=" + folder.write("test.csv", "2,0,1,3\n3,3,0,1\n").string();
  const auto correct = [&](const Table& id_table, const Table& level_table,
                           const std::string& classes) {
    return run_checked("classify", {test, "dim=500", "levels=4", "scale=fixed", "high=3", classes,
                                    saved(folder, "id_vectors", id_table),
                                    saved(folder, "level_vectors", level_table)})
        .number("/metrics/correct");
  };
  CHECK(correct(ids, levels, saved(folder, "sums", sums)) == 2);
  CHECK(correct(ids, levels, saved(folder, "sums", mapped(sums, [](float x) { return x / 77; }))) ==
        2);
  CHECK(correct(ids, levels, saved(folder, "class_vectors", mapped(sums, sign))) == 2);
  // The same model in bits, where xor binds.
  const auto bit = [](float x) { return x < 0 ? 1.0F : 0.0F; };
  CHECK(correct(mapped(ids, bit), mapped(levels, bit),
                saved(folder, "class_vectors", mapped(sums, bit))) == 2);
}

TEST_CASE("classes that were trained here on loaded ids fit those ids", "[hdc]") {
  const TempDir folder;
  const std::string ids = saved(folder, "id_vectors", random_signs(32, "ids"));
  const std::string classes = "class_vectors=" + (folder.path() / "classes.npy").string();
  const Reply trained = run_checked("classify", {"dim=500", ids}, {"--dump", classes});
  CHECK(trained.number("/metrics/accuracy") > 0.5);
  CHECK(run_checked("classify", {"dim=500", ids, classes}).json("/metrics") ==
        trained.json("/metrics"));
}

TEST_CASE("a projection that was trained elsewhere keeps its answers", "[hdc]") {
  const Table matrix = random_signs(2, "matrix");
  Table classes(2, Vector(kDimension));
  for (std::size_t i = 0; i < kDimension; ++i) {
    classes[0][i] = sign(3 * matrix[0][i] - matrix[1][i]);
    classes[1][i] = sign(matrix[0][i] + 2 * matrix[1][i]);
  }
  const TempDir folder;
  CHECK(run_checked("classify",
                    {"test=" + folder.write("test.csv", "3,-1,0\n1,2,1\n").string(), "dim=500",
                     "encoder=projection", "scale=fixed", "low=-3", "high=3",
                     saved(folder, "id_vectors", matrix), saved(folder, "class_vectors", classes)})
            .number("/metrics/correct") == 2);
}

TEST_CASE("an n-gram model that was trained elsewhere keeps its answers", "[hdc]") {
  const std::size_t n = GENERATE(2, 3);
  const std::string characters = "cab ";
  const Table items = random_signs(characters.size(), "items");
  const TempDir folder;
  Table sums;
  for (const std::string text : {"aab aab", "bcc bca", "cba cba"}) {
    folder.write(fmt::format("test/{}.txt", sums.size()), text + "?");
    Vector& sum = sums.emplace_back(kDimension);
    for (std::size_t at = 0; at + n <= text.size(); ++at) {
      for (std::size_t i = 0; i < kDimension; ++i) {
        float product = 1;
        for (std::size_t age = 0; age < n; ++age)
          product *=
              items[characters.find(text[at + n - 1 - age])][(i + kDimension - age) % kDimension];
        sum[i] += product;
      }
    }
  }
  CHECK(run_checked("language", {"test=" + (folder.path() / "test").string(), "dim=500",
                                 fmt::format("n={}", n), "characters=" + characters,
                                 saved(folder, "items", items), saved(folder, "sums", sums)})
            .number("/metrics/correct") == 3);
}

TEST_CASE("a model that does not fit is refused", "[hdc]") {
  const TempDir folder;
  const auto refused = [](const std::string& workload, const Arguments& parameters,
                          const Arguments& phrases) {
    Arguments arguments{"run", workload};
    for (const std::string& parameter : parameters)
      arguments.insert(arguments.end(), {"-p", parameter});
    require_failure(arguments, 2, phrases);
  };
  Table five = random_signs(5, "classes");
  const std::string classes = saved(folder, "class_vectors", five);
  refused("classify", {classes}, {"class_vectors.npy", "5 x 500", "dim = 10000"});
  refused("classify", {classes, "dim=32000"}, {"5 x 500", "dim = 32000"});
  refused("language", {classes, "dim=500"}, {"5 rows", "needs 4"});
  refused("classify", {saved(folder, "id_vectors", five), "dim=500"}, {"5 rows", "needs 32"});
  refused("classify", {classes, "dim=500", "epochs=1"}, {"load 'sums'"});
  refused("classify", {classes, saved(folder, "sums", five)}, {"not both"});
  refused("classify", {saved(folder, "level_vectors", five), "encoder=projection"},
          {"no 'level_vectors'"});
  refused("classify", {classes, "test=" + folder.write("t/a.csv", "1,0\n").string()},
          {"need a range"});
  refused("language", {classes, "test=" + (folder.path() / "t").string()}, {"characters=TEXT"});
  refused("language", {"characters=aba"}, {"character 3", "twice"});
  refused("classify", {saved(folder, "class_vectors", Table(5, {2, 256})), "dim=72"},
          {"bits past dim"});
  refused("classify",
          {saved(folder, "sums", mapped(five, [](float x) { return x * 1e9F; })), "dim=500"},
          {"too large"});
  five[1][2] = 0;
  refused("classify", {saved(folder, "class_vectors", five), "dim=500"}, {"element [1, 2] is 0"});
  five[1][2] = NAN;
  refused("classify", {saved(folder, "sums", five), "dim=500"}, {"element [1, 2] is nan"});
}

}  // namespace
}  // namespace hdcsim::test
