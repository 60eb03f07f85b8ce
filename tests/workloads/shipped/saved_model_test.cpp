// A model in one file, and the warnings for one that comes in parts.
#include <fmt/core.h>

#include "base/file.hpp"
#include "base/zip.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dumped.hpp"
#include "workloads/data/npy.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Predictions = std::vector<std::int32_t>;

Arguments plus(Arguments first, const Arguments& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

class Models {
 public:
  /// Noise in four features, so that ties are many and every detail decides some prediction.
  Models() {
    SeededRandom random(3, "rows");
    const auto number = [&] { return fmt::format("{:.2f}", random.uniform(-20, 50)); };
    for (std::size_t row = 0; row < 90; ++row) {
      rows_.push_back({Arguments{"ant", "b\u00E9e", "cat"}[row % 3], "note", number(), number(),
                       number(), number()});
    }
  }

  /// The setting for rows `first` up to `end`, with these columns.
  [[nodiscard]] std::string table(const std::string& key, std::size_t first, std::size_t end,
                                  const std::vector<int>& columns = {0, 1, 2, 3, 4, 5}) const {
    const Arguments header{"kind", "remark", "a", "b", "c", "d"};
    std::string text;
    for (std::size_t row = first; row <= end; ++row) {
      for (const int column : columns)
        text += (row == first ? header : rows_[row - 1])[column] + ",";
      text.back() = '\n';
    }
    return key + "=" + folder.write(key + ".csv", text).string();
  }

  [[nodiscard]] Arguments training() const {
    return {table("train", 0, 30), table("test", 30, 90), "label=kind", "ignore=remark", "dim=100"};
  }

  [[nodiscard]] std::string path(const std::string& key, const std::string& ending = ".npy") const {
    return key + "=" + (folder.path() / (key + ending)).string();
  }

  /// Returns the setting that loads it.
  [[nodiscard]] std::string save(const std::string& workload, const Arguments& parameters) const {
    run_checked(workload, parameters, {"--mode", "functional", "--dump", path("model", ".npz")});
    return path("model", ".npz");
  }

  TempDir folder;

 private:
  std::vector<Arguments> rows_;
};

Predictions predicted(const std::string& workload, const Arguments& parameters) {
  return test::dumped<std::int32_t>(workload, parameters, "predictions", Type::i32);
}

Arguments run_of(const std::string& workload, const Arguments& parameters) {
  Arguments arguments{"run", workload, "--mode", "functional"};
  for (const std::string& parameter : parameters) arguments = plus(arguments, {"-p", parameter});
  return arguments;
}

std::string warnings_of(const std::string& workload, const Arguments& parameters) {
  return run_checked(workload, parameters, {"--mode", "functional"}).json("/warnings");
}

TEST_CASE("a saved classifier predicts the same on any rows, whatever the seed", "[model]") {
  const Arguments recipe = GENERATE(
      Arguments{"levels=7"}, Arguments{"epochs=2"}, Arguments{"epochs=2", "class_type=binary"},
      Arguments{"encoder=projection"}, Arguments{"scale=global", "channels=2"},
      Arguments{"encoder=projection", "scale=fixed", "low=-5", "high=40"},
      Arguments{"class_faults=0.2", "item_faults=0.1"});
  const Models files;
  const Arguments training = plus(plus(files.training(), recipe), {"seed=5"});
  const Predictions all = predicted("classify", training);
  const std::string model = files.save("classify", training);

  const Arguments loaded{model, files.table("test", 30, 90), "seed=8"};
  CHECK(predicted("classify", loaded) == all);
  const Reply reply = run_checked("classify", loaded, {"--mode", "functional"});
  CHECK(reply.json("/metrics") == run_checked("classify", training).json("/metrics"));
  CHECK(reply.json("/warnings") == "[]");
  CHECK(reply.number("/parameters/dim") == 100);
  // One sample of the last class, and then queries with their columns in another order.
  CHECK(run_checked("classify", {model, files.table("test", 32, 33)}).number("/metrics/correct") ==
        (all[2] == 2 ? 1 : 0));
  CHECK(predicted("classify", {model, files.table("test", 50, 90, {5, 3, 4, 2})}) ==
        Predictions(all.begin() + 20, all.end()));
}

TEST_CASE("a saved classifier can be retrained, and saved again unchanged", "[model]") {
  const Models files;
  const std::string model = files.save("classify", plus(files.training(), {"seed=5"}));
  CHECK(predicted("classify", plus(files.training(), {model, "epochs=2"})) ==
        predicted("classify", plus(files.training(), {"seed=5", "epochs=2"})));
  const Models others;
  const std::string again = others.save("classify", {model, files.table("test", 30, 40)});
  CHECK(read_bytes(again.substr(6)) == read_bytes(model.substr(6)));
}

TEST_CASE("faults on a model that was saved with faults are warned of", "[model]") {
  const Models files;
  const std::string model = files.save("classify", {"dim=100", "class_faults=0.1"});
  CHECK_THAT(warnings_of("classify", {model, "class_faults=0.1"}), ContainsSubstring("bits back"));
  CHECK(warnings_of("classify", {model}) == "[]");
}

TEST_CASE("a saved classifier warns if another seed holds out its test samples", "[model]") {
  const Models files;
  const std::string table = files.table("train", 0, 90);
  const std::string model =
      files.save("classify", {table, "label=kind", "ignore=remark", "dim=100", "seed=5"});
  CHECK_THAT(warnings_of("classify", {model, table}), ContainsSubstring("trained with seed=5"));
  CHECK_THAT(warnings_of("classify", {model, table, "seed=5", "test_every=4"}),
             ContainsSubstring("test_fraction=0.2"));
  CHECK(warnings_of("classify", {model, table, "seed=5"}) == "[]");
}

TEST_CASE("a saved model of languages predicts the same with no training texts", "[model]") {
  const Arguments recipe =
      GENERATE(Arguments{"n=2"}, Arguments{"class_type=integer"}, Arguments{"characters=cb\u00E4"});
  const Models files;
  SeededRandom random(1, "texts");
  const auto text = [&](std::size_t lines) {
    std::string all;
    for (std::size_t i = 1; i <= 7 * lines; ++i)
      all += i % 7 == 0 ? "\n" : Arguments{"a", "b", "c", "\u00E4"}[random.below(4)];
    return all;
  };
  for (const std::string name : {"da", "en", "fi"}) {
    files.folder.write("train/" + name, text(5));
    files.folder.write("test/" + name, text(20) + "xyzab\n");
  }
  const Arguments training =
      plus({files.path("train", ""), files.path("test", ""), "dim=100", "seed=5"}, recipe);
  const Predictions all = predicted("language", training);
  const Predictions last(all.end() - 21, all.end());
  const std::string model = files.save("language", training);
  CHECK(predicted("language", {model, files.path("test", "")}) == all);
  CHECK(predicted("language", {model, files.path("test", "/fi")}) == last);
  for (const char* name : {"test/da", "test/en"})
    std::filesystem::remove(files.folder.path() / name);
  const Reply reply = run_checked("language", {model, files.path("test", "")});
  CHECK(reply.number("/metrics/correct") == static_cast<double>(std::ranges::count(last, 2)));
  CHECK(reply.json("/warnings") == "[]");
}

TEST_CASE("a saved model that does not fit is refused", "[model]") {
  const Models files;
  const std::string model = files.save("classify", files.training());
  const auto refused = [](const Arguments& parameters, const Arguments& phrases) {
    require_failure(run_of("classify", parameters), 2, phrases);
  };
  refused({model, "dim=10000"}, {"trained with dim=100"});
  refused({model, files.path("sums")}, {"'model' or 'sums', not both"});
  refused({model, files.table("test", 0, 9, {0, 2, 3, 4})}, {"has no column 'd'"});
  refused({model}, {"32 features", "has 4"});
  refused({files.table("model", 0, 1)}, {"is not a model"});
  require_failure(run_of("language", {model}), 2, {"for `classify`, not for `language`"});
  require_failure({"run", "gemm", "--dump", model}, 2, {"no model to save"});
  require_failure({"run", "classify", "--dump", files.path("model")}, 2, {".npz"});
  CHECK_THAT(
      warnings_of(
          "classify",
          {model, "test=" + files.folder.write("t", "kind,a,b,c,d\ndog,1,2,3,4\n").string()}),
      ContainsSubstring("the model has no class 'dog'"));

  const ZipArchive archive(read_bytes(model.substr(6)), "model");
  const auto changed = [&](const std::string& part, const Array& array) {
    std::map<std::string, std::string> members;
    for (const std::string& name : archive.names())
      members[name + ".npy"] = name == part ? npy_bytes(array) : archive.read(name);
    return Arguments{"model=" + files.folder.write("changed", zip_bytes(members)).string(),
                     files.table("test", 0, 9)};
  };
  Array two(Type::i64, {});
  two.set_value(0, 2);
  refused(changed("hdcsim_model", two), {"format 2 needs a newer hdcsim"});
  refused(changed("id_vectors", Array(Type::u64, {3, 2})), {"'id_vectors' is 3 x 2", "4 x 2"});
  refused(changed("levels", Array(Type::i64, {})), {"changed", "levels", "from 2 to 256"});
}

TEST_CASE("parts of a model warn of what they lack", "[model]") {
  const Models files;
  Arguments dumps{"--mode", "functional"};
  for (const char* part : {"sums", "id_vectors", "level_vectors"})
    dumps = plus(dumps, {"--dump", files.path(part)});
  run_checked("classify", plus(files.training(), {"seed=5"}), dumps);
  const Arguments half = plus(files.training(), {files.path("sums")});
  const Arguments parts = plus(half, {files.path("id_vectors"), files.path("level_vectors")});
  CHECK_THAT(warnings_of("classify", half),
             ContainsSubstring("without the 'id_vectors' and 'level_vectors'"));
  CHECK_THAT(warnings_of("classify", parts), ContainsSubstring("seed 1 breaks the ties"));
  CHECK(warnings_of("classify", plus(parts, {"seed=5"})) == "[]");
  CHECK_THAT(warnings_of("classify", plus(parts, {"seed=5", "scale=fixed", "low=-20"})),
             ContainsSubstring("'high' was not given"));
  CHECK(warnings_of("classify", plus(parts, {"seed=5", "scale=fixed", "low=0", "high=9"})) == "[]");

  Arguments numbered(parts.begin() + 4, parts.end());
  numbered.push_back("test=" + files.folder.write("t", "1,2,3,4,1\n4,3,2,1,2\n").string());
  CHECK_THAT(warnings_of("classify", plus(numbered, {"seed=5", "scale=fixed", "high=9"})),
             ContainsSubstring("taken for row numbers"));

  run_checked("language", {"dim=100"}, {"--mode", "functional", "--dump", files.path("sums")});
  CHECK_THAT(warnings_of("language", {"dim=100", files.path("sums")}),
             ContainsSubstring("without the 'items'"));
}

}  // namespace
}  // namespace hdcsim::test
