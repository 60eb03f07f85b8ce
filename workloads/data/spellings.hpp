// Finds labels that a person would take for the same.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hdcsim {

/// Two of the distinct UTF-8 `labels` that differ only in letter case, a final full stop,
/// full-width forms, or how accents are encoded. Case tells apart labels of one or two letters,
/// such as `a` and `A`.
std::optional<std::pair<std::string, std::string>> find_two_spellings(
    const std::vector<std::string>& labels);

}  // namespace hdcsim
