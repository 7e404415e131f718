#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace albedo::report {

/// For the content and the quoted attributes of HTML and SVG alike.
std::string escape(std::string_view text);

/// What a plot gives. Nothing else enters a document unescaped.
struct Svg {
    std::string markup;
};

struct Thumbnail {
    std::string png;
    std::string caption;
};

using Row = std::vector<std::string>;

/// One HTML page that needs no other file, runs no script, and prints.
class Document {
public:
    explicit Document(std::string_view title);

    void verdict(bool passed, std::string_view text);
    void heading(std::string_view text);
    void paragraph(std::string_view text);

    /// Names and values. Those without a value are left out.
    void facts(const std::vector<Row>& rows);

    /// Cells that read "failed" stand out.
    void table(const Row& headings, const std::vector<Row>& rows);
    void figure(const Svg& plot, std::string_view caption);
    void gallery(const std::vector<Thumbnail>& pictures);

    std::string html() const;

private:
    std::string title_;
    std::string body_;
};

}  // namespace albedo::report
