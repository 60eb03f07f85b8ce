// One document, written as text, CSV, JSON or HTML. Every string in it is plain text: the writers
// do the escaping.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/report/json.hpp"

namespace hdcsim::report {

struct Cell {
  std::string text;
  std::optional<double> value;  ///< makes it a number: set to the right, and sorted by this
  std::string pointer;          ///< where that value is in the JSON, such as "/cycles"
  double bar = 0;               ///< the fraction of its width that a page shades
  std::string tip;              ///< shows while the mouse is on it
  bool code = false;            ///< fixed width, with its spaces kept
};

/// A number as number_text writes it in `unit`, with a bar if that is "%". Words stay as they are,
/// and null is empty.
Cell cell(const Json& value, std::string_view unit = "", std::string pointer = "");

struct Table {
  struct Column {
    Column(std::string words, std::size_t least = 0) : heading(std::move(words)), width(least) {}
    Column(const char* words) : heading(words) {}

    std::string heading;
    std::size_t width = 0;  ///< the least that it has in text
  };
  /// How it stands in text. With no caption, the first heading takes the caption's place.
  enum class Layout : std::uint8_t {
    indented,
    flush,
    bars,  ///< only each row's name and its bar, the longest first
  };

  std::string caption;
  std::vector<Column> columns;
  Layout layout = Layout::indented;
  std::size_t most_rows_in_text = SIZE_MAX;
  std::vector<std::vector<Cell>> rows;  ///< each as wide as `columns`

  [[nodiscard]] bool is_numeric(std::size_t column) const;
};

/// The few values that matter most. A page has them at its top.
struct Figures {
  struct Item {
    std::string label;
    Cell cell;
  };

  std::string caption;  ///< in text
  std::vector<Item> items;
};

/// From a function in charts.hpp. Text leaves it out.
struct Chart {
  std::string title;
  std::string svg;  ///< complete, so that it is also a file's content
  std::string caption;
};

struct Prose {
  enum class Kind : std::uint8_t {
    heading,  ///< starts a section of a page, which its menu lists; text leaves it out
    paragraph,
    note,     ///< what no reader should miss: a page has it at its top
    warning,  ///< a note of what makes the results doubtful
  };

  Kind kind;
  std::string words;
};

/// A terminal has room for less than a page has.
enum class Shown : std::uint8_t { everywhere, in_text, on_page };

struct Block {
  std::variant<Prose, Figures, Table, Chart> content;
  Shown shown = Shown::everywhere;
};

struct Report {
  void heading(std::string words);
  void paragraph(std::string words, Shown shown = Shown::everywhere);
  void note(std::string words, Shown shown = Shown::everywhere);
  void warn(const std::string& sentence, Shown shown = Shown::everywhere);
  void add(Figures figures, Shown shown = Shown::everywhere);
  void add(Table table, Shown shown = Shown::everywhere);
  void add(Chart chart, std::string caption = "");

  // These three frame a page.
  std::string title;
  std::string subtitle;
  std::string_view version;

  std::vector<Block> blocks;  ///< for people: text and HTML
  Json data;                  ///< for scripts: JSON and CSV
};

/// Text as it may stand in HTML or SVG, between tags or in a quoted attribute. Bytes that XML
/// forbids become U+FFFD, so that a saved chart always opens.
std::string escape(std::string_view words);

std::string to_text(const Report& report);
/// One page that needs no other file and no network.
std::string to_html(const Report& report);
std::string to_json(const Report& report);
/// Its data must be a list of rows, each a list of values.
std::string to_csv(const Report& report);

}  // namespace hdcsim::report
