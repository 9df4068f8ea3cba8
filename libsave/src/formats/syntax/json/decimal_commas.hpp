// Numbers such as `"x":1,5`, which a game writes when it formats JSON in a German or French locale.
#pragma once

#include <string_view>
#include <vector>

#include "formats/format.hpp"
#include "tree/value/splice.hpp"

namespace save {

/// Adds the likely cause to the error for a JSON text, if that is decimal commas.
Error with_decimal_commas(std::string_view json, Error error);

/// The splices that turn the decimal commas into points. There are none if the commas could also
/// mark thousands. `where` is for the notes, such as " in section a".
std::vector<Splice> fix_decimal_commas(std::string_view json, std::string_view where,
                                       RepairNotes& notes);

}  // namespace save
