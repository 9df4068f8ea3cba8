#include "save/outline.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "base/escape.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "operations/outliner.hpp"
#include "tree/edit/finder.hpp"

namespace save {

Result<void> outline(const Document& document, const Project& project,
                     const std::function<bool(const OutlineNode&)>& visit) {
  const Model& model = document.model();
  const auto visit_node = [&](const OutlineNode& node, Value /*value*/) { return visit(node); };
  std::unordered_map<NodeId, std::string> payloads;
  for (const SectionPlace& place : model.places) {
    payloads[place.payload.id()];
  }
  Outliner of_root(*model.root, outline_rules(project.data(), model, {}), visit_node);
  if (const Result<void> done = of_root.run({}, &payloads); !done) {
    return model.locate({}, done.error());
  }
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    OutlineNode top{&model.sections[i], model.places.empty()
                                            ? std::string_view()
                                            : payloads[model.places[i].payload.id()]};
    const Result<ViewPtr> payload = model.payload(i);
    if (!payload && payload.error().code != ErrorCode::Limit) {
      // A picture's digest shows that it changed, and its bytes would show no more.
      const Bytes bytes = model.payload_text(i);
      const std::string text =
          model.sections_are_files && !is_text(bytes.view())
              ? fmt::format("\"{} bytes, digest {}\"", bytes.size(), digest(bytes.view()))
              : quote(bytes.view());
      top.json = text;
      top.bytes = model.payload_size(i);
      visit(top);
      continue;
    }
    if (const Result<void> done =
            payload
                ? Outliner(**payload, outline_rules(project.data(), model, i), visit_node).run(top)
                : payload.error();
        !done) {
      return model.locate(i, done.error());
    }
  }
  return {};
}

Result<void> outline_at(const Document& document, const Project& project, const Address& start,
                        const std::function<bool(const OutlineNode&)>& visit) {
  const Model& model = document.model();
  if (const auto found = document.get(start); !found) {
    // The root of a save of many files is empty, so say which files have the path.
    std::vector<std::string> files;
    for (const auto& file : model.sections) {
      if (model.sections_are_files && !start.section && document.get({start.path, file.id})) {
        files.push_back(file.id);
      }
    }
    Error error = found.error();
    error.message += files.empty() ? "" : "; the path is in " + listed(files);
    return error;
  }
  const Result<std::size_t> index = start.section ? model.section_index(*start.section) : Error{};
  const std::optional<std::size_t> section = index ? std::optional(*index) : std::nullopt;
  SAVE_TRY(view, section ? model.payload(*section) : model.root);
  SAVE_TRY(path, parse_path(start.path));
  Outliner outliner(*view, outline_rules(project.data(), model, section),
                    [&](const OutlineNode& node, Value /*value*/) { return visit(node); });
  SAVE_TRY(matches, find(outliner.nested(), {view->root()}, path));
  std::vector<Value> values;
  values.reserve(matches.found.size());
  for (const Match& match : matches.found) {
    values.push_back(match.value);
  }
  outliner.start_at(values);
  const Result<void> done = outliner.run({section ? &model.sections[*section] : nullptr});
  return done ? done : model.locate(section, done.error());
}

}  // namespace save
