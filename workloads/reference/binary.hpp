// Binary hypervectors for the reference kernels, written from the manual and not from the ISA's
// code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace hdcsim::reference {

using Word = std::uint64_t;
using Hypervector = std::vector<Word>;

/// What each random vector is for. The stream's index is the purpose times 2^32, plus a number.
enum class Purpose : std::uint8_t { item, level, tie, class_fault, item_fault, level_fault };

/// Word `position` of the random stream (seed, index).
Word random_word(Word seed, Word index, Word position);

/// The operations at one dimension and seed.
class Space {
 public:
  Space(std::size_t dimension, Word seed) : Space(dimension, seed, seed) {}
  /// A saved model breaks ties as it did in training, whatever seed chooses the rest.
  Space(std::size_t dimension, Word seed, Word tie_seed)
      : dimension_(dimension), seed_(seed), tie_seed_(tie_seed) {}

  [[nodiscard]] std::size_t dimension() const { return dimension_; }
  [[nodiscard]] std::size_t words() const { return (dimension_ + 63) / 64; }

  [[nodiscard]] Hypervector random(Purpose purpose, Word number = 0) const;
  /// `count` random items, end to end.
  [[nodiscard]] std::vector<Word> items(std::size_t count) const;
  /// Each element is 1 with a probability of `chance` 65,536ths.
  [[nodiscard]] Hypervector biased(Purpose purpose, Word number, std::uint32_t chance) const;
  /// One of the vectors that lie end to end in `table`.
  [[nodiscard]] std::span<const Word> row(std::span<const Word> table, std::size_t index) const {
    return table.subspan(index * words(), words());
  }
  [[nodiscard]] Hypervector rotated(std::span<const Word> vector, std::size_t amount) const;

  /// 1 where a sum is positive, and the bit of `ties` where it is 0.
  [[nodiscard]] Hypervector signs(std::span<const std::int32_t> sums,
                                  const Hypervector& ties) const;

 private:
  std::size_t dimension_;
  Word seed_;
  Word tie_seed_;
};

Hypervector bound(std::span<const Word> a, std::span<const Word> b);

/// The first of the consecutive vectors in `candidates` that is nearest to `query`.
std::int32_t nearest(std::span<const Word> query, std::span<const Word> candidates);

/// Adds the weight to the sums where `vector` has a 1, and subtracts it elsewhere.
void add_bipolar(std::span<std::int32_t> sums, std::span<const Word> vector,
                 std::int32_t weight = 1);

/// +1 where `vector` has a 1, and -1 elsewhere.
std::vector<std::int32_t> to_bipolar(std::span<const Word> vector, std::size_t dimension);

/// The dot product of two binary vectors, both read in that way.
std::int32_t bipolar_dot(std::span<const Word> a, std::span<const Word> b, std::size_t dimension);

/// Negates the sums where `vector` has a 1.
void negate_where(std::span<std::int32_t> sums, std::span<const Word> vector);

/// The dot product of two integer vectors, wrapping at 64 bits.
std::int64_t dot_product(std::span<const std::int32_t> a, std::span<const std::int32_t> b);

/// The dot product of the sums with +1 where `vector` has a 1, and -1 elsewhere.
std::int64_t dot_bipolar(std::span<const std::int32_t> sums, std::span<const Word> vector);

/// Counts the ones in each position, bit-sliced, eight vectors at a time.
class Bundle {
 public:
  explicit Bundle(const Space& space);

  /// Adds the xor of the vectors.
  void add(std::span<const Word* const> factors);
  [[nodiscard]] Hypervector majority(const Hypervector& ties);
  /// Adds ones less zeros to each sum.
  void add_to(std::span<std::int32_t> sums);
  void clear();

 private:
  void flush();

  std::size_t words_;
  std::size_t count_ = 0;
  std::size_t staged_ = 0;
  std::vector<Word> stage_;
  std::vector<Word> planes_;  ///< bit p of every count, for each p in turn
};

}  // namespace hdcsim::reference
