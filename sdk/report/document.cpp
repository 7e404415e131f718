#include "report/document.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/core.h>

namespace albedo::report {
namespace {

constexpr std::string_view style = R"(
body { font: 10pt/1.4 system-ui, sans-serif; color: #1a1a1a; background: white; max-width: 180mm; margin: 2em auto; padding: 0 1em }
h1 { font-size: 17pt; margin: 0 0 .4em }
h2 { font-size: 12pt; margin: 1.2em 0 .4em; break-after: avoid }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .15em .8em .15em 0; border-bottom: 1px solid #ddd; overflow-wrap: anywhere }
.facts th { font-weight: normal; color: #555; width: 38% }
.verdict { font-size: 12pt; font-weight: bold; padding: .4em .7em; border: 2px solid; color: #00614a }
.failed { color: #b3261e; font-weight: bold }
figure { display: inline-block; vertical-align: top; width: 48%; margin: 1em 2% 0 0; break-inside: avoid }
.gallery figure { width: 11.5%; margin: .3em 1% 0 0 }
.gallery img { width: 100%; aspect-ratio: 1; object-fit: contain; background: #eee }
figcaption { font-size: 8.5pt; color: #555 }
svg { width: 100%; font-size: 11px }
tr { break-inside: avoid }
@page { margin: 15mm }
@media print { body { margin: 0; padding: 0; max-width: none } }
)";

std::string base64(const std::string& bytes) {
    namespace iterators = boost::archive::iterators;
    using Digits =
        iterators::base64_from_binary<iterators::transform_width<std::string::const_iterator, 6, 8>>;
    return std::string(Digits(bytes.begin()), Digits(bytes.end())).append((3 - bytes.size() % 3) % 3, '=');
}

}  // namespace

std::string escape(std::string_view text) {
    std::string result;
    for (const char letter : text)
        if (!std::string_view("&<>\"'").contains(letter))
            result += letter;
        else
            result += fmt::format("&#{};", static_cast<int>(letter));
    return result;
}

Document::Document(std::string_view title) : title_(escape(title)) {}

void Document::verdict(bool passed, std::string_view text) {
    body_ += fmt::format("<p class=\"verdict{}\">{}</p>\n", passed ? "" : " failed", escape(text));
}

void Document::heading(std::string_view text) {
    body_ += fmt::format("<h2>{}</h2>\n", escape(text));
}

void Document::paragraph(std::string_view text) {
    body_ += fmt::format("<p>{}</p>\n", escape(text));
}

void Document::facts(const std::vector<Row>& rows) {
    body_ += "<table class=\"facts\">\n";
    for (const Row& row : rows)
        if (!row.at(1).empty())
            body_ += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", escape(row[0]), escape(row[1]));
    body_ += "</table>\n";
}

void Document::table(const Row& headings, const std::vector<Row>& rows) {
    body_ += "<table><thead><tr>";
    for (const std::string& cell : headings) body_ += fmt::format("<th>{}</th>", escape(cell));
    body_ += "</tr></thead>\n";
    for (const Row& row : rows) {
        body_ += "<tr>";
        for (const std::string& cell : row)
            body_ += fmt::format("<td{}>{}</td>", cell == "failed" ? " class=\"failed\"" : "", escape(cell));
        body_ += "</tr>\n";
    }
    body_ += "</table>\n";
}

void Document::figure(const Svg& plot, std::string_view caption) {
    body_ += fmt::format("<figure>{}<figcaption>{}</figcaption></figure>", plot.markup, escape(caption));
}

void Document::gallery(const std::vector<Thumbnail>& pictures) {
    body_ += "<div class=\"gallery\">\n";
    for (const auto& [png, caption] : pictures)
        body_ += fmt::format(
            R"(<figure><img alt="{0}" src="data:image/png;base64,{1}"><figcaption>{0}</figcaption></figure>)",
            escape(caption), base64(png));
    body_ += "</div>\n";
}

std::string Document::html() const {
    return fmt::format(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
        "<meta name=\"viewport\" content=\"width=device-width\"><title>{0}</title><style>{1}</style></head>\n"
        "<body><h1>{0}</h1>\n{2}</body></html>\n",
        title_, style, body_);
}

}  // namespace albedo::report
