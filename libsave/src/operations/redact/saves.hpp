// Learns and replaces the private values of whole saves: their roots, payloads and files.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "operations/redact/trees.hpp"
#include "save/redact.hpp"

namespace save::redaction {

struct GivenPath {
  std::string text;
  Path path;
  bool has_found = false;
};

/// A save whose private values are replaced.
struct Redacted {
  Bytes stored{};
  std::vector<std::string> unread{};  ///< The ids of the files that cannot be read, redacted.
  std::vector<Finding> findings{};
};

class SaveRedaction {
 public:
  /// A copy leaves out files that cannot be read. A diff keeps them, and does not redact bytes that
  /// it never shows.
  enum class Purpose : bool { Copy, Diff };

  Result<void> learn(const Document& document);
  Result<Redacted> replace(const Document& document, Purpose purpose);
  /// Learns the private values in `text`, and returns it with them replaced.
  std::string hide(std::string_view text);

  Project project;
  std::vector<GivenPath> given;
  PrivateValues values;

 private:
  using TreeVisitor = std::function<Result<void>(TreeRedaction&, std::optional<std::size_t>)>;

  // `file` is the document's id inside a zip or tree, or null for a save of one file.
  Result<void> learn(const Document& document, const std::string* file);
  Result<void> for_each_tree(const Model& model, const std::string* file,
                             std::vector<Finding>& findings, const TreeVisitor& visit);
  Result<void> mark(TreeRedaction& tree, Value start, const std::string* owner, bool is_root);
  Result<Bytes> replace_in_one(const Document& document, const std::string* file, Purpose purpose,
                               std::vector<Finding>& findings);
  Result<Bytes> replace_in_files(const Model& model, Purpose purpose, Redacted& result);

  Doubts doubts_;
  std::deque<Document> latest_;  // The last few that were learned, which need not be learned again.
};

}  // namespace save::redaction
