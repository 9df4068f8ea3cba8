#include "formats/games/zoa/zoa.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/json/decimal_commas.hpp"
#include "formats/syntax/json/syntax.hpp"
#include "tree/json/json_view.hpp"

namespace save {
namespace {

constexpr std::array kLegacyLists{"inventories", "embeddedInventories", "lootContainers",
                                  "weaponMods", "uiPanels"};

constexpr std::size_t kMostDamaged = 100;  // With more damaged sections, it is not a ZOA save.

Error malformed(Value at, std::string_view section, std::string_view problem) {
  const Position position = position_in(at.tree().text.view(), at.node().begin);
  return hinted({ErrorCode::Damaged,
                 fmt::format("{}{}{}: {}", to_string(position),
                             section.empty() ? "" : ", in section ", section, problem),
                 std::string(section), position},
                Remedy::ReadAsFormat, "json");
}

// A repeated member is refused, because it is not known which of the two the game would read.
Result<Value> sole_member(Value object, std::string_view name, std::string_view section) {
  Value first;
  for (const Value member : object) {
    if (member.name() == name && std::exchange(first, member)) {
      return malformed(member, section, fmt::format("\"{}\" appears twice", name));
    }
  }
  return first;
}

Result<Value> required(Value object, std::string_view name, Kind kind, std::string_view section) {
  SAVE_TRY(member, sole_member(object, name, section));
  if (!member) {
    return malformed(object, section, fmt::format("a ZOA save needs \"{}\" here", name));
  }
  if (!member.is(kind)) {
    return malformed(
        member, section,
        fmt::format("\"{}\" must be {}, but is {}", name, describe(kind), describe(member.kind())));
  }
  return member;
}

Result<Version> required_version(Value object, std::string_view name, std::string_view section) {
  SAVE_TRY(member, required(object, name, Kind::Number, section));
  if (const auto number = parse_integer<std::int32_t>(member.json())) {
    return Version(*number);
  }
  return malformed(member, section,
                   fmt::format("\"{}\" must be a 32-bit integer, but is {}", name,
                               shortened(member.json(), 40)));
}

class ZoaModel final : public Model {
 public:
  Result<void> index() {
    const Value top = root->root();
    if (!top.is(Kind::Object)) {
      return malformed(top, {}, "a ZOA save is an object");
    }
    SAVE_TRY(root_version, required_version(top, "version", {}));
    version = root_version;
    SAVE_TRY(list, sole_member(top, "packageSections", {}));
    if (!list || list.is(Kind::Null)) {
      return {};
    }
    SAVE_CHECK(required(top, "packageSections", Kind::Array, {}));
    for (const Value record : list) {
      // A damaged section stays part of the root, where it can still be compared and edited.
      if (const Result<void> added = add_section(list, record); !added) {
        Error error = added.error();
        error.hints.clear();
        findings.push_back(to_finding("damaged-section", Severity::Error, {}, error));
        if (findings.size() > kMostDamaged) {
          return added;
        }
      }
    }
    return {};
  }

  BuiltinRules builtin_rules() const override {
    const Path list{PathSegment::member("packageSections")};
    return {.version_path = Path{PathSegment::member("version")},
            .step = BuiltinStep{1, 2, {{list, "[]"}}},
            .root_keys = {{list, {"packageId"}}}};
  }

  Result<ViewPtr> payload(std::size_t index) const override {
    const Value literal = places[index].payload;
    Result<ViewPtr> view = read_quoted_json(literal);
    if (view) {
      return view;
    }
    Error error = with_decimal_commas(literal.text(), view.error());
    const std::size_t inside = error.position.value_or(Position{}).offset;
    error.position = position_in(root->tree().text.view(),
                                 literal.node().begin + 1 + BodyOffsets(literal.body())(inside));
    error.message = fmt::format("{}: the payload cannot be read at its own {}",
                                to_string(*error.position), error.message);
    return error;
  }

  Result<SectionForm> form_of(const std::string& id) const override {
    return SectionForm{
        {PathSegment::member("packageSections")}, {{"packageId", id}}, "schemaVersion", "payload"};
  }

  Bytes payload_text(std::size_t index) const override { return places[index].payload.text(); }

  // A payload may be most of the save, so strict JSON is spliced directly, without an extra copy.
  Result<Bytes> rewrite(std::span<const SectionChange> changes) const override {
    std::vector<Edit> edits;
    std::vector<BorrowedSplice> splices;
    const auto replace = [&](Value old, std::string_view json) {
      if (!root->tree().rules->is_stored_text) {
        edits.push_back({Edit::Type::Replace, old, {}, std::string(json)});
      } else {
        splices.push_back({old.node().begin, old.node().end, json});
      }
    };
    for (const SectionChange& change : changes) {
      replace(places[change.index].payload, change.stored.view());
      if (change.version) {
        replace(places[change.index].record.member("schemaVersion"), change.version->text());
      }
    }
    std::ranges::sort(splices, {}, &BorrowedSplice::begin);
    return edits.empty() ? Bytes(apply_splices(root->stored().view(), splices))
                         : root->edited(std::move(edits));
  }

 private:
  Result<void> add_section(Value list, Value record) {
    if (!record.is(Kind::Object)) {
      return malformed(record, {}, "each item of \"packageSections\" must be an object");
    }
    SAVE_TRY(package, required(record, "packageId", Kind::String, {}));
    const std::string id = package.text();
    if (id.empty()) {
      return malformed(package, {}, "\"packageId\" is empty");
    }
    SAVE_TRY(schema_version, required_version(record, "schemaVersion", id));
    SAVE_TRY(literal, required(record, "payload", Kind::String, id));
    sections.push_back({id, id, schema_version});
    places.push_back({list, record, literal});
    return {};
  }
};

Confidence bid_on_zoa(const SaveInput& input) {
  const auto has = [root = input.root()](std::string_view name) {
    return static_cast<bool>(root.member(name));
  };
  return has("packageSections") ||
                 (has("version") && has("createdUtc") && std::ranges::any_of(kLegacyLists, has))
             ? Confidence::Likely
             : Confidence::No;
}

Result<ModelPtr> read_zoa(const SaveInput& input) {
  SAVE_TRY(root, input.view());
  auto model = std::make_unique<ZoaModel>();
  model->root = root;
  SAVE_CHECK(model->index());
  return std::unique_ptr<Model>(std::move(model));
}

std::string zoa_section_around(std::span<const Value> open) {
  if (open.size() < 3 || open[0].member("packageSections") != open[1]) {
    return {};
  }
  const Value id = open[2].member("packageId");
  return id.is(Kind::String) ? id.text() : "";
}

}  // namespace

constinit const SaveLayout kZoaLayout{.format = {.id = "zoa",
                                                 .is_primary = true,
                                                 .is_surely_a_save = true,
                                                 .has_sections = true,
                                                 .read = read_zoa},
                                      .syntax = &kJsonSyntax,
                                      .bid = bid_on_zoa,
                                      .section_around = zoa_section_around};

bool starts_like_zoa(std::string_view head) {
  return head.find("\"createdUtc\"") != std::string_view::npos ||
         head.find("\"packageSections\"") != std::string_view::npos;
}

}  // namespace save
