#include "formats/syntax/gvas/reader.hpp"

#include <optional>

#include "base/strings.hpp"
#include "formats/damage/offset.hpp"
#include "formats/syntax/gvas/known_tags.hpp"
#include "formats/syntax/gvas/singles.hpp"
#include "formats/syntax/gvas/tags.hpp"
#include "formats/syntax/gvas/trial_builder.hpp"

namespace save::gvas {
namespace {

constexpr std::size_t kDeepestStruct = 200;
constexpr std::uint32_t kMostItems = 250'000'000;

// The functions that return a bool report whether the bytes matched the layout that they tried.
class Reader {
 public:
  Reader(const Bytes& bytes, Dialect dialect)
      : bytes_(bytes.view()), dialect_(dialect), out_(bytes) {}

  Result<Tree> read(std::size_t start) {
    Cursor in(bytes_.substr(start));
    const bool is_whole = read_tags(in);
    if (limit_) {
      return *limit_;
    }
    if (!is_whole) {
      return damage_at_offset(offset_of(bad_tag_), describe_bad_tag());
    }
    if (in.left() < 4) {
      return damage_at_offset(bytes_.size(),
                              "cut short: an Unreal save has 4 bytes after its last property");
    }
    // Each struct can add three levels to the tree: a list, a pair and itself. The innermost can
    // hold a list of values with fields.
    return out_.finish(3 * deepest_ + 3);
  }

 private:
  std::size_t offset_of(const char* at) const {
    return static_cast<std::size_t>(at - bytes_.data());
  }

  std::string describe_bad_tag() {
    Cursor in(bytes_.substr(offset_of(bad_tag_)));
    const std::string_view name = in.text().decoded(buffer_);
    return in.ok() && !name.empty()
               ? fmt::format("the property {} of this Unreal save is damaged or cut short",
                             shortened(quote(name), 60))
               : "this Unreal save is damaged or cut short: expected a property or the name None";
  }

  void stop_at_limit(const char* at, std::string_view problem) {
    if (!limit_) {
      limit_ = damage_at_offset(offset_of(at), problem, ErrorCode::Limit);
    }
  }

  bool read_tags(Cursor& in) {
    deepest_ = std::max(deepest_, ++depth_);
    if (depth_ > kDeepestStruct) {
      stop_at_limit(in.at(),
                    fmt::format("nested deeper than the limit of {} structs", kDeepestStruct));
    }
    const NodeId id = out_.open(Kind::Object, Layout::Tags, in.at());
    bool matches = !limit_;
    while (matches && !in.rest().starts_with(kEndOfTags)) {
      matches = !limit_ && (read_known_property(in) || read_property(in));
    }
    in.take(kEndOfTags.size());
    out_.close(id, in.at());
    --depth_;
    return matches;
  }

  bool read_known_property(Cursor& in) {
    const char* start = in.at();
    std::string_view value;
    const KnownTag* known = known_.take(in, value);
    if (known != nullptr && !is_skimming_) {
      out_.plain_name(known->name, Layout::Tags, start);
      read_tagged(start, value, known->layouts, known->truth);
    }
    return known != nullptr;
  }

  bool read_property(Cursor& in) {
    const char* start = in.at();
    Tag tag;
    if (!read_tag(in, dialect_, tag)) {
      bad_tag_ = start;
      return false;
    }
    std::string_view name = tag.name.decoded(buffer_);
    const bool lies_in_save = name.data() == tag.name.data.data();
    name.remove_suffix(blueprint_suffix(name).size());
    const std::span<const Layout> layouts = candidates(tag.type, dialect_);
    const bool has_items = is_collection(tag.type.layout);
    if (!has_items && tag.index == 0 && lies_in_save && TrialBuilder::needs_no_escape(name)) {
      known_.remember(tag, {name, layouts, tag.truth});
    }
    if (is_skimming_) {
      return true;
    }
    if (tag.index == 0) {
      out_.name(name, Layout::Tags, start);
    } else {
      out_.name(fmt::format("{}[{}]", name, tag.index), Layout::Tags, start);
    }
    if (!has_items) {
      read_tagged(start, tag.value, layouts, tag.truth);
    } else if (const TrialBuilder::Mark mark = out_.mark(); !read_collection(tag, mark)) {
      keep_as_bytes(start, tag.value, mark);
    }
    return true;
  }

  // Reads the value of a property that is not a collection. Its tag is at `start`.
  void read_tagged(const char* start, std::string_view value, std::span<const Layout> layouts,
                   bool truth) {
    if (layouts.front() == Layout::Bool && value.empty()) {
      out_.single(Kind::Bool, truth ? "true" : "false", Layout::Bool, value.data(), value.data());
      return;
    }
    const TrialBuilder::Mark mark = out_.mark();
    for (const Layout layout : layouts) {
      Cursor in(value);
      if (layout > Layout::Bool && read_value(in, layout) && in.left() == 0) {
        return;
      }
      out_.rewind(mark);
    }
    keep_as_bytes(start, value, mark);
  }

  void keep_as_bytes(const char* start, std::string_view value, const TrialBuilder::Mark& mark) {
    // Without a limit, structs that each fail at their end would be read once for each level.
    raw_size_ += value.size();
    if (raw_size_ > 8 * bytes_.size()) {
      stop_at_limit(start, "too many structs that cannot be read lie inside one another");
    }
    if (!limit_) {
      out_.rewind(mark);
      Cursor in(value);
      read_value(in, Layout::Raw);
    }
  }

