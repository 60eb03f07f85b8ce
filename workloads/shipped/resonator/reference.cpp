#include "workloads/shipped/resonator/reference.hpp"

#include <algorithm>
#include <cstdlib>

#include "workloads/reference/native.hpp"

namespace hdcsim::reference {
namespace {

[[HDCSIM_NATIVE]] void add_signs(std::int32_t* __restrict sums, std::span<const std::int8_t> signs,
                                 std::int32_t weight) {
  for (std::size_t i = 0; i < signs.size(); ++i) sums[i] += weight * signs[i];
}

class Codebook {
 public:
  Codebook(const Space& space, std::size_t first, std::size_t count)
      : space_(space), ties_(space.random(Purpose::tie)) {
    for (std::size_t i = 0; i < count; ++i) {
      items_.push_back(space.random(Purpose::item, first + i));
      const std::vector<std::int32_t> signs = to_bipolar(items_.back(), space.dimension());
      signs_.emplace_back(signs.begin(), signs.end());
    }
    everything_ = bundle(std::vector<std::int32_t>(count, 1));
  }

  [[nodiscard]] const Hypervector& item(std::size_t index) const { return items_.at(index); }
  [[nodiscard]] const Hypervector& everything() const { return everything_; }

  [[nodiscard]] std::vector<std::int32_t> likenesses(const Hypervector& query) const {
    std::vector<std::int32_t> dots(items_.size());
    for (std::size_t i = 0; i < dots.size(); ++i)
      dots[i] = bipolar_dot(items_[i], query, space_.dimension());
    return dots;
  }

  [[nodiscard]] Hypervector bundle(const std::vector<std::int32_t>& weights) const {
    std::vector<std::int32_t> sums(space_.dimension());
    for (std::size_t i = 0; i < weights.size(); ++i) add_signs(sums.data(), signs_[i], weights[i]);
    return space_.signs(sums, ties_);
  }

 private:
  Space space_;
  Hypervector ties_;
  Hypervector everything_;
  std::vector<Hypervector> items_;
  std::vector<std::vector<std::int8_t>> signs_;
};

Hypervector product_of(const std::vector<Codebook>& books, std::span<const std::int32_t> indices) {
  Hypervector product = books[0].item(indices[0]);
  for (std::size_t f = 1; f < books.size(); ++f)
    product = bound(product, books[f].item(indices[f]));
  return product;
}

/// Returns the number of rounds.
std::int32_t resonate(const std::vector<Codebook>& books, const Hypervector& product,
                      std::size_t max_rounds, std::span<std::int32_t> answer) {
  std::vector<Hypervector> estimates(books.size());
  std::ranges::transform(books, estimates.begin(), &Codebook::everything);
  for (std::size_t round = 1;; ++round) {
    for (std::size_t f = 0; f < books.size(); ++f) {
      Hypervector query = product;
      for (std::size_t other = 0; other < books.size(); ++other) {
        if (other != f) query = bound(query, estimates[other]);
      }
      const std::vector<std::int32_t> dots = books[f].likenesses(query);
      const auto best = std::ranges::max_element(dots, {}, [](int dot) { return std::abs(dot); });
      answer[f] = static_cast<std::int32_t>(best - dots.begin());
      estimates[f] = books[f].bundle(dots);
    }
    if (round >= max_rounds || product_of(books, answer) == product)
      return static_cast<std::int32_t>(round);
  }
}

}  // namespace

Factorised factorise(const Space& space, const FactorTask& task) {
  std::vector<Codebook> books;
  books.reserve(task.factors);
  for (std::size_t f = 0; f < task.factors; ++f)
    books.emplace_back(space, f * task.items, task.items);
  Factorised result{std::vector<std::int32_t>(task.chosen.size())};
  for (std::size_t first = 0; first < task.chosen.size(); first += task.factors) {
    result.rounds.push_back(resonate(books, product_of(books, task.chosen.subspan(first)),
                                     task.max_rounds, {&result.answers[first], task.factors}));
  }
  return result;
}

}  // namespace hdcsim::reference
