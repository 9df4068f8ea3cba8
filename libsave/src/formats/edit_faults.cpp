#include "formats/edit_faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/conventions/load_faults.hpp"
#include "tree/compare/words.hpp"

namespace save {
namespace {

constexpr std::string_view kStaleChecksum = "stale-checksum";

std::optional<std::string> added_fault(const std::function<Result<ViewPtr>()>& before,
                                       const View& after) {
  const std::vector<LoadFault> now = find_load_faults(after.tree());
  const Result<ViewPtr> old = now.empty() ? Error() : before();
  const std::vector<LoadFault> earlier =
      old ? find_load_faults((*old)->tree()) : std::vector<LoadFault>();
  std::map<std::string_view, std::size_t> known;
  for (const LoadFault& fault : earlier) {
    ++known[fault.subject];
  }
  for (const LoadFault& fault : now) {
    if (known[fault.subject]-- == 0) {
      return fault.message + (fault.at.is_member() ? fmt::format(", in {}", fault.at.name()) : "") +
             ". Make the changes that belong together in one step or edit";
    }
  }
  return std::nullopt;
}

struct Characters {
  std::size_t stray = 0;
  std::size_t multibyte = 0;
};

Characters count_non_ascii(std::string_view text) {
  Characters counts;
  while (!text.empty()) {
    const Character next = first_character(text);
    counts.stray += next.stray ? 1U : 0U;
    counts.multibyte += next.size > 1 ? 1U : 0U;
    text.remove_prefix(next.size);
  }
  return counts;
}

// Detects an edit that adds UTF-8 text to a save in an 8-bit code page. The code page is unknown,
// so only ASCII is certain to load correctly.
bool adds_utf8_to_code_page(const Model& before, const Model& after) {
  if (std::ranges::count(before.findings, "stray-bytes", &Finding::code) == 0) {
    return false;
  }
  const Characters old = count_non_ascii(before.bytes.view());
  return old.stray > old.multibyte && count_non_ascii(after.bytes.view()).multibyte > old.multibyte;
}

}  // namespace

std::optional<std::string> new_load_fault(const Model& before, const Model& after) {
  if (adds_utf8_to_code_page(before, after)) {
    return "it is in an 8-bit code page, and the new text would be in UTF-8; write it with "
           "escapes, such as \\u00eb";
  }
  if (after.sections_are_files || after.sections_are_records) {
    return std::nullopt;
  }
  if (after.sections.empty() || after.version_on_root) {
    return before.root->tree().rules->is_json && may_have_load_faults(after.bytes.view())
               ? added_fault([&] { return Result(before.root); }, *after.root)
               : std::nullopt;
  }
  std::map<std::string_view, std::size_t> old_index;
  for (std::size_t i = 0; i < before.sections.size(); ++i) {
    old_index.emplace(before.sections[i].id, i);
  }
  for (std::size_t i = 0; i < after.sections.size(); ++i) {
    const auto old = old_index.find(after.sections[i].id);
    const std::string_view stored = after.stored_payload(i);
    if (old == old_index.end() || before.stored_payload(old->second) == stored ||
        !may_have_load_faults(stored)) {
      continue;
    }
    const Result<ViewPtr> payload = after.payload(i);
    if (const auto fault = payload
                               ? added_fault([&] { return before.payload(old->second); }, **payload)
                               : std::nullopt) {
      return fmt::format("section {}: {}", after.sections[i].id, *fault);
    }
  }
  return std::nullopt;
}

std::optional<Bytes> with_counts_renewed(const Model& before, const Model& after) {
  const auto renewals = [](const Model& model) {
    std::vector<Edit> edits;
    for (const LoadFault& fault : find_load_faults(model.root->tree())) {
      if (fault.stale) {
        edits.push_back({Edit::Type::Replace, fault.stale, fault.at, std::to_string(fault.count)});
      }
    }
    return edits;
  };
  std::vector<Edit> edits = after.sections.empty() && before.root->tree().rules->is_json
                                ? renewals(after)
                                : std::vector<Edit>();
  if (edits.empty() || !renewals(before).empty()) {
    return std::nullopt;
  }
  const Result<Bytes> renewed = after.root->edited(std::move(edits));
  // An edit of only the count itself is refused, and not silently undone.
  return renewed && *renewed != before.bytes ? std::optional(*renewed) : std::nullopt;
}

std::optional<Finding> stale_checksum(const Model& before, const Model& after) {
  if (before.root_is_synthetic || !before.root->root().is(Kind::Object)) {
    return std::nullopt;
  }
  for (const Value member : before.root->root()) {
    const std::vector<std::string> words = member.is_container() || member.span().size() < 5
                                               ? std::vector<std::string>()
                                               : words_of(member.name());
    const bool is_checksum =
        !words.empty() && (is_one_of(words.back(), "checksum crc md sha hmac digest signature") ||
                           (words.back() == "hash" &&
                            (words.size() == 1 || is_one_of(words[0], "save data file content"))));
    const Value now = is_checksum ? after.root->root().member(member.name()) : Value();
    if (now && now.span() == member.span() && before.bytes != after.bytes) {
      return Finding{std::string(kStaleChecksum),
                     Severity::Warning,
                     {},
                     std::string(member.name()),
                     "this looks like a checksum of the data, and it was not updated, so the game "
                     "may refuse the save"};
    }
  }
  return std::nullopt;
}

void add_stale_checksum(const Document& edited, std::vector<Finding>& findings) {
  const auto stale = std::ranges::find(edited.findings(), kStaleChecksum, &Finding::code);
  if (stale != edited.findings().end() &&
      std::ranges::count(findings, kStaleChecksum, &Finding::code) == 0) {
    findings.push_back(*stale);
  }
}

}  // namespace save
