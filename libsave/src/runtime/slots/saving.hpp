// Writes one capture to its slot. It touches no owner, and so may run on any thread.
#pragma once

#include <functional>
#include <string>

#include "runtime/capture.hpp"
#include "runtime/slots/playthrough.hpp"

namespace save {

struct SaveRequest {
  std::string slot;
  Replace replace = Replace::OwnSave;
  bool is_autosave = false;
  /// False if the selected slot failed to load, so that `slot` is the previously active one.
  bool is_selected = true;
  /// Whether a copy of that earlier slot's save has been set aside. write_save() updates this flag.
  bool has_kept_copy = false;
};

/// `gather` is called only once the slot is known to be replaceable.
Result<CaptureReport> write_save(const Storage& storage, Playthrough& playthrough,
                                 SaveRequest& request, const std::function<Capture&()>& gather);

}  // namespace save
