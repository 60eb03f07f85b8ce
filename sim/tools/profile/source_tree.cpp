#include "sim/tools/profile/source_tree.hpp"

#include <algorithm>
#include <filesystem>

namespace hdcsim {

void SourceTree::begin_launch(const Program& program) {
  if (&program != program_) by_origin_.assign(program.origins.size(), kRoot);
  program_ = &program;
}

std::size_t SourceTree::add(std::uint32_t origin) {
  std::vector<std::uint32_t> uses{origin};
  while (const auto caller = program_->origins[uses.back()].caller) uses.push_back(*caller);

  std::size_t parent = kRoot;
  std::uint32_t depth = 0;
  while (!uses.empty()) {
    const Origin& source = program_->origins[uses.back()];
    const auto [entry, added] =
        by_place_.try_emplace({parent, source.file, source.line}, nodes_.size());
    if (added) {
      const std::string file = std::filesystem::path(source.file).filename().string();
      nodes_.push_back({{file, source.line, source.text, depth}, parent, uses.back()});
    }
    parent = entry->second;
    nodes_[parent].origin = std::min(nodes_[parent].origin, uses.back());
    uses.pop_back();
    ++depth;
  }
  return by_origin_[origin] = parent;
}

std::vector<ProfiledLine> SourceTree::lines() const {
  // A parent is made before its children, so going backwards finds each node complete.
  std::vector<Node> nodes = nodes_;
  std::vector<std::vector<std::size_t>> children(nodes.size());
  for (std::size_t i = nodes.size() - 1; i > kRoot; --i) {
    const ProfiledLine& child = nodes[i].counts;
    ProfiledLine& parent = nodes[nodes[i].parent].counts;
    parent.instructions += child.instructions;
    parent.joules += child.joules;
    parent.conflict_passes += child.conflict_passes;
    for (std::size_t cause = 0; cause < causes().size(); ++cause)
      parent.breakdown[cause] += child.breakdown[cause];
    children[nodes[i].parent].push_back(i);
  }

  std::vector<ProfiledLine> lines;
  for (std::vector<std::size_t> waiting{kRoot}; !waiting.empty();) {
    const std::size_t node = waiting.back();
    waiting.pop_back();
    if (node != kRoot) lines.push_back(std::move(nodes[node].counts));
    std::ranges::sort(children[node], std::greater{},
                      [&](std::size_t child) { return nodes[child].origin; });
    waiting.insert(waiting.end(), children[node].begin(), children[node].end());
  }
  return lines;
}

}  // namespace hdcsim
