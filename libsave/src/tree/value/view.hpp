// A root or a payload, parsed, and the edits that can be applied to it.
//
// Paths, steps and the diff see only a View's tree. How that tree is stored, and so which bytes
// an edit touches, is the View's own business.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/bytes.hpp"
#include "save/finding.hpp"
#include "save/result.hpp"
#include "tree/value/splice.hpp"
#include "tree/value/tree.hpp"

namespace save {

struct Edit {
  enum class Type : std::uint8_t {
    Replace,  ///< `target` becomes `json`.
    Patch,    ///< `splices` apply to the JSON text of the string `target`.
    Wrap,     ///< `target` becomes the one item of a new list.
    Rename,   ///< The member `target` is called `name`, in the same place.
    Remove,   ///< `target` leaves `parent`.
    Insert,   ///< `json` joins `parent`, before `target` or else last; in an object, as `name`.
  };

  Type type;
  Value target;
  Value parent{};
  std::string json{};
  std::string name{};
  std::vector<Splice> splices{};
  /// From View::stored_form(), if the value was taken from the same save. It keeps those bytes.
  std::string_view stored{};
  bool retypes = false;  ///< A Replace stores `json` as a new value, and not in the old one's type.
};

class View;
using ViewPtr = std::shared_ptr<const View>;

class View {
 public:
  View() = default;
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  virtual ~View() = default;

  virtual const Tree& tree() const = 0;
  /// The bytes that stand for this view in whatever holds it.
  virtual const Bytes& stored() const = 0;
  /// What the edits do to stored(), in order. An edit inside a value that another
  /// replaces or removes is dropped. No container may both lose and gain children in one call.
  virtual Result<std::vector<Splice>> splices(std::span<const Edit> edits) const = 0;
  /// The view as text for people and traces.
  virtual const Bytes& text() const { return tree().text; }
  /// How the save itself spells a value.
  virtual std::string spelled(Value value) const { return value.copy_json(); }
  /// The bytes that stand for a value of this view, if they are not its JSON.
  virtual std::optional<std::string_view> stored_form(Value /*value*/) const {
    return std::nullopt;
  }
  /// A view like this one, read from other stored bytes.
  virtual Result<ViewPtr> reread(Bytes stored) const = 0;

  /// As reread(), but faster for bytes that are mostly the same as this view's, which `self` must
  /// own. Null if the syntax has no such way, or if the bytes are damaged.
  virtual ViewPtr read_similar(const ViewPtr& /*self*/, const Bytes& /*stored*/) const {
    return nullptr;
  }

  /// Where the view is not written as its syntax's standard says.
  virtual std::vector<Finding> nonstandard_syntax() const { return {}; }

  Value root() const { return tree().root(); }
  /// stored() with the edits made and all other bytes kept.
  Result<Bytes> edited(std::vector<Edit> edits) const {
    SAVE_TRY(all, splices(edits));
    std::vector<Edit>().swap(edits);  // Many edits take as much memory as the result does.
    return Bytes(apply_splices(stored().view(), all));
  }
};

}  // namespace save
