#include "formats/games/cocoflow/cocoflow.hpp"

#include <algorithm>

#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/games/cocoflow/check.hpp"
#include "formats/games/cocoflow/records.hpp"
#include "formats/syntax/json/syntax.hpp"
#include "tree/edit/reshape.hpp"
#include "tree/json/json_view.hpp"
#include "tree/json/json_writer.hpp"
#include "tree/value/path.hpp"

namespace save {
namespace {

using namespace cocoflow;

constexpr std::int32_t kCurrentSchema = 2;

bool is_unversioned(Value root) {
  return field(root, "playerData") && field(root, "inventoryData") && !field(root, "schemaVersion");
}

// The path to a field, with its name as the save spells it if the save has it.
Path path_to(Path above, Value member, std::string_view name) {
  above.push_back(PathSegment::member(member ? member.name() : name));
  return above;
}

// The game's upgrade replaces each missing or null part with an empty one, and changes no record.
std::vector<BuiltinStep::Fill> upgrade_fills(Value root) {
  std::vector<BuiltinStep::Fill> fills;
  for (const std::string_view name : {"metadata", "contextSection", "containerSection"}) {
    const Value part = field(root, name);
    const Value records = field(part, "records");
    if (is_absent(part)) {
      fills.push_back(
          {path_to({}, part, name), name == "metadata" ? "{}" : R"({"records": []})", true});
    } else if (name != "metadata" && is_absent(records)) {
      fills.push_back(
          {path_to({PathSegment::member(part.name())}, records, "records"), "[]", true});
    }
  }
  return fills;
}

class CocoflowModel final : public Model {
 public:
  Result<void> index() {
    const Value top = root->root();
    version_on_root = true;
    if (!top.is(Kind::Object)) {
      return fail(ErrorCode::Damaged, "a CoCoFlow save is an object");
    }
    if (is_unversioned(top)) {
      findings.push_back({"unversioned-save",
                          Severity::Error,
                          {},
                          {},
                          "it is from before schema 1; later builds ignore all its fields, and "
                          "load it as an empty save"});
      return {};
    }
    SAVE_CHECK(read_version(field(top, "schemaVersion")));
    if (const Value list = context_records(top); list.is(Kind::Array)) {
      for (const Value record : list) {
        add(list, record,
            {context_id(record),
             text_of(field(record, "contextType")),
             {},
             std::string(enum_name("lifecycleState", field(record, "lifecycleState")))});
      }
    }
    typed_ = has_typed_containers(top);
    if (const Value list = container_records(top); list.is(Kind::Array)) {
      for (const Value record : list) {
        const Value type = typed_ ? record.member("typeId") : field(record, "containerType");
        const std::string name(typed_            ? ""
                               : is_absent(type) ? "ItemStorage"
                                                 : enum_name("containerType", type));
        add(list, record,
            {container_id(record, typed_), name.empty() ? text_of(type) : name, {}, name});
      }
    }
    return {};
  }

  BuiltinRules builtin_rules() const override {
    const Path slots{PathSegment::member("stateGraphContextPayload"), PathSegment::member("slots")};
    BuiltinRules rules{
        .payload_keys = {{{PathSegment::member("entries")}, {"entryId"}}, {slots, {"id"}}}};
    if (version) {
      const Value top = root->root();
      rules.version_path = path_to({}, field(top, "schemaVersion"), "schemaVersion");
      // The game treats any lower number, even 0 or less, as the old schema.
      rules.step = {std::min(*version, Version(1)), kCurrentSchema, upgrade_fills(top)};
    }
    return rules;
  }

  Bytes payload_text(std::size_t index) const override {
    return root->tree().text.share(stored_payload(index));
  }

  Result<ViewPtr> payload(std::size_t index) const override {
    return read_json_view(payload_text(index), root->tree().conventions);
  }

  Result<Bytes> rewrite(std::span<const SectionChange> changes) const override {
    std::vector<Edit> edits;
    for (const SectionChange& change : changes) {
      edits.push_back({Edit::Type::Replace,
                       places[change.index].record,
                       {},
                       std::string(change.stored.view())});
    }
    if (root->tree().rules->is_stored_text) {
      return root->edited(std::move(edits));
    }
    // Replacing a whole record would lose its comments and quoting style, so only the differences
    // are applied.
    SAVE_TRY(goal, read_json(apply_splices(root->tree().text.view(), json_splices(edits))));
    SAVE_TRY(next, reshape(root, goal.root()));
    return next->stored();
  }

