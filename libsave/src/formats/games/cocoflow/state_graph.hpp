// CoCoFlow's StateGraph frame: base64 in a string, seen as JSON so that paths and the diff reach
// its header fields and slots. Every byte is in the view or is checked, so the view loses nothing.
#pragma once

#include <string_view>

#include "tree/value/view.hpp"

namespace save {

/// Lets paths and the diff descend into a string that holds a frame.
extern const Convention kStateGraphFrames;

/// The view is stored as a string literal. An error says which field is wrong.
Result<ViewPtr> read_state_graph(Value host);

}  // namespace save
