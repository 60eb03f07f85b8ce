#include "workloads/hosts/model.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "workloads/data/files.hpp"
#include "workloads/hosts/classification.hpp"

namespace hdcsim {
namespace {

struct BinaryVectors {
  Array packed;
  bool bipolar = false;
};

/// The bits of a packed vector's last word that are elements.
std::uint64_t last_word_mask(std::size_t dimension) {
  return ~std::uint64_t{0} >> (-dimension % 64);
}

[[noreturn]] void refuse_width(const std::string& file, const Array& found, std::size_t dimension) {
  throw InputError({file}, fmt::format("it is {}, but a row must be a vector of dim = {} elements",
                                       to_string(found.shape()), dimension));
}

[[noreturn]] void refuse_element(const std::string& file, const Array& found, std::size_t index,
                                 std::string_view rule) {
  throw InputError({file}, fmt::format("element [{}, {}] is {}, but {}", index / found.columns(),
                                       index % found.columns(), found.text(index), rule));
}

void require_rows(const std::string& file, const Array& found, std::size_t rows,
                  std::string_view thing) {
  if (found.rows() == rows) return;
  throw InputError({file}, fmt::format("it has {} rows, but needs {}: one for each {}",
                                       found.rows(), rows, thing));
}

/// Rows of words, as --dump writes them.
Array read_packed(const std::string& file, std::size_t dimension) {
  Array packed = read_array(file, Type::u64);
  require_packed(packed, dimension, file);
  packed.reshape({packed.rows(), packed.columns()});
  return packed;
}

BinaryVectors read_vectors(const Job& job, const std::string& file) {
  const std::size_t dimension = job.size("dim");
  const std::size_t words = space_of(job).words();
  const Array elements = read_array(file, Type::f64);
  const std::span<const double> values = elements.view<double>();
  const bool bipolar = std::ranges::find(values, -1) != values.end();
  if (elements.columns() != dimension) {
    // Rows of 0 and 1 are short vectors, however many there are of them.
    const bool words_only = !bipolar && std::ranges::any_of(values, [](double v) { return v > 1; });
    if (elements.columns() != words || !words_only) refuse_width(file, elements, dimension);
    return {read_packed(file, dimension)};
  }
  Array packed(Type::u64, {elements.rows(), words});
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t element = i % dimension;
    if (values[i] == 1) {
      packed.view<std::uint64_t>()[i / dimension * words + element / 64] |= std::uint64_t{1}
                                                                            << element % 64;
    } else if (values[i] != (bipolar ? -1 : 0)) {
      refuse_element(file, elements, i, "binary vectors hold only +1 and -1, or only 0 and 1");
    }
  }
  return {std::move(packed), bipolar};
}

/// Whole numbers stay as they are. Other rows are scaled to 16 bits, which a cosine does not see.
Array read_sums(const Job& job, const std::string& file) {
  const std::size_t dimension = job.size("dim");
  const Array elements = read_array(file, Type::f64);
  if (elements.columns() != dimension) refuse_width(file, elements, dimension);
  Array sums(Type::i32, {elements.rows(), dimension});
  for (std::size_t first = 0; first < sums.size(); first += dimension) {
    const std::span<const double> row = elements.view<double>().subspan(first, dimension);
    double largest = 0;
    bool whole = true;
    for (std::size_t i = 0; i < dimension; ++i) {
      if (!std::isfinite(row[i])) refuse_element(file, elements, first + i, "sums must be finite");
      largest = std::max(largest, std::abs(row[i]));
      whole = whole && row[i] == std::trunc(row[i]) && largest <= 1 << 30;
    }
    std::ranges::transform(row, &sums.view<std::int32_t>()[first], [&](double value) {
      return static_cast<std::int32_t>(std::lround(whole ? value : value / largest * INT16_MAX));
    });
  }
  return sums;
}

std::string classes_buffer(const Job& job) {
  return job.text("sums").empty() ? "class_vectors" : "sums";
}

template <class T>
std::vector<T> copy_of(const Job& job, const std::string& name, Type type) {
  const std::span<const T> values = job.array(name, type).view<T>();
  return {values.begin(), values.end()};
}

/// A squared length must fit in the 64 bits of a dot product.
void require_measurable(const Job& job, std::span<const std::int32_t> sums) {
  const std::size_t dimension = job.size("dim");
  for (std::size_t first = 0; first < sums.size(); first += dimension) {
    double squares = 0;
    for (const double sum : sums.subspan(first, dimension)) squares += sum * sum;
    if (squares >= 0x1p62) {
      job.refuse(
          fmt::format("the sums of class {} are too large for a cosine; train on less, or "
                      "use class_type=binary",
                      first / dimension));
    }
  }
}

}  // namespace

reference::Space model_space(const Job& job) {
  return {job.count("dim"), static_cast<reference::Word>(job.integer("seed")),
          static_cast<reference::Word>(job.integer("tie_seed"))};
}

void require_packed(const Array& rows, std::size_t dimension, const std::string& file) {
  for (std::size_t row = 1; row <= rows.rows(); ++row) {
    if (rows.bits(row * rows.columns() - 1) > last_word_mask(dimension))
      throw InputError({file}, fmt::format("its packed rows have bits past dim = {}", dimension));
  }
}

