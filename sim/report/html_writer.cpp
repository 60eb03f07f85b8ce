#include <algorithm>

#include <fmt/core.h>

#include "page_assets.hpp"
#include "sim/report/report.hpp"

namespace hdcsim::report {
namespace {

std::string element(std::string_view tag, const Cell& cell) {
  std::string attributes = cell.code ? " class=\"code\"" : "";
  if (cell.value) attributes += fmt::format(" data-value=\"{}\"", *cell.value);
  if (!cell.pointer.empty()) attributes += fmt::format(" data-json=\"{}\"", escape(cell.pointer));
  if (!cell.tip.empty()) attributes += fmt::format(" data-tip=\"{}\"", escape(cell.tip));
  if (cell.bar > 0)
    attributes += fmt::format(" style=\"--bar:{:.1f}%\"", 100 * std::min(cell.bar, 1.0));
  return fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, escape(cell.text));
}

/// The parts of a page, filled by visiting each block.
struct PageParts {
  void operator()(const Prose& prose) {
    const std::string words = escape(prose.words);
    if (prose.kind == Prose::Kind::note) notes += "<p class=\"note\">" + words + "</p>\n";
    if (prose.kind == Prose::Kind::warning)
      notes += "<p class=\"note warning\">" + words + "</p>\n";
    if (prose.kind == Prose::Kind::paragraph) body += "<p>" + words + "</p>\n";
    if (prose.kind != Prose::Kind::heading) return;
    heading = prose.words;
    menu += fmt::format("<a href=\"#s{}\">{}</a>", ++sections, words);
    body += fmt::format("<h2 id=\"s{}\">{}</h2>\n", sections, words);
  }

  void operator()(const Figures& figures) {
    headlines += "<dl>";
    for (const auto& [label, cell] : figures.items)
      headlines += fmt::format("<div><dt>{}</dt>{}</div>", escape(label), element("dd", cell));
    headlines += "</dl>\n";
  }

  void operator()(const Table& table) {
    if (!table.caption.empty() && table.caption != heading)
      body += "<p>" + escape(table.caption) + "</p>\n";
    body += "<div class=\"table\"><table>\n<thead><tr>";
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      body += fmt::format("<th{}><button>{}</button></th>",
                          table.is_numeric(column) ? " class=\"numeric\"" : "",
                          escape(table.columns[column].heading));
    }
    body += "</tr></thead>\n<tbody>\n";
    for (const std::vector<Cell>& row : table.rows) {
      body += "<tr>";
      for (const Cell& cell : row) body += element("td", cell);
      body += "</tr>\n";
    }
    body += "</tbody></table></div>\n";
  }

  void operator()(const Chart& chart) {
    body += fmt::format(
        "<figure>\n{}<figcaption><span>{}</span><button data-save=\"{}\">Save as SVG</button>"
        "</figcaption></figure>\n",
        chart.svg, escape(chart.caption), escape(chart.title));
  }

  std::string menu;
  std::string headlines;
  std::string notes;
  std::string body;
  std::string heading;  ///< the latest, which a caption need not repeat
  int sections = 0;
};

}  // namespace

std::string escape(std::string_view words) {
  std::string escaped;
  for (const char c : words) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      escaped += "&#" + std::to_string(c) + ";";
    } else if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') {
      escaped += "\uFFFD";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string to_html(const Report& report) {
  PageParts parts;
  for (const auto& [content, shown] : report.blocks) {
    if (shown != Shown::in_text) std::visit(parts, content);
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<header><h1>{0}</h1><p>{2}</p><nav>{3}</nav></header>
<main>
{4}</main>
<footer>hdcsim {5}</footer>
<div id="tip" hidden></div>
<script>
{6}</script>
</body>
</html>
)",
                     escape(report.title), kPageStyle, escape(report.subtitle), parts.menu,
                     parts.headlines + parts.notes + parts.body, escape(report.version),
                     kPageScript);
}

}  // namespace hdcsim::report
