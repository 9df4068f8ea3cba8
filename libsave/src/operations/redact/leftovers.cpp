// The parsers do not report where comments are. So each private value that remains in a save's text
// is replaced tentatively, and the change is kept if the save still parses to the same data.
#include "operations/redact/leftovers.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/model.hpp"
#include "formats/wrappers/envelope.hpp"
#include "operations/redact/forms.hpp"
#include "operations/redact/trees.hpp"

namespace save::redaction {
namespace {

using Hits = std::vector<PrivateValues::Hit>;

bool holds_same_data(const Model& a, const Model& b) {
  if (a.sections.size() != b.sections.size() ||
      compact(a.root->root()) != compact(b.root->root())) {
    return false;
  }
  for (std::size_t i = 0; a.places.empty() && i < a.sections.size(); ++i) {
    if (a.stored_payload(i) != b.stored_payload(i)) {
      return false;
    }
  }
  return true;
}

std::optional<Document> try_replacing(PrivateValues& values, const Document& document,
                                      const Hits& hits) {
  const Model& model = document.model();
  const Result<Document> next = model.reread(values.replace(model.bytes.view(), hits, false));
  if (!next || !holds_same_data(model, next->model())) {
    return std::nullopt;
  }
  values.replace(model.bytes.view(), hits);
  return *next;
}

// Returns the leading bytes that a wrapper writes for any content, such as the file name in a gzip
// header.
std::string header_of(const Layer& layer) {
  const Result<std::string> a = layer.wrap("a");
  const Result<std::string> b = layer.wrap("[1, 2]");
  return a && b ? std::string(a->begin(), std::ranges::mismatch(*a, *b).in1) : std::string();
}

}  // namespace

void learn_leftovers(PrivateValues& values, const Document& document) {
  const Model& model = document.model();
  if (const std::string_view text = model.bytes.view();
      model.root->stored().view().data() == text.data()) {
    for (const Found& found : find_by_form(text)) {
      // In the raw text, an escape may cut a name short. Such a name has already been learned in
      // full from the parsed trees.
      const std::string_view rest =
          text.substr(static_cast<std::size_t>(found.text.end() - text.begin()));
      const bool is_cut =
          holds_any_of(found.text, "&%") || !is_utf8(found.text) ||
          (found.kind == PrivateKind::UserFolder &&
           (rest.starts_with("\\u") || rest.starts_with("\\x") || !is_text(text.substr(0, 64))));
      if (is_ipv4(found.text)) {
        values.learn(found.text);
      } else if (!is_cut) {
        values.add(found.kind, found.text);
      }
    }
  }
  if (const Result<Envelope> envelope =
          model.wrappers.empty() ? Envelope() : Envelope::open(model.wrapped, model.options)) {
    for (const Layer& layer : envelope->layers) {
      values.learn(header_of(layer));
    }
  }
}

Result<Document> without_leftovers_in_text(PrivateValues& values, Document document,
                                           std::vector<Finding>& findings) {
  // A value this long does not appear by chance in a format's own syntax.
  constexpr std::size_t kNoChance = 8;
  const Bytes text = document.model().bytes;
  const Hits all = hits_in_bytes(values, text.view());
  if (all.empty()) {
    return document;
  }
  if (const std::optional<Document> next = try_replacing(values, document, all)) {
    return *next;
  }
  std::map<std::string_view, Hits> by_value;
  for (const PrivateValues::Hit& hit : all) {
    by_value[hit.needle->entry->value].push_back(hit);
  }
  for (const auto& [value, hits] : by_value) {
    if (const std::optional<Document> next = try_replacing(values, document, hits)) {
      document = *next;
    } else if (value.size() >= kNoChance && !is_number(value)) {
      return fail(
          ErrorCode::Refused,
          "offset {}: a private value is outside the save's values, where it cannot be replaced",
          hits[0].begin);
    } else if (is_steam_id(value)) {
      return fail(ErrorCode::Refused,
                  "offset {}: a Steam id is in a place where it cannot be replaced", hits[0].begin);
    } else {
      findings.push_back(
          {.code = "private-text-kept",
           .severity = Severity::Warning,
           .message =
               fmt::format("offset {}: the characters of a short private value are left, as they "
                           "seem to be part of the save's syntax or of other data",
                           hits[0].begin)});
    }
  }
  return document;
}

Result<Bytes> without_leftovers(PrivateValues& values, const Document& document,
                                std::vector<Finding>& findings) {
  if (!document.model().wrapper_data.empty()) {
    return fail(
        ErrorCode::Refused,
        "its wrappers hold data of the game's own, which cannot be read and may be private");
  }
  if (const std::string unread = document.model().unread_data(); !unread.empty()) {
    return fail(ErrorCode::Refused, "it holds {}, which cannot be read and may be private", unread);
  }
  SAVE_TRY(clean, without_leftovers_in_text(values, document, findings));
  if (clean.wrappers().empty()) {
    return clean.bytes();
  }
  SAVE_TRY(envelope, Envelope::open(clean.bytes(), clean.model().options));
  bool has_changed = false;
  for (Layer& layer : envelope.layers) {
    const std::string header = header_of(layer);
    if (const Hits hits = hits_in_bytes(values, header); !hits.empty()) {
      has_changed = true;
      layer.wrap = [wrap = layer.wrap, next = values.replace(header, hits)](
                       std::string_view content) -> Result<std::string> {
        SAVE_TRY(packed, wrap(content));
        return packed.replace(0, next.size(), next);
      };
    }
  }
  return has_changed ? envelope.wrap(envelope.content) : clean.bytes();
}

}  // namespace save::redaction
