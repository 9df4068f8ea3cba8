// Building a path costs far more than looking at a value. So the search first collects the matching
// values, and then builds paths only along the branches that lead to them.
#include "save/find.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"
#include "operations/outliner.hpp"

namespace save {
namespace {

class TextSearch {
 public:
  TextSearch(const Model& model, const ProjectData& project, const std::string& text,
             bool ignore_case)
      : model_(model),
        project_(project),
        text_(ignore_case ? lowercase(text) : text),
        ignore_case_(ignore_case) {}

  Result<void> search_root() {
    for (const SectionPlace& place : model_.places) {
      payloads_.insert(place.payload.id());
    }
    const Result<void> done = search(*model_.root, std::nullopt);
    payloads_.clear();
    return done ? done : model_.locate({}, done.error());
  }

  Result<void> search_section(std::size_t index) {
    const std::string& id = model_.sections[index].id;
    // If the sections are stored inside the root, the search of the root has already covered the
    // id.
    if (model_.places.empty() && holds(id)) {
      report.found.push_back({.address = {"", id}, .in_name = true});
    }
    const Result<ViewPtr> payload = model_.payload(index);
    if (!payload && payload.error().code != ErrorCode::Limit) {
      if (holds(model_.payload_text(index).view())) {
        report.found.push_back({.address = {"", id}, .in_value = true});
      }
      unread_.push_back(id);
      return {};
    }
    const Result<void> done = payload ? search(**payload, index) : payload.error();
    return done ? done : model_.locate(index, done.error());
  }

  FindReport finish() {
    if (!unread_.empty()) {
      report.findings.push_back(
          {.code = "searched-as-bytes",
           .message = "these cannot be parsed, so only their raw bytes were searched: " +
                      listed(unread_, 5)});
    }
    return std::move(report);
  }

  FindReport report;

 private:
  bool holds(std::string_view text) const {
    return (ignore_case_ ? lowercase(text).find(text_) : text.find(text_)) != std::string::npos;
  }
  bool name_holds(Value value) const {
    return value.is_member() && value.role() != Role::Text && holds(value.name());
  }

  Result<void> collect(NestedJson& nested, Value value, std::vector<Value>& found) const {
    if (value.role() == Role::Order ||
        (&value.tree() == &model_.root->tree() && payloads_.contains(value.id()))) {
      return {};
    }
    SAVE_TRY(inside, nested.open(value));
    if (name_holds(value) || (!inside.is_container() && holds(value.text()))) {
      found.push_back(value);
    }
    for (const Value child : inside) {
      SAVE_CHECK(collect(nested, child, found));
    }
    return {};
  }

  Result<void> search(const View& view, std::optional<std::size_t> section) {
    const std::optional<std::string> id =
        section ? std::optional(model_.sections[*section].id) : std::nullopt;
    Outliner outliner(
        view, outline_rules(project_, model_, section), [&](const OutlineNode& node, Value value) {
          const bool is_single = node.shape == OutlineNode::Shape::Single;
          report.found.push_back({{node.path, id},
                                  is_single ? std::optional(std::string(node.json)) : std::nullopt,
                                  name_holds(value),
                                  is_single && holds(value.text())});
          return false;
        });
    std::vector<Value> found;
    SAVE_CHECK(collect(outliner.nested(), view.root(), found));
    outliner.start_at(found);
    return outliner.run({});
  }

  const Model& model_;
  const ProjectData& project_;
  std::string text_;
  bool ignore_case_;
  std::set<NodeId> payloads_;
  std::vector<std::string> unread_;
};

}  // namespace

Result<FindReport> find_value(const Document& document, const std::string& text,
                              const Project& project, const FindOptions& options) {
  if (text.empty()) {
    return fail(ErrorCode::Usage, "the text to look for is empty");
  }
  const Model& model = document.model();
  TextSearch search(model, project.data(), text, options.ignore_case);
  if (options.section && (*options.section != "root" || model.section_index("root"))) {
    SAVE_TRY(index, model.find_section(*options.section));
    SAVE_CHECK(search.search_section(index));
    return search.finish();
  }
  SAVE_CHECK(search.search_root());
  for (std::size_t i = 0; !options.section && i < model.sections.size(); ++i) {
    SAVE_CHECK(search.search_section(i));
  }
  return search.finish();
}

}  // namespace save
