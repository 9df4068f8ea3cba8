#include "formats/syntax/nrbf/syntax.hpp"

#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/plain.hpp"
#include "formats/syntax/nrbf/edits.hpp"

namespace save::nrbf {
namespace {

using Ancestors = std::vector<std::weak_ptr<const Picture>>;

class GraphView final : public View {
 public:
  GraphView(PicturePtr picture, Ancestors earlier)
      : picture_(std::move(picture)), earlier_(std::move(earlier)) {}

  const Picture& picture() const { return *picture_; }
  const Tree& tree() const override { return picture_->tree; }
  const Bytes& stored() const override { return picture_->bytes; }
  std::optional<std::string_view> stored_form(Value value) const override {
    return &value.tree() == &tree() ? std::optional(value.stored()) : std::nullopt;
  }
  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    return splices_for(*picture_, living_ancestors(), edits);
  }
  Result<ViewPtr> reread(Bytes stored) const override {
    SAVE_TRY(next, read_picture(stored));
    const std::vector<PicturePtr> living = living_ancestors();
    Ancestors earlier(living.begin(), living.end());
    earlier.emplace_back(picture_);
    return ViewPtr(std::make_shared<GraphView>(next, std::move(earlier)));
  }

 private:
  // A step that moves a value holds on to the view that it took the value from.
  std::vector<PicturePtr> living_ancestors() const {
    std::vector<PicturePtr> living;
    for (const auto& each : earlier_) {
      if (PicturePtr alive = each.lock()) {
        living.push_back(std::move(alive));
      }
    }
    return living;
  }

  PicturePtr picture_;
  Ancestors earlier_;
};

class GraphModel final : public PlainModel {
 public:
  explicit GraphModel(const std::shared_ptr<const GraphView>& view)
      : PlainModel(view), picture_(view->picture()) {
    if (has_stray_bytes()) {
      const std::size_t size = picture_.graph.tail.size();
      findings.push_back({.code = "trailing-data",
                          .severity = Severity::Warning,
                          .message = fmt::format(
                              "its last stream is followed by {} at offset {}, like the tail of "
                              "an older, longer save; an edit keeps them",
                              counted(size, "stray byte"), picture_.bytes.size() - size)});
    }
  }

  std::vector<std::string> differences_outside_paths(const Model& before) const override {
    const auto* other = dynamic_cast<const GraphModel*>(&before);
    return other == nullptr ? std::vector<std::string>()
                            : hidden_differences(other->picture_, picture_);
  }
  std::string unread_data() const override {
    return has_stray_bytes() ? "bytes after its last stream" : "";
  }

 private:
  bool has_stray_bytes() const { return zero_tail(picture_.graph.tail) > 0; }

  const Picture& picture_;
};

Result<ViewPtr> parse_streams(const Bytes& bytes, const SectionFinder& /*find_section*/) {
  SAVE_TRY(picture, read_picture(bytes));
  return ViewPtr(std::make_shared<GraphView>(picture, Ancestors()));
}

Result<ModelPtr> read_streams(const SaveInput& input) {
  SAVE_TRY(view, input.view());
  return ModelPtr(std::make_unique<GraphModel>(std::static_pointer_cast<const GraphView>(view)));
}

Confidence bid_on_header(std::string_view bytes) {
  return starts_stream(bytes) ? Confidence::Certain : Confidence::No;
}

FileTraits stream_traits(std::string_view /*file_name*/, std::string_view head) {
  return {.is_save = starts_stream(head)};
}

}  // namespace

constinit const Syntax kSyntax{
    .format = {.id = "nrbf", .traits = stream_traits, .read = read_streams},
    .bid = bid_on_header,
    .parse = parse_streams};

}  // namespace save::nrbf
