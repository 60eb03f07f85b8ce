// The tables that a unit keeps in a memory of its own, and those that a thread has named.
#pragma once

#include <list>
#include <map>

#include "models/kernel/block.hpp"
#include "models/kernel/thread_state.hpp"

namespace hdcsim {

struct NamedTable {
  /// The one that the record's instruction names, which the thread remembers by its register.
  static const NamedTable& note(const Record& record, ThreadState& thread) {
    const bool stored = record.instruction->has(field::kAccess);
    Access place = stored ? record.access : Access{};
    place.lanes = {};
    return thread.notes<ByRegister>()[record.instruction->operands[0].reg.index] = {
               place, record.results, record.bits};
  }

  static const NamedTable& in(const Operand& operand, ThreadState& thread) {
    const ByRegister& tables = thread.notes<ByRegister>();
    const auto found = tables.find(operand.reg.index);
    if (found == tables.end()) throw Unfit("the register names no table");
    return found->second;
  }

  [[nodiscard]] bool is_random() const { return place.pieces() == 0; }

  Access place;
  std::uint64_t rows = 0;
  std::uint64_t bits = 0;  ///< of an element

 private:
  struct ByRegister : std::map<std::uint8_t, NamedTable> {};
};

/// A table stays until it is written to in memory, or until its room is needed, the least recently
/// used first. The unit chooses what room is counted in.
class Holdings : public WriteWatcher {
 public:
  Holdings(const Context& context, std::uint64_t capacity) : capacity_(capacity) {
    context.write_watchers.push_back(this);
  }

  [[nodiscard]] bool fits(std::uint64_t room) const { return room <= capacity_; }

  bool holds(const Access& table, const ThreadState& thread) {
    const auto found = std::ranges::find(held_, key_of(table, thread), &Held::key);
    if (found != held_.end()) held_.splice(held_.begin(), held_, found);
    return found != held_.end();
  }

  /// One that does not fit passes through in turns, and leaves nothing.
  void take(const Access& table, const ThreadState& thread, std::uint64_t room) {
    held_.push_front({key_of(table, thread), room});
    std::uint64_t used = 0;
    std::erase_if(held_, [&](const Held& one) { return (used += one.room) > capacity_; });
  }

  void written(const Access& access) override {
    for (std::uint64_t n = 0; n < access.pieces() && !held_.empty(); ++n) {
      std::erase_if(held_, [&, at = access.piece(n)](const Held& one) {
        return one.key.space == access.space && at < one.key.address + one.key.bytes &&
               one.key.address < at + access.bytes;
      });
    }
  }

  void begin_launch() {
    std::erase_if(held_, [](const Held& one) { return one.key.space == Space::shared; });
  }

 private:
  struct Key {
    Space space;
    std::uint64_t group;  ///< whose shared memory it is in
    std::uint64_t address;
    std::uint64_t bytes;

    bool operator==(const Key&) const = default;
  };
  struct Held {
    Key key;
    std::uint64_t room;
  };

  static Key key_of(const Access& table, const ThreadState& thread) {
    return {table.space, table.space == Space::shared ? thread.group_index : 0, table.address,
            table.bytes};
  }

  std::uint64_t capacity_;
  std::list<Held> held_;
};

}  // namespace hdcsim
