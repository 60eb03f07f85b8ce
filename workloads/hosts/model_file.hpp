// The file of a saved model: an .npz of named arrays and settings, which NumPy can open too.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/constant.hpp"
#include "workloads/data/array.hpp"

namespace hdcsim {

class ModelFile {
 public:
  /// One with nothing in it yet, for the workload of this name.
  explicit ModelFile(const std::string& workload);
  /// Refuses a file that is no model, or that is of a later format or another workload.
  static ModelFile read(const std::string& file, const std::string& workload);

  void put(const std::string& name, const Array& array);
  void put(const std::string& name, const std::vector<std::string>& texts);
  void put(const std::string& name, const Constant& value);
  [[nodiscard]] std::string bytes() const;

  [[nodiscard]] bool has(const std::string& name) const;
  // These throw InputError if the part is absent or of another kind.
  [[nodiscard]] Array array(const std::string& name, Type type) const;
  [[nodiscard]] Array array(const std::string& name, Type type, const Array::Shape& shape) const;
  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const;
  [[nodiscard]] Constant value(const std::string& name) const;

  /// Throws an InputError that names the file.
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  ModelFile() = default;
  [[nodiscard]] const std::string& part(const std::string& name) const;

  std::string file_;
  std::map<std::string, std::string> parts_;  ///< .npy files, by their names in the archive
};

}  // namespace hdcsim
