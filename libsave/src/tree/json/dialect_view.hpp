// A save's root in JSON or any of its dialects, each of which is written back as it was.
#pragma once

#include "tree/json/json_reader.hpp"
#include "tree/value/view.hpp"

namespace save {

/// Strict JSON costs no more than read_json_view().
Result<ViewPtr> read_any_json(const Bytes& text, Conventions conventions = {},
                              const SectionFinder& find_section = {});

}  // namespace save