  // If the tag allows several layouts, each is first skimmed, which skips nested properties by
  // their sizes. The first layout that ends exactly where the value does is then read in full.
  bool read_collection(const Tag& tag, const TrialBuilder::Mark& mark) {
    const Layout layout = tag.type.layout;
    const auto is_readable = [](const Type& type) {
      return type.layout > Layout::Raw && !is_collection(type.layout);
    };
    if (!is_readable(tag.item) || (layout == Layout::Map && !is_readable(tag.key))) {
      return false;
    }
    Cursor in(tag.value);
    // A set or map can list keys to remove from the class's defaults. The tree cannot show those,
    // so such a value is kept as bytes.
    const bool removes = layout != Layout::Array && in.u32() != 0;
    const std::uint32_t count = in.u32();
    if (!removes && count > kMostItems && count > in.left()) {
      stop_at_limit(tag.value.data(),
                    fmt::format("a count of {} is over the limit of {} items", count, kMostItems));
    }
    if (layout == Layout::Array && tag.item.layout == Layout::Tags && !dialect_.has_type_trees()) {
      if (tag.inner.empty()) {
        return false;
      }
      in = Cursor(tag_in(tag.inner, dialect_).value);
    }
    if (removes || !in.ok() || count > in.left()) {
      return false;
    }
    if (layout == Layout::Array && tag.item.layout == Layout::UInt8 && count == in.left() &&
        (count > 0 || tag.item.detail.empty())) {
      const Single hex = read_single(in, Layout::Bytes, buffer_);
      out_.single(hex.kind, hex.text, Layout::Bytes, tag.value.data(), in.at());
      return true;
    }
    const std::span<const Layout> keys = candidates(tag.key, dialect_);
    const std::span<const Layout> items = candidates(tag.item, dialect_);
    for (const Layout key : keys) {
      for (const Layout item : items) {
        is_skimming_ = true;
        const bool matches =
            keys.size() * items.size() == 1 || read_items(tag, in, count, key, item);
        is_skimming_ = false;
        out_.rewind(mark);
        if (matches) {
          return read_items(tag, in, count, key, item);
        }
      }
    }
    return false;
  }

  bool read_items(const Tag& tag, Cursor in, std::uint32_t count, Layout key, Layout item) {
    const Layout layout = is_single(key) ? tag.type.layout : Layout::Pairs;
    const NodeId id =
        out_.open(layout == Layout::Map ? Kind::Object : Kind::Array, layout, tag.value.data());
    for (; count > 0; --count) {
      if (layout == Layout::Map) {
        const char* start = in.at();
        out_.name(read_single(in, key, buffer_).text, key, start);
      }
      if (!(layout == Layout::Pairs ? read_pair(in, key, item) : read_value(in, item))) {
        return false;
      }
    }
    out_.close(id, in.at());
    return in.left() == 0;
  }

  bool read_pair(Cursor& in, Layout key, Layout item) {
    const NodeId id = out_.open(Kind::Object, Layout::Pair, in.at());
    const bool matches = read_field(in, {"Key", key}) && read_field(in, {"Value", item});
    out_.close(id, in.at());
    return matches;
  }

  bool read_field(Cursor& in, const Field& field) {
    out_.plain_name(field.name, Layout::None, in.at());
    return read_value(in, field.layout);
  }

  bool read_fields(Cursor& in, Layout layout) {
    const LayoutInfo& info = info_of(layout);
    const NodeId id = out_.open(Kind::Object, layout, in.at());
    for (const Field& field : info.fields) {
      read_field(in, field);
      in.take(&field == info.fields.data() ? info.marker.size() : 0);
    }
    out_.close(id, in.at());
    return in.ok();
  }

  bool read_text(Cursor& in) {
    Cursor after_flags = in;
    after_flags.u32();
    const auto* kind = std::ranges::find_if(kTextLayouts, [&](Layout each) {
      return after_flags.rest().starts_with(info_of(each).marker);
    });
    return kind != kTextLayouts.end() && read_fields(in, *kind);
  }

  bool read_counted(Cursor& in, Layout layout, Layout item) {
    const NodeId id = out_.open(Kind::Array, layout, in.at());
    for (std::uint32_t count = in.u32(); count > 0 && in.ok(); --count) {
      read_value(in, item);
    }
    out_.close(id, in.at());
    return in.ok();
  }

  bool read_value(Cursor& in, Layout layout) {
    if (is_single(layout)) {
      const char* start = in.at();
      const Single single = read_single(in, layout, buffer_);
      out_.single(single.kind, single.text, layout, start, in.at());
      // No member of an enum has an empty name, but four bytes may all be zero.
      return in.ok() && (layout != Layout::ByteName || !single.text.empty());
    }
    switch (layout) {
      case Layout::Tags: return read_tags(in);
      case Layout::Text: return read_text(in);
      case Layout::Names: return read_counted(in, layout, Layout::Name);
      case Layout::Delegates: return read_counted(in, layout, Layout::Delegate);
      default: return read_fields(in, layout);
    }
  }

  std::string_view bytes_;
  Dialect dialect_;
  TrialBuilder out_;
  KnownTags known_;
  std::string buffer_;
  bool is_skimming_ = false;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::size_t raw_size_ = 0;
  const char* bad_tag_ = nullptr;
  std::optional<Error> limit_;
};

}  // namespace

Result<Tree> read_properties(const Bytes& bytes, const Header& header) {
  return Reader(bytes, header.dialect).read(header.size);
}

}  // namespace save::gvas
