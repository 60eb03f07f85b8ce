// A workload's buffers as a program reads and assigns them.
#pragma once

#include <map>

#include "workloads/compiler/graph/graph.hpp"
#include "workloads/data/array.hpp"

namespace hdcsim::tensor {

struct BufferFacts {
  std::string name;
  Type type = Type::none;
  Shape shape;
  /// What it holds at the start, or else the least and the most that it may. Both may be null.
  const Array* values = nullptr;
  const Array* bounds = nullptr;
};

/// Each function throws Misuse.
class Buffers {
 public:
  Buffers(Graph& graph, const std::vector<BufferFacts>& facts);

  [[nodiscard]] bool has(std::string_view name) const { return all_.contains(name); }
  [[nodiscard]] std::vector<std::string> names() const;

  View read(const std::string& name);
  void write(const std::string& name, const std::vector<Subscript>& place, View value, bool adds);
  /// From now on its words are hypervectors of that dimension, seen as +-1.
  void pack(const std::string& name, std::int64_t dimension);
  /// After this, any buffer may hold anything.
  void overwrite_all();

 private:
  struct Buffer {
    BufferFacts facts;
    Store* store = nullptr;
    Tensor* version = nullptr;   ///< null until it is first used
    Tensor* narrowed = nullptr;  ///< read in its place, until it is assigned
  };

  Tensor& version_of(Buffer& buffer, bool is_read);
  Tensor& anything(Buffer& buffer);

  Graph& graph_;
  std::map<std::string, Buffer, std::less<>> all_;
};

/// What a store that has an `original` holds.
Array narrowed_copy(const Array& original, const Store& store);

}  // namespace hdcsim::tensor
