#include "operations/redact/saves.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/model.hpp"
#include "operations/redact/leftovers.hpp"
#include "project/project_data.hpp"

namespace save::redaction {
namespace {

void add_doubt(std::vector<Finding>& findings, std::string code, const std::vector<Address>& places,
               std::string_view what) {
  if (!places.empty()) {
    findings.push_back(
        {std::move(code), Severity::Warning, places[0].section.value_or(""), places[0].path,
         std::string(what) + (places.size() > 1
                                  ? "; the same holds for " + counted(places.size() - 1, "other")
                                  : "")});
  }
}

}  // namespace

std::string SaveRedaction::hide(std::string_view text) {
  values.learn(text);
  return values.replace(text);
}

Result<void> SaveRedaction::mark(TreeRedaction& tree, Value start, const std::string* owner,
                                 bool is_root) {
  for (GivenPath& each : given) {
    SAVE_TRY(has_found, tree.mark(start, each.path));
    each.has_found = each.has_found || has_found;
  }
  std::vector<const Package*> packages{is_root ? &project.data().root : nullptr};
  if (owner != nullptr) {
    packages.push_back(project.data().package_of(*owner));
    for (const KeyedPackage& keyed : project.data().packages_of(*owner)) {
      packages.push_back(keyed.package);
    }
  }
  std::erase(packages, nullptr);
  for (const Package* package : packages) {
    for (const Path& path : package->private_paths) {
      SAVE_CHECK(tree.mark(start, path));
    }
  }
  return {};
}

// Payloads that lie in the root are redacted with it, so that their ids are too.
Result<void> SaveRedaction::for_each_tree(const Model& model, const std::string* file,
                                          std::vector<Finding>& findings,
                                          const TreeVisitor& visit) {
  if (!model.root_is_synthetic) {
    TreeRedaction tree(values, model.root, file == nullptr ? std::nullopt : std::optional(*file));
    SAVE_CHECK(mark(tree, model.root->root(), file, true));
    for (std::size_t i = 0; i < model.places.size(); ++i) {
      const Value payload = model.places[i].payload;
      SAVE_CHECK(mark(tree, payload, &model.sections[i].owner, false));
      if (tree.is_unreadable(payload) && !model.payload(i)) {
        SAVE_CHECK(tree.mark(payload, {}));
        findings.push_back({std::string(kDamagedPayload),
                            Severity::Warning,
                            model.sections[i].id,
                            {},
                            "its payload cannot be read, so all of it was replaced"});
      }
    }
    SAVE_CHECK(visit(tree, std::nullopt));
  }
  for (std::size_t i = 0; model.places.empty() && i < model.sections.size(); ++i) {
    const Result<ViewPtr> payload = model.payload(i);
    if (!payload) {
      return within("section " + model.sections[i].id, payload.error());
    }
    TreeRedaction tree(values, *payload, model.sections[i].id);
    SAVE_CHECK(mark(tree, (*payload)->root(), &model.sections[i].owner, false));
    SAVE_CHECK(visit(tree, i));
  }
  return {};
}

Result<void> SaveRedaction::learn(const Document& document) {
  constexpr std::size_t kMostKept = 4;
  if (std::ranges::none_of(
          latest_, [&](const Document& each) { return &each.model() == &document.model(); })) {
    SAVE_CHECK(learn(document, nullptr));
    latest_.push_back(document);
    if (latest_.size() > kMostKept) {
      latest_.pop_front();
    }
  }
  return {};
}

Result<void> SaveRedaction::learn(const Document& document, const std::string* file) {
  const Model& model = document.model();
  if (!model.sections_are_files) {
    std::vector<Finding> ignored;
    SAVE_CHECK(for_each_tree(model, file, ignored,
                             [](TreeRedaction& tree, auto /*section*/) { return tree.learn(); }));
    learn_leftovers(values, document);
    return {};
  }
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    const std::string& id = model.sections[i].id;
    values.learn(id);
    values.reserve(id);
    const Result<Document> inner = model.file(i);
    if (const Result<void> learned = inner ? learn(*inner, &id) : inner.error();
        !learned && learned.error().code == ErrorCode::Limit) {
      return within("section " + id, learned.error());
    }
  }
  return {};
}

Result<Bytes> SaveRedaction::replace_in_one(const Document& document, const std::string* file,
                                            Purpose purpose, std::vector<Finding>& findings) {
  const Model& model = document.model();
  std::optional<Bytes> text;
  std::vector<SectionChange> changes;
  const auto replace_tree = [&](TreeRedaction& tree,
                                std::optional<std::size_t> section) -> Result<void> {
    SAVE_TRY(edited, tree.replace(doubts_));
    if (edited && section) {
      changes.push_back(model.change_to(*section, edited));
    } else if (edited) {
      text = edited->stored();
    }
    return {};
  };
  SAVE_CHECK(for_each_tree(model, file, findings, replace_tree));
  if (!changes.empty()) {
    SAVE_TRY(rewritten, model.rewrite(changes));
    text = rewritten;
  }
  SAVE_TRY(next, text ? model.reread(*text) : document);
  if (purpose == Purpose::Diff) {
    SAVE_TRY(shown, next.model().root->text() == next.model().bytes
                        ? without_leftovers_in_text(values, next, findings)
                        : next);
    return shown.bytes();
  }
  if (next.sections().size() != model.sections.size()) {
    return fail(ErrorCode::Refused, "a private value is needed to recognise the format {}",
                model.format);
  }
  if (const std::optional<std::string> fault = next.model().new_fault(model)) {
    return fail(ErrorCode::Refused, "the game could not load the copy: {}", *fault);
  }
  return without_leftovers(values, next, findings);
}

Result<Bytes> SaveRedaction::replace_in_files(const Model& model, Purpose purpose,
                                              Redacted& result) {
  std::map<std::size_t, Bytes> contents;
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    const std::string& id = model.sections[i].id;
    const Result<Document> inner = model.file(i);
    if (!inner) {
      result.unread.push_back(values.replace_uncounted(id));
      if (purpose == Purpose::Diff) {
        contents.emplace(i, std::string(model.stored_payload(i)));
      }
      continue;
    }
    const std::size_t earlier = result.findings.size();
    const Result<Bytes> stored = replace_in_one(*inner, &id, purpose, result.findings);
    if (!stored) {
      return within("section " + id, stored.error());
    }
    for (std::size_t at = earlier; at < result.findings.size(); ++at) {
      result.findings[at].section = id;
    }
    contents.emplace(i, *stored);
  }
  return model.copy_files(contents, [this](const std::string& path) { return hide(path); });
}

Result<Redacted> SaveRedaction::replace(const Document& document, Purpose purpose) {
  Redacted result;
  doubts_ = {};
  SAVE_TRY(stored, document.model().sections_are_files
                       ? replace_in_files(document.model(), purpose, result)
                       : replace_in_one(document, nullptr, purpose, result.findings));
  if (values.has_run_out()) {
    return fail(ErrorCode::Limit,
                "it has more private values of one short form than there are stand-ins");
  }
  result.stored = stored;
  if (purpose == Purpose::Copy) {
    add_doubt(
        result.findings, "member-renamed", doubts_.renamed,
        "this name held a private word; if it is a field of the game's, the game will miss it");
  }
  add_doubt(result.findings, "binary-data", doubts_.binary,
            "this is encoded data, in which only plain text and Steam ids could be looked for");
  for (Finding& finding : result.findings) {
    finding.section = values.replace_uncounted(finding.section);
  }
  return result;
}

}  // namespace save::redaction
