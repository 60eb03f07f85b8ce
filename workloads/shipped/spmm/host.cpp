#include <fmt/core.h>

#include "workloads/data/files.hpp"
#include "workloads/data/matrix_market.hpp"
#include "workloads/hosts/indices.hpp"
#include "workloads/job/seeded_random.hpp"
#include "workloads/shipped/spmm/reference.hpp"

namespace hdcsim {
namespace {

SparseMatrix random_sparse(const Job& job) {
  SparseMatrix a{.rows = 256, .columns = 192, .entries = std::vector<SparseMatrix::Entry>(2048)};
  SeededRandom random(job.integer("seed"), "a");
  for (SparseMatrix::Entry& entry : a.entries) {
    entry = {static_cast<std::uint32_t>(random.below(a.rows)),
             static_cast<std::uint32_t>(random.below(a.columns)),
             static_cast<float>(random.uniform(-1, 1))};
  }
  return a;
}

Array dense_operand(const Job& job, std::size_t rows) {
  if (job.text("b").empty()) {
    Array b(Type::f32, {rows, job.size("columns")});
    SeededRandom random(job.integer("seed"), "b");
    for (float& element : b.view<float>()) element = static_cast<float>(random.uniform(-1, 1));
    return b;
  }
  Array b = read_array(job.text("b"), Type::f32, job.warner());
  if (b.rows() != rows || b.columns() == 0) {
    throw InputError({job.text("b")},
                     fmt::format("shapes do not fit: it is {}, where {} rows are needed",
                                 to_string(b.shape()), rows));
  }
  return b;
}

reference::SparseProduct product_of(const Job& job) {
  const Array& b = job.array("dense", Type::f32);
  return {job.size("a_rows"),
          job.size("a_columns"),
          indices_in<std::int64_t>(job, "places", job.size("a_rows") * job.size("a_columns")),
          job.array("values", Type::f32).view<float>(),
          job.integer("transpose") != 0,
          b.view<float>(),
          b.columns()};
}

class Spmm : public Host {
 public:
  void prepare(Job& job) override {
    const SparseMatrix a =
        job.text("a").empty() ? random_sparse(job) : read_matrix_market(job.text("a"));
    std::vector<std::int64_t> places;
    std::vector<float> values;
    for (const SparseMatrix::Entry& entry : a.entries) {
      places.push_back(static_cast<std::int64_t>(entry.row * a.columns + entry.column));
      values.push_back(entry.value);
    }
    job.constants["a_rows"] = static_cast<std::int64_t>(a.rows);
    job.constants["a_columns"] = static_cast<std::int64_t>(a.columns);
    job.provide("places", Array::of(Type::i64, places));
    job.provide("values", Array::of(Type::f32, values));
    const bool transpose = job.integer("transpose") != 0;
    // Before any array is filled, since a header may claim any size.
    if (job.text("b").empty() && element_count({std::max(a.rows, a.columns), job.size("columns")}) >
                                     kMaxArrayBytes / sizeof(double)) {
      throw InputError({job.text("a")},
                       fmt::format("a matrix of {} x {} is too large to multiply by {} columns: an "
                                   "array has at most {} GiB",
                                   a.rows, a.columns, job.size("columns"), kMaxArrayBytes >> 30));
    }
    const Array& b = job.provide("dense", dense_operand(job, transpose ? a.rows : a.columns)).array;
    const Array::Shape c{transpose ? a.columns : a.rows, b.columns()};
    if (element_count(c) > kMaxArrayBytes / sizeof(double))
      job.refuse(fmt::format("a result of {} is too large to check", to_string(c)));
    // Now, so that the reference's time is that of the product alone.
    bounds_ = reference::spmm_bounds(product_of(job));
  }

  Expectations reference(const Job& job) override {
    Array c = Array::of(Type::f32, reference::spmm(product_of(job)));
    Expectations expected;
    expected["c"] = {std::move(c), bounds_};
    return expected;
  }

 private:
  std::vector<double> bounds_;
};

}  // namespace

std::unique_ptr<Host> spmm_host() { return std::make_unique<Spmm>(); }

}  // namespace hdcsim
