#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "workloads/hosts/classification.hpp"
#include "workloads/hosts/indices.hpp"
#include "workloads/hosts/model.hpp"
#include "workloads/hosts/saved_model.hpp"
#include "workloads/shipped/language/corpus.hpp"

namespace hdcsim {
namespace {

/// In a saved model's `characters`, the item of those that have none of their own.
constexpr std::int32_t kAnyOther = -1;

ModelLayout language_layout() { return {"language", {"dim", "n"}, {"items"}}; }

class Language : public Classifier {
 public:
  void prepare(Job& job) override {
    const std::optional<ModelFile> model = open_model(job, language_layout());
    const Corpus corpus = load_corpus(job, model || loads_classes(job));
    truth_ = corpus.languages;
    model ? prepare_saved(job, *model, corpus) : prepare_parts(job, corpus);
    job.data.classes = classes_;
    provide_texts(job, "train", corpus.training);
    provide_texts(job, "test", corpus.sentences);
  }

  Expectations reference(const Job& job) override {
    const auto texts = [&](const std::string& part) {
      const auto symbols = indices_in<std::uint16_t>(job, part + "_text", job.size("alphabet"));
      return reference::Texts{symbols,
                              starts_in<std::int64_t>(job, part + "_starts", symbols.size())};
    };
    const reference::Model model = reference::classify_texts(
        model_space(job), initial_model(job, "items"), recipe_of(job, 0), job.size("alphabet"),
        job.count("n"), texts("train"), texts("test"));
    return expectations_of(job, model, "items");
  }

  [[nodiscard]] std::string saved_model(const Job& job) const override {
    ModelFile model = save_model(job, language_layout(), classes_);
    std::vector<std::int32_t> characters(job.array("items").rows(), kAnyOther);
    for (std::int32_t character = 0; character < std::ssize(symbols_); ++character) {
      const std::uint16_t symbol = symbols_[character];
      if (symbol != other_ && symbol < characters.size()) characters[symbol] = character;
    }
    model.put("characters", Array::of(Type::i32, characters));
    return model.bytes();
  }

 private:
  void prepare_saved(Job& job, const ModelFile& model, const Corpus& corpus) {
    if (!job.text("characters").empty()) job.refuse("give 'model' or 'characters', not both");
    classes_ = load_saved_classes(job, model, 0);
    number_as_model(job, truth_, corpus.names, classes_);
    if (job.text("test").empty()) {
      warn_of_split(job, fmt::format("seed={}", job.integer("seed")),
                    fmt::format("seed={}", job.integer("tie_seed")));
    }
    number_saved_symbols(job, model);
    load_memory(job, model, "items", job.size("alphabet"));
  }

  /// Whatever part has no file is made or trained.
  void prepare_parts(Job& job, const Corpus& corpus) {
    if (!job.text("characters").empty()) {
      number_listed_symbols(job);
    } else if (job.text("train").empty() && !job.text("test").empty()) {
      job.refuse("give -p train=FOLDER or -p characters=TEXT, to say which character each item is");
    } else {
      number_symbols(job, corpus);
    }
    // A list of characters leaves the last item, which stands for any other, out of the file.
    const std::size_t unlisted = other_ == 0 ? 0 : 1;
    const bool bipolar =
        load_vectors(job, "items", job.size("alphabet") - unlisted, "character", unlisted);
    plan_training(job, 0);
    Array loaded = loads_classes(job) ? read_classes(job) : Array();
    classes_ = corpus.names.empty() ? row_numbers(loaded.rows()) : corpus.names;
    job.constants["classes"] = std::ssize(classes_);
    if (!loads_classes(job)) return;
    const std::string classes = load_classes(job, std::move(loaded));
    if (bipolar && job.size("n") % 2 == 0) negate_vectors(job, classes);
    warn_of_parts(job, {"items"}, bipolar);
  }

  void number_saved_symbols(Job& job, const ModelFile& model) {
    constexpr std::int32_t kLastCodePoint = 0x10FFFF;
    const Array saved = model.array("characters", Type::i32);
    const std::span<const std::int32_t> characters = saved.view<std::int32_t>();
    const std::set distinct(characters.begin(), characters.end());
    if (distinct.size() != characters.size() || characters.empty() || characters.size() > 1 << 16 ||
        *distinct.begin() != kAnyOther || *distinct.rbegin() > kLastCodePoint)
      model.refuse("the model's 'characters' must be -1 and up to 65,535 different code points");
    other_ =
        static_cast<std::uint16_t>(std::ranges::find(characters, kAnyOther) - characters.begin());
    symbols_.assign(*distinct.rbegin() + 1, other_);
    for (std::size_t symbol = 0; symbol < characters.size(); ++symbol) {
      if (symbol != other_) symbols_[characters[symbol]] = static_cast<std::uint16_t>(symbol);
    }
    job.constants["alphabet"] = std::ssize(characters);
  }

  /// The training characters count from 1 in Unicode's order. Any other is symbol 0.
  void number_symbols(Job& job, const Corpus& corpus) {
    for (const std::u32string& text : corpus.training) {
      for (const char32_t character : text) {
        if (character >= symbols_.size()) symbols_.resize(character + 1);
        symbols_[character] = 1;
      }
    }
    std::int64_t alphabet = 1;
    for (std::uint16_t& symbol : symbols_) {
      if (symbol != 0) symbol = static_cast<std::uint16_t>(alphabet++);
    }
    if (alphabet > 1 << 16)
      job.refuse("the training texts have more than 65,535 different characters");
    job.constants["alphabet"] = alphabet;
  }

  /// The listed characters count from 0, and any other comes after them.
  void number_listed_symbols(Job& job) {
    const std::u32string listed =
        decode_characters(decode_text(job.text("characters"), "characters"));
    if (listed.empty() || listed.size() > UINT16_MAX)
      job.refuse("'characters' must list from 1 to 65,535 characters");
    other_ = static_cast<std::uint16_t>(listed.size());
    symbols_.assign(std::ranges::max(listed) + 1, other_);
    for (std::uint16_t symbol = 0; symbol < other_; ++symbol) {
      if (std::exchange(symbols_[listed[symbol]], symbol) != other_)
        job.refuse(fmt::format("character {} of 'characters' is listed twice", symbol + 1));
    }
    job.constants["alphabet"] = std::ssize(listed) + 1;
  }

  void provide_texts(Job& job, const std::string& part,
                     const std::vector<std::u32string>& texts) const {
    std::vector<std::uint16_t> symbols;
    std::vector<std::int64_t> starts{0};
    std::int64_t longest = 0;
    for (const std::u32string& text : texts) {
      for (const char32_t character : text)
        symbols.push_back(character < symbols_.size() ? symbols_[character] : other_);
      starts.push_back(std::ssize(symbols));
      longest = std::max(longest, std::ssize(text));
    }
    job.provide(part + "_text", Array::of(Type::u16, symbols));
    job.provide(part + "_starts", Array::of(Type::i64, starts));
    const bool cut_anew =
        !job.loading.inputs_known || job.loading.inputs.contains(part + "_starts");
    job.constants[part + "_longest"] = cut_anew ? std::ssize(symbols) : longest;
  }

  std::vector<std::string> classes_;
  std::vector<std::uint16_t> symbols_;  ///< by character
  std::uint16_t other_ = 0;             ///< the symbol of characters that have none
};

}  // namespace

std::unique_ptr<Host> language_host() { return std::make_unique<Language>(); }

}  // namespace hdcsim
