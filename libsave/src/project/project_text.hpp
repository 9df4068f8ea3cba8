// Writes the text of a project file, and changes one without touching its comments and layout.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "project/config.hpp"

namespace save {

/// JSON allows direction marks and some control characters unescaped, but a terminal or an editor
/// would act on them, so this escapes them too.
std::string visible_json(const std::string& json);
std::string quote_visibly(std::string_view text);

/// An object or list with a line for each entry. An entry may have several lines.
std::string json_block(const std::vector<std::string>& entries, std::string_view brackets = "{}");

/// Each edit takes the names that lead to a value. It adds the objects on the way that are missing.
/// New text is indented like its neighbours, and gets the file's line ends.
class ProjectText {
 public:
  using Names = std::vector<std::string>;

  /// `text` must be an object that Config::parse() reads.
  explicit ProjectText(std::string text)
      : text_(std::move(text)),
        line_end_(text_.find("\r\n") == std::string::npos ? "\n" : "\r\n") {}

  const std::string& text() const { return text_; }

  Result<void> set(const Names& names, const std::string& json);
  Result<void> append(const Names& list, const std::string& json);
  /// The number of items in a list, or 0 if there is none.
  Result<std::size_t> count(const Names& list) const;
  /// Takes one item out of a list.
  Result<void> remove(const Names& list, std::size_t index);
  /// For each of `keys`, calls `edit` with the key's index and a separate ProjectText for the
  /// object of that name in `parent`. A missing object is added unless it stays empty. Every other
  /// edit parses the whole text, so this is much faster for many objects.
  Result<void> edit_each(const Names& parent, const Names& keys,
                         const std::function<Result<void>(std::size_t, ProjectText&)>& edit);

 private:
  void insert_last(const Config& config, Value container, const std::string& entry);
  std::string indent_at(std::size_t offset) const;
  std::string indented(const std::string& lines, const std::string& indent) const;

  std::string text_;
  std::string_view line_end_;
};

}  // namespace save
