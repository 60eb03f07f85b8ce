// The candidates that the scripts in completion/ ask for.
#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "sim/cli/command.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/run.hpp"

namespace hdcsim {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kFiles = "<files>";

/// The option that `--arch` or `-p` names, if any.
const Option* option_named(const Command& command, const std::string& word) {
  for (const Option& option : command.options) {
    const std::string letter = option.letter();
    if (word == "--" + option.long_name() || (!letter.empty() && word == "-" + letter))
      return &option;
  }
  return nullptr;
}

/// Collects the candidates for one word of a command.
class Completer {
 public:
  explicit Completer(std::string word) : word_(std::move(word)) {}

  void offer(std::string_view candidate) {
    if (candidate.starts_with(word_)) lines_.insert(kept_ + std::string(candidate));
  }
  void offer_all(const auto& candidates) {
    for (const auto& candidate : candidates) offer(candidate);
  }

  /// `before` are the words between the command's name and this one.
  void complete(const Command& command, const Words& before) {
    const Option* waiting = nullptr;
    for (const std::string& word : before) {
      const Option* option = waiting == nullptr ? option_named(command, word) : nullptr;
      if (waiting == nullptr && !word.starts_with('-')) operands_.push_back(word);
      waiting = option != nullptr && !option->value.empty() ? option : nullptr;
    }
    if (waiting == nullptr && word_.starts_with("--") && has_equals())
      waiting = option_named(command, take_key());
    if (waiting != nullptr) {
      offer_values(*waiting);
    } else if (word_.starts_with('-') || !offer_operands(command)) {
      offer("--help");
      for (const Option& option : command.options) offer("--" + option.long_name());
    }
  }

  [[nodiscard]] std::string text() const {
    std::string all;
    for (const std::string& line : lines_) all += line + "\n";
    return all;
  }

 private:
  void offer_files() { lines_.insert(kFiles); }
  [[nodiscard]] bool has_equals() const { return word_.find('=') != std::string::npos; }

  /// Sets the `KEY=` of the word aside, so that candidates are for what follows it.
  std::string take_key() {
    std::string key = word_.substr(0, word_.find('='));
    kept_ += key + "=";
    word_.erase(0, key.size() + 1);
    return key;
  }

  /// False if the command has all the operands that it takes.
  bool offer_operands(const Command& command) {
    const std::vector<std::string_view> wanted = words_of(command.operands);
    if (operands_.size() >= wanted.size() && !command.operands.ends_with("...")) return false;
    std::string kinds(wanted[std::min(operands_.size(), wanted.size() - 1)]);
    std::erase_if(kinds, [](char c) { return c == '[' || c == ']' || c == '.'; });
    for (const std::string_view kind : words_of(kinds, "|")) {
      if (kind == "TABLE") {
        offer_stems(validation_folder() / "tables");
      } else if (std::ranges::none_of(kind, [](char c) { return c >= 'A' && c <= 'Z'; })) {
        offer(kind);
      } else {
        offer_files();
        if (kind == "WORKLOAD") offer_all(workload_names(workloads_folder()));
        if (kind == "ARCHITECTURE") offer_all(preset_names(presets_folder()));
      }
    }
    return true;
  }

  void offer_values(const Option& option) {
    const std::string name = option.long_name();
    if (name == "set" || name == "param" || name == "vary") {
      offer_assignments(parameters_for(name));
    } else if (name == "mode") {
      offer_all(kModeNames);
    } else if (option.value == "BUFFER=FILE" && !has_equals()) {
      const Workload chosen = workload();
      if (chosen.name.empty()) return;
      if (const Node* buffers = chosen.document.root.find("buffers")) {
        for (const Node& buffer : buffers->table()) offer(buffer.key + "=");
      }
    } else if (option.value != "N") {
      offer_files();
      if (name == "arch") offer_all(preset_names(presets_folder()));
      if (name == "technology") offer_stems(presets_folder().parent_path() / "technology");
    }
  }

  void offer_stems(const std::filesystem::path& folder) {
    for (const auto& file : std::filesystem::directory_iterator(folder))
      offer(file.path().stem().string());
  }

  void offer_assignments(const std::vector<Parameter>& parameters) {
    if (!has_equals()) {
      for (const Parameter& parameter : parameters) offer(parameter.key + "=");
      return;
    }
    const auto found = std::ranges::find(parameters, take_key(), &Parameter::key);
    if (found == parameters.end()) return;
    offer_all(found->choices);
    if (found->kind == Parameter::Kind::boolean) offer_all(Words{"true", "false"});
    if (found->kind == Parameter::Kind::path) offer_files();
  }

  [[nodiscard]] std::vector<Parameter> parameters_for(const std::string& option) const {
    std::vector<Parameter> parameters;
    if (option != "param") parameters = Architecture().parameters();
    if (option != "set") std::ranges::copy(workload().parameters, std::back_inserter(parameters));
    if (option == "vary")
      parameters.push_back(choice_parameter("arch", preset_names(presets_folder()), ""));
    return parameters;
  }

  /// An empty one, if the line names none that can be read.
  [[nodiscard]] Workload workload() const {
    try {
      return operands_.empty() ? Workload{} : load_workload(operands_[0]);
    } catch (const InputError&) {
      return {};
    }
  }

  std::string kept_;
  std::string word_;
  Words operands_;
  std::set<std::string> lines_;
};

}  // namespace

std::string completions(const CommandList& commands, const Words& words) {
  Completer completer(words.empty() ? "" : words.back());
  if (words.size() <= 1 || (words.size() == 2 && words[0] == "help")) {
    for (const auto& [name, make] : commands) completer.offer(name);
    if (words.size() == 1 && words[0].starts_with('-'))
      completer.offer_all(Words{"--help", "--version"});
  } else if (const auto found = commands.find(words[0]); found != commands.end()) {
    completer.complete(found->second(), {words.begin() + 1, words.end() - 1});
  }
  return completer.text();
}

}  // namespace hdcsim
