#include "workloads/reference/vsa_models.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "workloads/reference/native.hpp"
#include "workloads/reference/real_vectors.hpp"

namespace hdcsim::reference {
namespace {

constexpr Word kTieStream = Word{2} << 32;
constexpr Word kRoleStream = Word{3} << 32;

using Shorts = std::vector<std::int16_t>;

float fraction(std::int64_t count, std::size_t whole) {
  return static_cast<float>(count) / static_cast<float>(whole);
}

struct Binary {
  Space space;

  [[nodiscard]] Hypervector item(Stream s) const { return space.random(Purpose::item, s.index); }
  [[nodiscard]] Hypervector role(Stream s) const { return item(s); }
  static Hypervector bind(const Hypervector& a, const Hypervector& b) { return bound(a, b); }
  static Hypervector unbind(const Hypervector& a, const Hypervector& b) { return bound(a, b); }
  [[nodiscard]] Hypervector bundle(const std::vector<Hypervector>& pairs) const {
    Bundle votes(space);
    for (const Hypervector& pair : pairs) votes.add(std::array{pair.data()});
    return votes.majority(space.random(Purpose::tie));
  }
  [[nodiscard]] float similarity(const Hypervector& a, const Hypervector& b) const {
    return fraction(bipolar_dot(a, b, space.dimension()), space.dimension());
  }
};

struct MultiplyAdd {
  using Vector = std::vector<std::int32_t>;
  Space space;

  [[nodiscard]] Vector item(Stream s) const {
    return to_bipolar(space.random(Purpose::item, s.index), space.dimension());
  }
  /// A role's set bits are its minus signs.
  [[nodiscard]] Vector role(Stream s) const {
    Vector signs = item(s);
    std::ranges::transform(signs, signs.begin(), std::negate{});
    return signs;
  }
  static Vector bind(Vector a, const Vector& b) {
    std::ranges::transform(a, b, a.begin(), std::multiplies{});
    return a;
  }
  static Vector unbind(const Vector& a, const Vector& b) { return bind(a, b); }
  static Vector bundle(const std::vector<Vector>& pairs) {
    Vector sum(pairs[0].size());
    for (const Vector& pair : pairs) std::ranges::transform(sum, pair, sum.begin(), std::plus{});
    return sum;
  }
  static float similarity(const Vector& a, const Vector& b) { return integer_cosine(a, b); }
};

struct Residues {
  std::size_t size;
  std::int32_t modulus;

  [[nodiscard]] Shorts item(Stream s) const {
    Shorts vector(size);
    for (std::size_t i = 0; i < size; ++i)
      vector[i] = static_cast<std::int16_t>(static_cast<std::uint32_t>(s.word(i)) % modulus);
    return vector;
  }
  [[nodiscard]] Shorts role(Stream s) const { return item(s); }
  [[nodiscard]] Shorts bind(Shorts a, const Shorts& b) const {
    std::ranges::transform(a, b, a.begin(), [m = modulus](int x, int y) {
      return static_cast<std::int16_t>(x + y < m ? x + y : x + y - m);
    });
    return a;
  }
  [[nodiscard]] Shorts unbind(Shorts a, const Shorts& b) const {
    std::ranges::transform(a, b, a.begin(), [m = modulus](int x, int y) {
      return static_cast<std::int16_t>(x < y ? x - y + m : x - y);
    });
    return a;
  }
};

inline std::int32_t gap(std::int32_t a, std::int32_t b, std::int32_t modulus) {
  return std::min(std::abs(a - b), modulus - std::abs(a - b));
}

[[HDCSIM_NATIVE]] std::int64_t total_gap(const Shorts& a, const Shorts& b, std::int32_t modulus) {
  std::int32_t total = 0;
  for (std::size_t i = 0; i < a.size(); ++i) total += gap(a[i], b[i], modulus);
  return total;
}

[[HDCSIM_NATIVE]] void add_squared_gaps(std::span<std::int32_t> costs, const Shorts& angles,
                                        std::int32_t from, std::int32_t modulus) {
  for (std::size_t i = 0; i < costs.size(); ++i)
    costs[i] += gap(angles[i], from, modulus) * gap(angles[i], from, modulus);
}

[[HDCSIM_NATIVE]] std::int64_t overlap(const Shorts& a, const Shorts& b) {
  std::int32_t equal = 0;
  for (std::size_t i = 0; i < a.size(); ++i) equal += a[i] == b[i] ? 1 : 0;
  return equal;
}

struct Angles : Residues {
  [[nodiscard]] Shorts bundle(const std::vector<Shorts>& pairs) const {
    Shorts mean(size);
    std::vector<std::int32_t> least(size, std::numeric_limits<std::int32_t>::max());
    for (std::int32_t angle = 0; angle < modulus; ++angle) {
      std::vector<std::int32_t> costs(size);
      for (const Shorts& pair : pairs) add_squared_gaps(costs, pair, angle, modulus);
      for (std::size_t i = 0; i < size; ++i) {
        mean[i] = costs[i] < least[i] ? static_cast<std::int16_t>(angle) : mean[i];
        least[i] = std::min(costs[i], least[i]);
      }
    }
    return mean;
  }
  [[nodiscard]] float similarity(const Shorts& a, const Shorts& b) const {
    return fraction(std::ssize(a) * modulus - 4 * total_gap(a, b, modulus), size * modulus);
  }
};

struct Sparse : Residues {
  Stream ties;

