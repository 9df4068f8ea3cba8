#include "formats/syntax/prefs/view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "base/binary.hpp"
#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/conventions/table.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/builder.hpp"

namespace save::prefs {
namespace {

// Unity changes these two at every start.
constexpr std::array<std::string_view, 2> kSessionKeys{"unity.player_session_count",
                                                       "unity.player_sessionid"};
constexpr ValueRules kPrefsRules{.has_integer_type = true, .clock_members = kSessionKeys};

Result<Setting> float_from(const std::string& key, std::string_view number) {
  const auto bits = float_bits(number, 4);
  const Setting nearest{Type::Float, float_json(bits.value_or(0), 4)};
  if (!bits || !std::isfinite(float_of(nearest))) {
    return fail(ErrorCode::Refused,
                "\"{}\" cannot be {}: only finite floats of 32 bits are written", key, number);
  }
  if (float_setting(number) != nearest) {
    return fail(ErrorCode::Refused, "\"{}\" cannot be {}: the nearest float of 32 bits is {}", key,
                number, nearest.value);
  }
  return nearest;
}

// An existing key keeps its type, which is `kept`. A new key takes the type of its value.
Result<Setting> setting_from(const std::string& key, std::string json, std::optional<Type> kept) {
  SAVE_TRY(tree, read_json(std::move(json)));
  const Value value = tree.root();
  const Type given = value.is(Kind::String)          ? Type::Text
                     : !value.is(Kind::Number)       ? Type::Other
                     : is_integer_text(value.json()) ? Type::Int
                                                     : Type::Float;
  const Type type = kept.value_or(given);
  if (type == Type::Other) {
    return fail(
        ErrorCode::Refused, "\"{}\" {}, which are the only types in PlayerPrefs", key,
        kept ? "is not an int, a float or a string" : "would not be an int, a float or a string");
  }
  if (given != type && (given != Type::Int || type != Type::Float)) {
    return fail(ErrorCode::Refused, "\"{}\" is {}, and the game would not read it as anything else",
                key, describe(type));
  }
  if (type != Type::Int) {
    return type == Type::Text ? Setting{type, value.text()} : float_from(key, value.json());
  }
  const auto number = parse_integer<std::int32_t>(value.json());
  if (!number) {
    return fail(ErrorCode::Refused, "\"{}\" cannot be {}: an int has 32 bits", key, value.json());
  }
  return Setting{type, std::to_string(*number)};
}

Result<void> add_entry(TreeBuilder& builder, const Entry& entry) {
  builder.name(entry.key);
  if (entry.setting.type == Type::Text) {
    builder.text(entry.setting.value);
  } else if (entry.setting.type != Type::Other) {
    builder.scalar(entry.setting.value);
  } else {  // What a platform stores besides PlayerPrefs is only kept as JSON.
    SAVE_TRY(other, read_json(entry.setting.value));
    builder.copy(other.root());
  }
  return {};
}

class PrefsView final : public View {
 public:
  Result<void> load(FilePtr file) {
    file_ = std::move(file);
    const std::vector<std::size_t> shown = sections_in_view(*file_);
    std::vector<std::vector<std::size_t>> entries(file_->sections.size());
    for (std::size_t i = 0; i < file_->entries.size(); ++i) {
      entries[file_->entries[i].section].push_back(i);
    }
    TreeBuilder builder(kPrefsRules, conventions());
    builder.open(Kind::Object);
    for (const std::size_t section : shown) {
      if (shown.size() > 1) {
        const std::string& name = file_->sections[section].name;
        builder.name(name.substr(name.size() - section_key(name).size()));
        builder.open(Kind::Object);
      }
      for (const std::size_t i : entries[section]) {
        SAVE_CHECK(add_entry(builder, file_->entries[i]));
      }
      if (shown.size() > 1) {
        builder.close();
      }
    }
    builder.close();
    SAVE_TRY(tree, builder.finish());
    tree_ = std::move(tree);
    const std::vector<Value> objects = shown.size() == 1 ? std::vector{root()} : root().children();
    for (std::size_t i = 0; i < objects.size(); ++i) {
      section_of_[objects[i].id()] = shown[i];
      auto entry = entries[shown[i]].begin();
      for (const Value member : objects[i]) {
        entry_of_[member.id()] = *entry++;
      }
    }
    return {};
  }

  const Tree& tree() const override { return tree_; }
  const Bytes& stored() const override { return file_->bytes; }

  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    std::map<std::size_t, Change> by_entry;
    std::vector<Change> changes;
    for (const Edit& edit : edits) {
      if (edit.type == Edit::Type::Insert && section_of_.contains(edit.parent.id())) {
        SAVE_TRY(setting, setting_from(edit.name, edit.json, std::nullopt));
        changes.push_back({{}, edit.name, std::move(setting), section_of_.at(edit.parent.id())});
        continue;
      }
      if (edit.type == Edit::Type::Insert || !entry_of_.contains(edit.target.id())) {
        return fail(ErrorCode::Refused,
                    "only single ints, floats and strings can be changed in a prefs file");
      }
      const std::size_t index = entry_of_.at(edit.target.id());
      const Entry& entry = file_->entries[index];
      SAVE_CHECK(apply(
          edit, by_entry.try_emplace(index, Change{index, entry.key, entry.setting, entry.section})
                    .first->second));
    }
    for (auto& each : by_entry) {
      changes.push_back(std::move(each.second));
    }
    SAVE_TRY(file, file_->changed(changes));
    return std::vector{Splice{0, stored().size(), std::string(file->bytes.view())}};
  }

  Result<ViewPtr> reread(Bytes stored) const override {
    SAVE_TRY(file, File::read(std::move(stored)));
    return view_of(file);
  }

 private:
  static Result<void> apply(const Edit& edit, Change& change) {
    if (edit.type == Edit::Type::Remove || !change.setting) {
      change.setting.reset();
    } else if (edit.type == Edit::Type::Rename) {
      change.key = edit.name;
    } else {
      SAVE_TRY(setting, setting_from(change.key,
                                     edit.type == Edit::Type::Replace ? edit.json
                                     : edit.type == Edit::Type::Wrap
                                         ? "[]"
                                         : apply_splices(edit.target.json(), edit.splices),
                                     change.setting->type));
      change.setting = std::move(setting);
    }
    return {};
  }

  FilePtr file_;
  Tree tree_;
  std::map<NodeId, std::size_t> section_of_;
  std::map<NodeId, std::size_t> entry_of_;
};

}  // namespace

std::vector<std::size_t> sections_in_view(const File& file) {
  const bool any = std::ranges::any_of(file.sections, &Section::has_prefs);
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; i < file.sections.size(); ++i) {
    if (!any || file.sections[i].has_prefs) {
      shown.push_back(i);
    }
  }
  return shown;
}

Result<ViewPtr> view_of(FilePtr file) {
  auto view = std::make_shared<PrefsView>();
  SAVE_CHECK(view->load(std::move(file)));
  return ViewPtr(std::move(view));
}

}  // namespace save::prefs
