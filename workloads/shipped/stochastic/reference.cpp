#include "workloads/shipped/stochastic/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "workloads/reference/native.hpp"
#include "workloads/reference/real_vectors.hpp"

namespace hdcsim::reference {
namespace {

constexpr Word kImageStream = Word{3} << 32;
constexpr Word kTrialStream = Word{4} << 32;
constexpr Word kStreamsPerTrial = 64;

using Draws = std::vector<std::uint16_t>;

[[HDCSIM_NATIVE]] void flip_below(Word* vector, const Draws& draws, std::int32_t chance) {
  for (std::size_t w = 0; w < draws.size() / 64; ++w) {
    for (const std::size_t half : {0, 32}) {
      std::uint32_t flips = 0;
      for (std::uint32_t i = 0; i < 32; ++i)
        flips |= (draws[64 * w + half + i] < chance ? 1U : 0U) << i;
      vector[w] ^= Word{flips} << half;
    }
  }
}

/// `a` where the mask is 1, else `b`.
Hypervector mixed(const Hypervector& mask, Hypervector a, const Hypervector& b) {
  for (std::size_t w = 0; w < a.size(); ++w) a[w] = (a[w] & mask[w]) | (b[w] & ~mask[w]);
  return a;
}

class Numbers {
 public:
  Numbers(std::size_t dimension, Word seed)
      : space_(dimension, seed), seed_(seed), base_(bits(0)), ones_(space_.words(), ~Word{0}) {
    ones_.back() >>= 64 * ones_.size() - dimension;
  }

  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] Hypervector bits(Word stream) const { return space_.random(Purpose::item, stream); }
  [[nodiscard]] Draws draws(Word stream) const {
    Draws all(64 * space_.words());
    for (std::size_t i = 0; i < all.size(); i += 4) {
      const Word word = random_word(seed_, stream, i / 4);
      for (std::size_t k = 0; k < 4; ++k) all[i + k] = static_cast<std::uint16_t>(word >> 16 * k);
    }
    return all;
  }

  [[nodiscard]] Hypervector encode(float value, const Draws& lots) const {
    Hypervector number = base_;
    flip_below(number.data(), lots, static_cast<std::int32_t>((1 - value) * 32768));
    number.back() &= ones_.back();
    return number;
  }
  [[nodiscard]] std::int32_t decode(const Hypervector& a) const {
    return bipolar_dot(a, base_, space_.dimension());
  }
  [[nodiscard]] Hypervector negated(const Hypervector& a) const { return bound(a, ones_); }
  [[nodiscard]] Hypervector product(const Hypervector& a, const Hypervector& b) const {
    return bound(bound(a, b), base_);
  }
  [[nodiscard]] Hypervector quotient(const Hypervector& a, const Hypervector& b,
                                     Word stream) const {
    Hypervector low = negated(base_);
    Hypervector high = base_;
    const std::int32_t dividend = decode(a);
    const bool rising = decode(b) > 0;
    for (auto steps = std::bit_width(space_.dimension() - 1); steps > 0; --steps) {
      const Hypervector middle = mixed(bits(stream++), low, high);
      ((decode(product(middle, b)) > dividend) == rising ? high : low) = middle;
    }
    return mixed(bits(stream), low, high);
  }

 private:
  Space space_;
  Word seed_;
  Hypervector base_;
  Hypervector ones_;
};

/// Every image makes the same draws, so they are made once.
class ImageEncoder {
 public:
  ImageEncoder(const Numbers& numbers, std::size_t pixels, std::size_t width)
      : numbers_(numbers), width_(width) {
    constexpr std::size_t kDrawsPerWindow = 11;
    Word stream = kImageStream;
    for (std::size_t i = 0; i < pixels; ++i) lots_.push_back(numbers.draws(stream++));
    for (std::size_t i = 0; i < pixels * kDrawsPerWindow; ++i)
      masks_.push_back(numbers.bits(stream++));
  }

  [[nodiscard]] Hypervector encode(std::span<const float> image) const {
    const std::size_t pixels = lots_.size();
    std::vector<Hypervector> pixel(pixels);
    for (std::size_t i = 0; i < pixels; ++i) pixel[i] = numbers_.encode(image[i], lots_[i]);
    Bundle votes(numbers_.space());
    auto mask = masks_.begin();
    const auto mean = [&](const Hypervector& a, const Hypervector& b) {
      return mixed(*mask++, a, b);
    };
    const auto add = [&](const Hypervector& feature) {
      votes.add(std::array{feature.data(), mask++->data()});
    };
    for (std::size_t a = 0; a < pixels; ++a) {
      const std::size_t b = a - a % width_ + (a + 1) % width_;
      const std::size_t c = (a + width_) % pixels;
      const std::size_t d = (b + width_) % pixels;
      const Hypervector top = mean(pixel[a], pixel[b]);
      const Hypervector bottom = mean(pixel[c], pixel[d]);
      add(mean(top, bottom));
      add(mean(top, numbers_.negated(bottom)));
      const Hypervector left = mean(pixel[a], pixel[c]);
      const Hypervector right = mean(pixel[b], pixel[d]);
      add(mean(left, numbers_.negated(right)));
      add(numbers_.product(pixel[a], pixel[d]));
    }
    return votes.majority(numbers_.space().random(Purpose::tie));
  }

 private:
  Numbers numbers_;
  std::size_t width_;
  std::vector<Draws> lots_;
  std::vector<Hypervector> masks_;  ///< selections and ids, in the order of their use
};

}  // namespace

std::vector<std::int32_t> stochastic_arithmetic(std::size_t dimension, Word seed,
                                                std::span<const float> operands) {
  const Numbers numbers(dimension, seed);
  std::vector<std::int32_t> results;
  for (std::size_t trial = 0; trial < operands.size() / 2; ++trial) {
    const Word stream = kTrialStream + trial * kStreamsPerTrial;
    const Hypervector a = numbers.encode(operands[2 * trial], numbers.draws(stream));
    const Hypervector b = numbers.encode(operands[2 * trial + 1], numbers.draws(stream + 1));
    for (const Hypervector& result : {a, numbers.negated(a), mixed(numbers.bits(stream + 2), a, b),
                                      numbers.product(a, b), numbers.quotient(a, b, stream + 3)}) {
      results.push_back(numbers.decode(result));
    }
    results.push_back(numbers.decode(a) > numbers.decode(b) ? 1 : 0);
  }
  return results;
}

ImageClasses stochastic_classify(std::size_t dimension, Word seed, const ImageTask& task) {
  const ImageEncoder encoder({dimension, seed}, task.pixels, task.width);
  ImageClasses model{std::vector<std::int32_t>(task.classes * dimension)};
  const auto sum = [&](std::size_t label) {
    return std::span(model.sums).subspan(label * dimension, dimension);
  };
  for (std::size_t i = 0; i < task.labels.size(); ++i)
    add_bipolar(sum(task.labels[i]), encoder.encode(task.train.subspan(i * task.pixels)));
  std::vector<float> scores(task.classes);
  for (std::size_t first = 0; first < task.test.size(); first += task.pixels) {
    const std::vector<std::int32_t> query =
        to_bipolar(encoder.encode(task.test.subspan(first)), dimension);
    for (std::size_t c = 0; c < task.classes; ++c) scores[c] = integer_cosine(query, sum(c));
    model.predictions.push_back(
        static_cast<std::int32_t>(std::ranges::max_element(scores) - scores.begin()));
  }
  return model;
}

}  // namespace hdcsim::reference
