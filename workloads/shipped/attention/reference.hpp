// One head of scaled dot-product attention.
#pragma once

#include <span>
#include <vector>

namespace hdcsim::reference {

struct AttentionShape {
  std::size_t queries = 0;
  std::size_t keys = 0;
  std::size_t dim = 0;
  std::size_t value_dim = 0;
};

struct Attention {
  std::vector<float> weights;  ///< queries x keys
  std::vector<float> output;   ///< queries x value_dim
};

Attention attention(std::span<const float> q, std::span<const float> k, std::span<const float> v,
                    AttentionShape shape, bool causal);

}  // namespace hdcsim::reference