  /// Only places with a vote can win, so the others are never looked at.
  [[nodiscard]] Shorts bundle(const std::vector<Shorts>& pairs) const {
    Shorts winners(size);
    std::vector<Word> votes(modulus);
    for (std::size_t i = 0; i < size; ++i) {
      for (const Shorts& pair : pairs) ++votes[pair[i]];
      Word best = 0;
      for (const Shorts& pair : pairs) {
        const Word rank = votes[pair[i]] << 16 | (ties.word(pair[i] * size + i) & 0xFFFF);
        if (rank > best || (rank == best && pair[i] < winners[i])) winners[i] = pair[i];
        best = std::max(best, rank);
      }
      for (const Shorts& pair : pairs) votes[pair[i]] = 0;
    }
    return winners;
  }
  [[nodiscard]] float similarity(const Shorts& a, const Shorts& b) const {
    return fraction(overlap(a, b), size);
  }
};

struct Continuous {
  std::size_t size;

  [[nodiscard]] Reals item(Stream s) const { return random_reals(s, size, size); }
  [[nodiscard]] Reals role(Stream s) const { return item(s); }
  static Reals bundle(const std::vector<Reals>& pairs) {
    Reals sum(pairs[0].size());
    for (const Reals& pair : pairs) add_scaled(sum, pair, 1);
    return sum;
  }
  static float similarity(const Reals& a, const Reals& b) { return cosine(a, b); }
};

struct Holographic : Continuous {
  [[nodiscard]] Reals bind(const Reals& a, const Reals& b) const { return convolved(a, b, size); }
  [[nodiscard]] Reals unbind(const Reals& a, const Reals& b) const {
    return correlated(a, b, size);
  }
};

struct Fourier : Continuous {
  [[nodiscard]] Reals item(Stream s) const { return random_phasors(s, size); }
  [[nodiscard]] Reals role(Stream s) const { return item(s); }
  static Reals bind(const Reals& a, const Reals& b) { return complex_product(a, b, false); }
  static Reals unbind(const Reals& a, const Reals& b) { return complex_product(a, b, true); }
};

struct MatrixBinding : Continuous {
  [[nodiscard]] Reals role(Stream s) const { return random_reals(s, size * size, size); }
  static Reals bind(const Reals& filler, const Reals& key) { return weighted_sum(filler, key); }
  [[nodiscard]] Reals unbind(const Reals& pair, RealView key) const {
    Reals filler(size);
    for (std::size_t i = 0; i < size; ++i) filler[i] = dot(key.subspan(i * size, size), pair);
    return filler;
  }
};

struct TensorProduct : Continuous {
  [[nodiscard]] Reals bind(const Reals& filler, const Reals& key) const {
    Reals pair(size * size);
    for (std::size_t i = 0; i < size; ++i) add_scaled({&pair[i * size], size}, filler, key[i]);
    return pair;
  }
  static Reals unbind(const Reals& pair, const Reals& key) { return weighted_sum(key, pair); }
};

template <class Model>
void recall(const Model& model, const RecallTask& task, Recalled& results) {
  using Vector = decltype(model.item({}));
  std::vector<Vector> roles(task.pairs);
  std::vector<Vector> fillers(task.items);
  for (Word i = 0; i < task.pairs; ++i) roles[i] = model.role({task.seed, kRoleStream + i});
  for (Word i = 0; i < task.items; ++i) fillers[i] = model.item({task.seed, i});
  std::vector<float> scores(task.items);
  const auto name = [&](const Vector& query) {
    for (std::size_t i = 0; i < task.items; ++i) scores[i] = model.similarity(query, fillers[i]);
    const auto best = std::ranges::max_element(scores);
    results.answers.push_back(static_cast<std::int32_t>(best - scores.begin()));
    results.similarities.push_back(*best);
  };
  std::vector<Vector> pairs(task.pairs);
  for (std::size_t first = 0; first < task.chosen.size(); first += task.pairs) {
    for (std::size_t i = 0; i < task.pairs; ++i) {
      pairs[i] = model.bind(fillers.at(task.chosen[first + i]), roles[i]);
      name(model.unbind(pairs[i], roles[i]));
    }
    const Vector record = model.bundle(pairs);
    for (const Vector& role : roles) name(model.unbind(record, role));
  }
}

}  // namespace

void recall_records(std::string_view model, const RecallTask& task, Recalled& results) {
  const auto run = [&](const auto& chosen) { recall(chosen, task, results); };
  const std::size_t size = task.dimension;
  if (model == "bsc") run(Binary{{size, task.seed}});
  if (model == "map") run(MultiplyAdd{{size, task.seed}});
  if (model == "hrr") run(Holographic{{size}});
  if (model == "fhrr") run(Fourier{{size}});
  if (model == "mcr") run(Angles{{size, static_cast<std::int32_t>(task.modulus)}});
  if (model == "sbc") {
    run(Sparse{{size / task.segment_length, static_cast<std::int32_t>(task.segment_length)},
               {task.seed, kTieStream}});
  }
  if (model == "mbat") run(MatrixBinding{{task.matrix_dimension}});
  if (model == "tpr") run(TensorProduct{{task.matrix_dimension}});
}

}  // namespace hdcsim::reference
