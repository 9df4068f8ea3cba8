#include "formats/syntax/gvas/layouts.hpp"

#include <algorithm>
#include <utility>

#include "formats/syntax/gvas/precedents.hpp"

namespace save::gvas {
namespace {

template <Layout kEach>
constexpr std::array<Field, 4> kAxes{{{"X", kEach}, {"Y", kEach}, {"Z", kEach}, {"W", kEach}}};
template <Layout kEach>
constexpr std::array<Field, 3> kAngles{{{"Pitch", kEach}, {"Yaw", kEach}, {"Roll", kEach}}};
constexpr std::array<Field, 4> kLinearChannels{
    {{"R", Layout::Float}, {"G", Layout::Float}, {"B", Layout::Float}, {"A", Layout::Float}}};
constexpr std::array<Field, 4> kChannels{
    {{"B", Layout::UInt8}, {"G", Layout::UInt8}, {"R", Layout::UInt8}, {"A", Layout::UInt8}}};
constexpr std::array<Field, 2> kPlainText{{{"Flags", Layout::UInt32}, {"Text", Layout::Str}}};
constexpr std::array<Field, 4> kSourceText{{{"Flags", Layout::UInt32},
                                            {"Namespace", Layout::Str},
                                            {"Key", Layout::Str},
                                            {"Source", Layout::Str}}};
constexpr std::array<Field, 3> kTableText{
    {{"Flags", Layout::UInt32}, {"Table", Layout::Name}, {"Key", Layout::Str}}};
constexpr std::array<Field, 2> kDelegate{{{"Object", Layout::Object}, {"Function", Layout::Name}}};
constexpr std::array<Field, 2> kSoftPath{{{"Asset", Layout::Name}, {"SubPath", Layout::Str}}};
constexpr std::array<Field, 3> kAssetPath{
    {{"Package", Layout::Name}, {"Asset", Layout::Name}, {"SubPath", Layout::Str}}};

template <Layout kEach>
constexpr std::span<const Field> axes(std::size_t count) {
  return {kAxes<kEach>.data(), count};
}

constexpr std::size_t kLayoutCount = static_cast<std::size_t>(Layout::IntVector) + 1;

// In the order of Layout.
constexpr std::array<LayoutInfo, kLayoutCount> kInfos{{
    {""},
    {"bytes that are not read"},
    {"BoolProperty", 1},
    {"Int8Property", 1},
    {"Int16Property", 2},
    {"IntProperty", 4},
    {"Int64Property", 8},
    {"ticks", 8},
    {"ByteProperty", 1},
    {"UInt16Property", 2},
    {"UInt32Property", 4},
    {"UInt64Property", 8},
    {"FloatProperty", 4},
    {"DoubleProperty", 8},
    {"StrProperty"},
    {"NameProperty"},
    {"EnumProperty"},
    {"an enum in a ByteProperty"},
    {"ObjectProperty"},
    {"a GUID", 16},
    {"an array of bytes"},
    {"a struct of 4 bytes", 4},
    {"a struct of 8 bytes", 8},
    {"a struct of 12 bytes", 12},
    {"a struct of 24 bytes", 24},
    {"a struct of 32 bytes", 32},
    {"StructProperty"},
    {"ArrayProperty"},
    {"SetProperty"},
    {"MapProperty"},
    {"a list of a map's entries"},
    {"an entry with a Key and a Value"},
    {"a list of gameplay tags"},
    {"MulticastDelegateProperty"},
    {"TextProperty"},
    {"empty text", 0, {kPlainText.data(), 1}, {"\xFF\0\0\0\0", 5}},
    {"plain text", 0, kPlainText, {"\xFF\1\0\0\0", 5}},
    {"localised text", 0, kSourceText, {"\0", 1}},
    {"text from a string table", 0, kTableText, "\x0B"},
    {"DelegateProperty", 0, kDelegate},
    {"SoftObjectProperty", 0, kSoftPath},
    {"a soft object path", 0, kAssetPath},
    {"a vector", 0, axes<Layout::Float>(2)},
    {"a vector", 0, axes<Layout::Double>(2)},
    {"a vector", 0, axes<Layout::Float>(3)},
    {"a vector", 0, axes<Layout::Double>(3)},
    {"a vector", 0, axes<Layout::Float>(4)},
    {"a vector", 0, axes<Layout::Double>(4)},
    {"a rotator", 0, kAngles<Layout::Float>},
    {"a rotator", 0, kAngles<Layout::Double>},
    {"a linear colour", 0, kLinearChannels},
    {"a colour", 0, kChannels},
    {"a vector", 0, axes<Layout::Int32>(2)},
    {"a vector", 0, axes<Layout::Int32>(3)},
}};

constexpr auto kLayoutNames = [] {
  std::array<std::string_view, kLayoutCount> names{};
  std::ranges::transform(kInfos, names.begin(), &LayoutInfo::name);
  return names;
}();
constexpr ValueRules kValueRules{.steps_get_stored_bytes = true,
                                 .has_integer_type = true,
                                 .type_names = kLayoutNames,
                                 .type_to_state = type_to_state};

// Each layout, followed by the one that is tried if a game has a struct of its own by that name.
constexpr auto kThenTags = [] {
  std::array<std::array<Layout, 2>, kLayoutCount> all{};
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = {static_cast<Layout>(i), Layout::Tags};
  }
  return all;
}();

// The commonest come first.
constexpr std::array<std::pair<std::string_view, Layout>, 28> kPropertyTypes{{
    {"IntProperty", Layout::Int32},
    {"StructProperty", Layout::Tags},
    {"FloatProperty", Layout::Float},
    {"BoolProperty", Layout::Bool},
    {"StrProperty", Layout::Str},
    {"NameProperty", Layout::Name},
    {"DoubleProperty", Layout::Double},
    {"ArrayProperty", Layout::Array},
    {"EnumProperty", Layout::Enum},
    {"ByteProperty", Layout::UInt8},
    {"ObjectProperty", Layout::Object},
    {"MapProperty", Layout::Map},
    {"SetProperty", Layout::Set},
    {"TextProperty", Layout::Text},
    {"Int64Property", Layout::Int64},
    {"Int8Property", Layout::Int8},
    {"Int16Property", Layout::Int16},
    {"UInt16Property", Layout::UInt16},
    {"UInt32Property", Layout::UInt32},
    {"UInt64Property", Layout::UInt64},
    {"SoftObjectProperty", Layout::SoftPath},
    {"SoftClassProperty", Layout::SoftPath},
    {"ClassProperty", Layout::Object},
    {"InterfaceProperty", Layout::Object},
    {"DelegateProperty", Layout::Delegate},
    {"MulticastDelegateProperty", Layout::Delegates},
    {"MulticastInlineDelegateProperty", Layout::Delegates},
    {"MulticastSparseDelegateProperty", Layout::Delegates},
}};

struct NativeStruct {
  std::string_view name;
  Layout layout;
  Layout with_doubles = layout;
};

constexpr std::array<NativeStruct, 20> kNativeStructs{{
    {"Vector", Layout::Vector3f, Layout::Vector3d},
    {"Quat", Layout::Vector4f, Layout::Vector4d},
    {"Guid", Layout::Guid},
    {"Rotator", Layout::Rotator3f, Layout::Rotator3d},
    {"Vector2D", Layout::Vector2f, Layout::Vector2d},
    {"Vector4", Layout::Vector4f, Layout::Vector4d},
    {"Vector2f", Layout::Vector2f},
    {"Vector3f", Layout::Vector3f},
    {"Vector4f", Layout::Vector4f},
    {"Quat4f", Layout::Vector4f},
    {"Rotator3f", Layout::Rotator3f},
    {"LinearColor", Layout::LinearColor},
    {"Color", Layout::Color},
    {"IntPoint", Layout::IntPoint},
    {"IntVector", Layout::IntVector},
    {"DateTime", Layout::Ticks},
    {"Timespan", Layout::Ticks},
    {"GameplayTagContainer", Layout::Names},
    {"SoftObjectPath", Layout::SoftPath},
    {"SoftClassPath", Layout::SoftPath},
}};

constexpr std::array kUnnamedStruct{Layout::Tags,  Layout::Guid,  Layout::Blob12, Layout::Blob24,
                                    Layout::Blob8, Layout::Blob4, Layout::Blob32};
constexpr std::array kNameOrByte{Layout::ByteName, Layout::UInt8};

}  // namespace