bool load_vectors(Job& job, const std::string& name, std::size_t rows, std::string_view thing,
                  std::size_t spare_rows) {
  const std::string file = job.text(name);
  if (file.empty()) return false;
  const BinaryVectors vectors = read_vectors(job, file);
  if (vectors.packed.rows() != rows + spare_rows) require_rows(file, vectors.packed, rows, thing);
  Array table(Type::u64, {rows + spare_rows, vectors.packed.columns()});
  std::ranges::copy(vectors.packed.bytes(), table.bytes().begin());
  job.provide(name, std::move(table));
  return vectors.bipolar;
}

// A user's copy of the workload need not have the parameter.
bool loads_model(const Job& job) {
  return job.constants.contains("model") && !job.text("model").empty();
}

bool loads_classes(const Job& job) { return !job.text(classes_buffer(job)).empty(); }

Array read_classes(const Job& job) {
  const std::string name = classes_buffer(job);
  return name == "sums" ? read_sums(job, job.text(name)) : read_vectors(job, job.text(name)).packed;
}

std::vector<std::string> row_numbers(std::size_t rows) {
  std::vector<std::string> numbers(rows);
  for (std::size_t row = 0; row < rows; ++row) numbers[row] = std::to_string(row);
  return numbers;
}

std::string load_classes(Job& job, Array classes) {
  const std::string name = classes_buffer(job);
  if (classes.rows() == 0) throw InputError({job.text(name)}, "holds no classes");
  require_rows(job.text(name), classes, job.size("classes"), "class");
  return job.provide(name, std::move(classes)).name;
}

void warn_of_parts(const Job& job, const std::vector<std::string>& memories, bool bipolar) {
  std::vector<std::string> absent;
  std::ranges::copy_if(memories, std::back_inserter(absent),
                       [&](const std::string& name) { return job.text(name).empty(); });
  if (!absent.empty()) {
    return job.warn(fmt::format(
        "'{}' came without the '{}' that it was trained with, so the predictions mean nothing "
        "unless seed {} makes the same ones; --dump model=FILE.npz saves a model whole.",
        classes_buffer(job), fmt::join(absent, "' and '"), job.integer("seed")));
  }
  // A model of +-1 was trained elsewhere, where no seed of ours broke its ties.
  const Array& items = job.array(memories.front());
  if (!bipolar &&
      !std::ranges::equal(items.view<reference::Word>(), space_of(job).items(items.rows()))) {
    job.warn(fmt::format(
        "seed {} breaks the ties, but did not make these '{}', so predictions may "
        "differ from those in training; give that run's seed, or use --dump model=FILE.npz.",
        job.integer("seed"), memories.front()));
  }
}

void negate_vectors(Job& job, const std::string& name) {
  Array& vectors = job.buffer(name).array;
  if (vectors.type() == Type::i32) {
    for (std::int32_t& sum : vectors.view<std::int32_t>()) sum = -sum;
    return;
  }
  const std::span<std::uint64_t> words = vectors.view<std::uint64_t>();
  const std::uint64_t last = last_word_mask(job.size("dim"));
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] ^= (i + 1) % vectors.columns() == 0 ? last : ~std::uint64_t{0};
}

void plan_training(Job& job, std::size_t epochs) {
  const bool loads_sums = !job.text("sums").empty();
  const bool loads_bits = !job.text("class_vectors").empty();
  const std::string& type = job.text("class_type");
  if (loads_sums && loads_bits) job.refuse("give 'sums' or 'class_vectors', not both");
  if (loads_bits && (epochs > 0 || type == "integer"))
    job.refuse("'class_vectors' are binary; for integer classes or retraining, load 'sums'");
  const bool integer = type == "auto" ? epochs > 0 || loads_sums : type == "integer";
  job.constants["first_pass"] = std::int64_t{loads_classes(job) ? 0 : 1};
  job.constants["binarises"] = std::int64_t{loads_bits ? 0 : 1};
  job.constants["integer_classes"] = std::int64_t{integer ? 1 : 0};
}

reference::Recipe recipe_of(const Job& job, std::size_t epochs) {
  return {.first_pass = job.integer("first_pass") != 0,
          .epochs = epochs,
          .binarises = job.integer("binarises") != 0,
          .integer_classes = job.integer("integer_classes") != 0,
          .item_faults = job.real("item_faults"),
          .class_faults = job.real("class_faults")};
}

reference::Model initial_model(const Job& job, const std::string& items,
                               const std::string& levels) {
  const auto loaded = [&](const std::string& name) {
    return name.empty() || (job.text(name).empty() && !loads_model(job))
               ? std::vector<reference::Word>{}
               : copy_of<reference::Word>(job, name, Type::u64);
  };
  reference::Model model{loaded(items), loaded(levels),
                         copy_of<std::int32_t>(job, "sums", Type::i32), loaded("class_vectors")};
  model.sums.resize(job.size("classes") * job.size("dim"));
  model.classes.resize(job.size("classes") * space_of(job).words());
  return model;
}

Expectations expectations_of(const Job& job, const reference::Model& model,
                             const std::string& items) {
  if (job.integer("integer_classes") != 0) require_measurable(job, model.sums);
  return {{items, {Array::of(Type::u64, model.items)}},
          {"sums", {Array::of(Type::i32, model.sums)}},
          {"class_vectors", {Array::of(Type::u64, model.classes)}},
          {"predictions", {Array::of(Type::i32, model.predictions)}}};
}

}  // namespace hdcsim
