#include "sim/tools/sweep/outcome.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <nlohmann/json.hpp>

namespace hdcsim::sweep {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 6> kStatusNames{"ok",    "mismatch", "invalid",
                                                       "fault", "crashed",  "missing"};

/// JSON has no number for an infinity or a NaN.
Json value_json(const Constant& value) {
  const auto* real = std::get_if<double>(&value);
  if (real != nullptr && !std::isfinite(*real)) return {{"float", std::to_string(*real)}};
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Constant value_of(const Json& json) {
  if (json.is_object()) return std::strtod(json.at("float").get<std::string>().c_str(), nullptr);
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  return json.get<std::string>();
}

}  // namespace

std::string name_of(Outcome::Status status) {
  return std::string(kStatusNames[static_cast<std::size_t>(status)]);
}

std::string Outcome::to_json() const {
  Json json{{"status", name_of(status)}, {"reason", reason}, {"fingerprint", fingerprint}};
  Json& list = json["figures"] = Json::array();
  for (const Figure& figure : figures)
    list.push_back(Json::array({figure.column, value_json(figure.value), figure.is_metric}));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<Outcome> Outcome::from_json(const std::string& text) {
  try {
    const Json json = Json::parse(text);
    const auto* const name = std::ranges::find(kStatusNames, json.at("status").get<std::string>());
    if (name == kStatusNames.end()) return std::nullopt;
    Outcome outcome{static_cast<Status>(name - kStatusNames.begin()), json.at("reason"),
                    json.at("fingerprint")};
    for (const Json& figure : json.at("figures"))
      outcome.figures.push_back({figure.at(0), value_of(figure.at(1)), figure.at(2)});
    return outcome;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace hdcsim::sweep