  Result<SectionForm> form_of(const std::string& id) const override {
    std::string_view rest = id;
    const std::string_view kind = take_until(rest, '/');
    const bool is_context = kind == "context";
    const Value top = root->root();
    const Value list = is_context ? context_records(top) : container_records(top);
    const std::string type(!is_context && typed_ ? take_until(rest, '/') : "");
    if ((!is_context && kind != "container") || rest.empty() || !list) {
      return fail(ErrorCode::Refused,
                  "it has no place for {}; its ids are like context/ID and container/{}ID", id,
                  typed_ ? "TYPE/" : "");
    }
    SectionForm form{
        {PathSegment::member(field(top, is_context ? "contextSection" : "containerSection").name()),
         PathSegment::member(list.name())},
        {{is_context ? "stableEntityId"
          : typed_   ? "id"
                     : "containerId",
          std::string(rest)}}};
    if (!type.empty()) {
      form.id_members.emplace(form.id_members.begin(), "typeId", type);
    }
    return form;
  }

  std::vector<Finding> check() const override { return check_document(root->root()); }

  std::string label(std::size_t section, std::string_view above, Value member) const override {
    if (typed_ && sections[section].id.starts_with("container/")) {
      return {};  // The game's own structs, whose enums are not known.
    }
    if (above == "slots" && member.name() == "bytes") {
      const std::string value = from_hex(member.text()).value_or("");
      return value.size() == 4 ? fmt::format("{} as i32", ByteReader(value).i32()) : "";
    }
    const std::string name = lowercase(member.name());
    const std::string_view home = name == "status"      ? "questprogress"
                                  : name == "entrytype" ? "entries"
                                                        : "";
    return std::string(lowercase(above) == home && member.is(Kind::Number) ? enum_name(name, member)
                                                                           : "");
  }

 private:
  Result<void> read_version(Value stamp) {
    if (!stamp) {
      version = Version(kCurrentSchema);
      findings.push_back({"no-version",
                          Severity::Warning,
                          {},
                          {},
                          "it has no schemaVersion, so the game treats it as the current version"});
      return {};
    }
    if (const auto number = parse_integer<std::int32_t>(text_of(stamp))) {
      version = Version(*number);
      return {};
    }
    const Position position = position_in(root->tree().text.view(), stamp.node().begin);
    return Error{ErrorCode::Damaged,
                 to_string(position) + ": \"schemaVersion\" must be an integer",
                 {},
                 position};
  }

  // A record with no id stays part of the root, where the diff still sees it.
  void add(Value list, Value record, Section section) {
    if (!section.id.empty()) {
      sections.push_back(std::move(section));
      places.push_back({list, record, record});
    }
  }

  bool typed_ = false;
};

Confidence bid_on_cocoflow(const SaveInput& input) {
  const Value root = input.root();
  return field(root, "contextSection") || field(root, "containerSection") || is_unversioned(root)
             ? Confidence::Likely
             : Confidence::No;
}

// The game's writer always starts with the same members, so the first bytes are enough.
FileTraits cocoflow_traits(std::string_view /*file_name*/, std::string_view head) {
  const auto has = [&](std::string_view name) {
    return head.find(quote(name)) != std::string_view::npos;
  };
  return {.read_from_backup = has("contextSection") || has("containerSection") ||
                              has("playerData") || (has("schemaVersion") && has("metadata"))};
}

Result<ModelPtr> read_cocoflow(const SaveInput& input) {
  SAVE_TRY(root, input.view());
  auto model = std::make_unique<CocoflowModel>();
  model->root = root;
  SAVE_CHECK(model->index());
  return std::unique_ptr<Model>(std::move(model));
}

}  // namespace

constinit const SaveLayout kCocoflowLayout{.format = {.id = "cocoflow",
                                                      .traits = cocoflow_traits,
                                                      .is_primary = true,
                                                      .is_surely_a_save = true,
                                                      .has_sections = true,
                                                      .read = read_cocoflow},
                                           .syntax = &kJsonSyntax,
                                           .bid = bid_on_cocoflow};

}  // namespace save
