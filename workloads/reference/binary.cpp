#include "workloads/reference/binary.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

#include "workloads/reference/native.hpp"

namespace hdcsim::reference {
namespace {

constexpr std::size_t kBatch = 8;

Word split_mix(Word state) {
  state = (state ^ (state >> 30)) * 13787848793156543929ULL;
  state = (state ^ (state >> 27)) * 10723151780598845931ULL;
  return state ^ (state >> 31);
}

bool test(std::span<const Word> vector, std::size_t i) {
  return ((vector[i >> 6] >> (i & 63)) & 1) != 0;
}
void raise(Hypervector& vector, std::size_t i) { vector[i >> 6] |= Word{1} << (i & 63); }

/// Adds a and b to the plane `low`, and returns the carry.
inline Word compress(Word& low, Word a, Word b) {
  const Word odd = a ^ b;
  const Word carry = (a & b) | (odd & low);
  low ^= odd;
  return carry;
}

/// Harley and Seal's adder network: eight vectors into three planes, and a carry that ripples on.
[[HDCSIM_NATIVE]] void add_batch(Word* __restrict stage, Word* __restrict planes, std::size_t words,
                                 std::size_t depth) {
  const auto three_planes = [&](Word* __restrict ones, Word* __restrict twos,
                                Word* __restrict fours, Word* __restrict carry,
                                const Word* __restrict in) {
    for (std::size_t w = 0; w < words; ++w) {
      const auto pair = [&](std::size_t row) {
        return compress(ones[w], in[row * words + w], in[(row + 1) * words + w]);
      };
      const Word a = pair(0);
      const Word b = compress(twos[w], a, pair(2));
      const Word c = pair(4);
      carry[w] = compress(fours[w], b, compress(twos[w], c, pair(6)));
    }
  };
  Word* carry = stage + kBatch * words;
  three_planes(planes, planes + words, planes + 2 * words, carry, stage);
  for (std::size_t p = 3; p < depth; ++p) {
    for (std::size_t w = 0; w < words; ++w) carry[w] = compress(planes[p * words + w], carry[w], 0);
  }
}

[[HDCSIM_NATIVE]] void xor_into(Word* __restrict out, std::span<const Word* const> factors,
                                std::size_t words) {
  std::size_t done = std::min<std::size_t>(factors.size(), 2);
  for (std::size_t w = 0; w < words; ++w)
    out[w] = done == 2 ? factors[0][w] ^ factors[1][w] : factors[0][w];
  for (; done < factors.size(); ++done) {
    for (std::size_t w = 0; w < words; ++w) out[w] ^= factors[done][w];
  }
}

[[HDCSIM_NATIVE]] void add_weighted(std::span<std::int32_t> sums, const Word* vector,
                                    std::int32_t weight, std::int32_t offset) {
  for (std::size_t first = 0; first < sums.size(); first += 32) {
    const auto bits = static_cast<std::uint32_t>(vector[first >> 6] >> (first & 32));
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(32, sums.size() - first));
    std::int32_t* part = &sums[first];
    for (std::uint32_t i = 0; i < count; ++i)
      part[i] += static_cast<std::int32_t>((bits >> i) & 1) * weight + offset;
  }
}

[[HDCSIM_NATIVE]] std::size_t distance(const Word* a, const Word* b, std::size_t words) {
  std::size_t differing = 0;
  for (std::size_t w = 0; w < words; ++w) differing += std::popcount(a[w] ^ b[w]);
  return differing;
}

}  // namespace

Word random_word(Word seed, Word index, Word position) {
  constexpr Word kGolden = 11400714819323198485ULL;
  return split_mix(split_mix(split_mix(seed + kGolden) + index) + kGolden * position + kGolden);
}

Hypervector Space::random(Purpose purpose, Word number) const {
  Hypervector vector(words());
  const Word seed = purpose == Purpose::tie ? tie_seed_ : seed_;
  for (std::size_t w = 0; w < words(); ++w)
    vector[w] = random_word(seed, (static_cast<Word>(purpose) << 32) + number, w);
  vector.back() &= ~Word{0} >> (64 * words() - dimension_);
  return vector;
}

std::vector<Word> Space::items(std::size_t count) const {
  std::vector<Word> table;
  table.reserve(count * words());
  for (std::size_t item = 0; item < count; ++item) {
    const Hypervector vector = random(Purpose::item, item);
    table.insert(table.end(), vector.begin(), vector.end());
  }
  return table;
}

Hypervector Space::biased(Purpose purpose, Word number, std::uint32_t chance) const {
  Hypervector vector(words());
  Word draws = 0;
  for (std::size_t i = 0; i < dimension_; ++i, draws >>= 16) {
    if (i % 4 == 0) draws = random_word(seed_, (static_cast<Word>(purpose) << 32) + number, i / 4);
    if ((draws & 0xFFFF) < chance) raise(vector, i);
  }
  return vector;
}

