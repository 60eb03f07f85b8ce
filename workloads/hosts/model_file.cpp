#include "workloads/hosts/model_file.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/zip.hpp"
#include "workloads/data/npy.hpp"

namespace hdcsim {
namespace {

constexpr std::int64_t kModelFormat = 1;
constexpr const char* kModelMark = "hdcsim_model";

template <class Number>
Array scalar_of(Type type, Number number) {
  Array array(type, {});
  array.view<Number>()[0] = number;
  return array;
}

}  // namespace

ModelFile::ModelFile(const std::string& workload) {
  put(kModelMark, kModelFormat);
  put("workload", workload);
}

ModelFile ModelFile::read(const std::string& file, const std::string& workload) {
  constexpr std::string_view kNoModel = "is not a model, such as --dump model=FILE.npz saves";
  ModelFile model;
  model.file_ = file;
  std::string bytes = read_bytes(file);
  refuse_foreign_format(bytes, file);
  if (!is_zip(bytes)) model.refuse(kNoModel);
  const ZipArchive archive(std::move(bytes), file);
  if (std::ranges::count(archive.names(), kModelMark) == 0)
    model.refuse(fmt::format("{}; it holds {}", kNoModel, archive.listing()));
  std::uint64_t room = kMaxFileBytes;
  for (const std::string& name : archive.names())
    room -= (model.parts_[name + ".npy"] = archive.read(name, room)).size();

  if (const Constant format = model.value(kModelMark); format != Constant(kModelFormat)) {
    model.refuse(fmt::format("a model of format {} needs a newer hdcsim; this one reads up to {}",
                             constant_text(format), kModelFormat));
  }
  if (const std::string owner = constant_text(model.value("workload")); owner != workload)
    model.refuse(fmt::format("is a model for `{}`, not for `{}`", owner, workload));
  return model;
}

void ModelFile::put(const std::string& name, const Array& array) {
  parts_[name + ".npy"] = npy_bytes(array);
}

void ModelFile::put(const std::string& name, const std::vector<std::string>& texts) {
  parts_[name + ".npy"] = npy_bytes(texts, {texts.size()});
}

void ModelFile::put(const std::string& name, const Constant& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    parts_[name + ".npy"] = npy_bytes({*text}, {});
  } else if (const auto* real = std::get_if<double>(&value)) {
    put(name, scalar_of(Type::f64, *real));
  } else {
    put(name, scalar_of(Type::i64, std::get<std::int64_t>(value)));
  }
}

std::string ModelFile::bytes() const { return zip_bytes(parts_); }

bool ModelFile::has(const std::string& name) const { return parts_.contains(name + ".npy"); }

const std::string& ModelFile::part(const std::string& name) const {
  if (!has(name) || !is_npy(parts_.at(name + ".npy")))
    refuse(fmt::format("the model has no array '{}'", name));
  return parts_.at(name + ".npy");
}

Array ModelFile::array(const std::string& name, Type type) const {
  return parse_npy(part(name), file_ + ":" + name).to_array(type);
}

Array ModelFile::array(const std::string& name, Type type, const Array::Shape& shape) const {
  Array found = array(name, type);
  if (found.shape() == shape) return found;
  refuse(fmt::format("the model's '{}' is {}, where {} is needed", name, to_string(found.shape()),
                     to_string(shape)));
}

std::vector<std::string> ModelFile::texts(const std::string& name) const {
  auto texts = parse_npy_texts(part(name), file_ + ":" + name);
  if (!texts) refuse(fmt::format("the model's '{}' must hold strings", name));
  return std::move(*texts);
}

Constant ModelFile::value(const std::string& name) const {
  const std::string where = file_ + ":" + name;
  if (const auto texts = parse_npy_texts(part(name), where); texts && texts->size() == 1)
    return texts->front();
  if (is_float(parse_npy(part(name), where).type)) return array(name, Type::f64, {}).value(0);
  return array(name, Type::i64, {}).view<std::int64_t>()[0];
}

void ModelFile::refuse(std::string_view cause) const { throw InputError({file_}, cause); }

}  // namespace hdcsim
