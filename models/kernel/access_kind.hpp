#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace hdcsim {

enum class AccessKind : std::uint8_t { load, store, atomic, count, swap, float_add };

/// The timing class of the plain instructions of each kind.
inline constexpr std::array<std::pair<std::string_view, AccessKind>, 6> kAccessClasses{{
    {"load", AccessKind::load},
    {"store", AccessKind::store},
    {"atomic", AccessKind::atomic},
    {"atomic_count", AccessKind::count},
    {"atomic_swap", AccessKind::swap},
    {"atomic_float", AccessKind::float_add},
}};

}  // namespace hdcsim
