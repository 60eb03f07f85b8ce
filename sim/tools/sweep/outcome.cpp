#include "sim/tools/sweep/outcome.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/report/json.hpp"

namespace hdcsim::sweep {
namespace {

constexpr std::array<std::string_view, 7> kStatusNames{"ok",      "mismatch", "invalid", "fault",
                                                       "crashed", "missing",  "pruned"};

/// JSON has no number for an infinity or a NaN.
Json value_json(const Constant& value) {
  const auto* real = std::get_if<double>(&value);
  if (real != nullptr && !std::isfinite(*real))
    return Json::Object{{"float", std::to_string(*real)}};
  return value;
}

Constant value_of(const Json& json) {
  if (!std::holds_alternative<Json::Object>(json.value)) return json.constant();
  return std::strtod(json.at("float").words().c_str(), nullptr);
}

}  // namespace

std::string name_of(Outcome::Status status) {
  return std::string(kStatusNames[static_cast<std::size_t>(status)]);
}

std::string Outcome::to_json() const {
  Json list = Json::List{};
  for (const Figure& figure : figures)
    list.push_back(Json::List{figure.column, value_json(figure.value), figure.is_metric});
  const Json json = Json::Object{{"figures", list},
                                 {"fingerprint", fingerprint},
                                 {"reason", reason},
                                 {"status", name_of(status)},
                                 {"warnings", Json::list_of(warnings)}};
  return json.dump() + "\n";
}

std::optional<Outcome> Outcome::from_json(const std::string& text) {
  Json json = Json::parse(text);
  try {
    const auto* const name = std::ranges::find(kStatusNames, json.at("status").words());
    if (name == kStatusNames.end()) return std::nullopt;
    Outcome outcome{static_cast<Status>(name - kStatusNames.begin()), json.at("reason").words(),
                    json.at("fingerprint").words()};
    for (const Json& figure : json.at("figures").list()) {
      const Json::List& parts = figure.list();
      outcome.figures.push_back(
          {parts.at(0).words(), value_of(parts.at(1)), std::get<bool>(parts.at(2).value)});
    }
    if (const Json& warnings = json["warnings"]; !warnings.is_null()) {
      for (const Json& sentence : warnings.list()) outcome.warnings.push_back(sentence.words());
    }
    return outcome;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace hdcsim::sweep