const LayoutInfo& info_of(Layout layout) {
  return kInfos[static_cast<std::size_t>(layout)];
}

const ValueRules& value_rules() {
  return kValueRules;
}

Layout layout_named(std::string_view type) {
  for (const auto& [name, layout] : kPropertyTypes) {
    if (name.size() == type.size() && name[1] == type[1] && name == type) {
      return layout;
    }
  }
  return Layout::Raw;
}

std::span<const Layout> candidates(const Type& type, Dialect dialect) {
  Layout layout = type.layout;
  if (layout == Layout::Tags) {
    if (type.detail.empty()) {
      return kUnnamedStruct;
    }
    const auto* native = std::ranges::find(kNativeStructs, type.detail, &NativeStruct::name);
    if (native != kNativeStructs.end()) {
      layout = dialect.has_doubles() ? native->with_doubles : native->layout;
    }
  } else if (layout == Layout::UInt8 &&
             (type.detail.empty() ? !dialect.has_type_trees() : type.detail != "None")) {
    return kNameOrByte;
  }
  const bool is_native = layout != type.layout;
  layout = layout == Layout::SoftPath && dialect.has_asset_paths() ? Layout::AssetPath : layout;
  return {kThenTags[static_cast<std::size_t>(layout)].data(), is_native ? 2U : 1U};
}

Layout certain_layout(const Type& type, Dialect dialect) {
  const std::span<const Layout> all = candidates(type, dialect);
  return all.size() > 1 && type.detail.empty() ? Layout::None : all.front();
}

}  // namespace save::gvas