Hypervector Space::rotated(std::span<const Word> vector, std::size_t amount) const {
  Hypervector result(words());
  for (std::size_t i = 0, to = amount % dimension_; i < dimension_;
       ++i, to = to + 1 == dimension_ ? 0 : to + 1) {
    result[to >> 6] |= Word{test(vector, i)} << (to & 63);
  }
  return result;
}

Hypervector Space::signs(std::span<const std::int32_t> sums, const Hypervector& ties) const {
  Hypervector result(words());
  for (std::size_t i = 0; i < dimension_; ++i) {
    if (sums[i] > 0 || (sums[i] == 0 && test(ties, i))) raise(result, i);
  }
  return result;
}

Hypervector bound(std::span<const Word> a, std::span<const Word> b) {
  Hypervector result(a.size());
  std::ranges::transform(a, b, result.begin(), std::bit_xor{});
  return result;
}

std::int32_t nearest(std::span<const Word> query, std::span<const Word> candidates) {
  std::size_t best = 0;
  std::size_t best_distance = std::numeric_limits<std::size_t>::max();
  for (std::size_t at = 0; at < candidates.size(); at += query.size()) {
    const std::size_t apart = distance(query.data(), &candidates[at], query.size());
    if (apart < best_distance) {
      best = at;
      best_distance = apart;
    }
  }
  return static_cast<std::int32_t>(best / query.size());
}

void add_bipolar(std::span<std::int32_t> sums, std::span<const Word> vector, std::int32_t weight) {
  add_weighted(sums, vector.data(), 2 * weight, -weight);
}

std::vector<std::int32_t> to_bipolar(std::span<const Word> vector, std::size_t dimension) {
  std::vector<std::int32_t> signs(dimension);
  add_bipolar(signs, vector);
  return signs;
}

std::int32_t bipolar_dot(std::span<const Word> a, std::span<const Word> b, std::size_t dimension) {
  return static_cast<std::int32_t>(dimension - 2 * distance(a.data(), b.data(), a.size()));
}

void negate_where(std::span<std::int32_t> sums, std::span<const Word> vector) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] *= test(vector, i) ? -1 : 1;
}

[[HDCSIM_NATIVE]] std::int64_t dot_product(std::span<const std::int32_t> a,
                                           std::span<const std::int32_t> b) {
  Word sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += static_cast<Word>(std::int64_t{a[i]} * b[i]);
  return static_cast<std::int64_t>(sum);
}

[[HDCSIM_NATIVE]] std::int64_t dot_bipolar(std::span<const std::int32_t> sums,
                                           std::span<const Word> vector) {
  std::int64_t total = 0;
  for (std::size_t first = 0; first < sums.size(); first += 32) {
    const auto bits = static_cast<std::uint32_t>(vector[first >> 6] >> (first & 32));
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(32, sums.size() - first));
    const std::int32_t* part = &sums[first];
    for (std::uint32_t i = 0; i < count; ++i)
      total += std::int64_t{part[i]} * (static_cast<std::int32_t>((bits >> i) & 1) * 2 - 1);
  }
  return total;
}

Bundle::Bundle(const Space& space) : words_(space.words()), stage_((kBatch + 1) * words_) {}

void Bundle::add(std::span<const Word* const> factors) {
  xor_into(&stage_[staged_ * words_], factors, words_);
  ++count_;
  if (++staged_ == kBatch) flush();
}

void Bundle::flush() {
  const std::size_t depth = std::max<std::size_t>(std::bit_width(count_), 3);
  planes_.resize(depth * words_);
  std::fill(&stage_[staged_ * words_], &stage_[kBatch * words_], 0);
  add_batch(stage_.data(), planes_.data(), words_, depth);
  staged_ = 0;
}

Hypervector Bundle::majority(const Hypervector& ties) {
  flush();
  // Compare each count with half the total, from the top bit down.
  Hypervector above(words_, 0);
  Hypervector equal(words_, ~Word{0});
  for (std::size_t p = planes_.size() / words_; p-- > 0;) {
    const Word half = ((count_ / 2 >> p) & 1) != 0 ? ~Word{0} : 0;
    for (std::size_t w = 0; w < words_; ++w) {
      above[w] |= equal[w] & planes_[p * words_ + w] & ~half;
      equal[w] &= ~(planes_[p * words_ + w] ^ half);
    }
  }
  for (std::size_t w = 0; count_ % 2 == 0 && w < words_; ++w) above[w] |= equal[w] & ties[w];
  return above;
}

void Bundle::add_to(std::span<std::int32_t> sums) {
  flush();
  for (std::size_t p = 0; p < planes_.size() / words_; ++p) {
    add_weighted(sums, &planes_[p * words_], 2 << p,
                 p == 0 ? -static_cast<std::int32_t>(count_) : 0);
  }
}

void Bundle::clear() {
  planes_.clear();
  count_ = staged_ = 0;
}

}  // namespace hdcsim::reference
