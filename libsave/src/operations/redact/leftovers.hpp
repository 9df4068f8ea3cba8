// Redacts private values that no path can reach: those in comments, declarations and wrapper
// headers.
#pragma once

#include <vector>

#include "operations/redact/private_values.hpp"
#include "save/document.hpp"

namespace save::redaction {

/// Learns from the save's own text and from its wrappers. Call it once the trees are learned.
void learn_leftovers(PrivateValues& values, const Document& document);

/// Redacts the rest of the text of a document whose trees are already redacted. Fails if a value
/// cannot be replaced without changing the save's data.
Result<Document> without_leftovers_in_text(PrivateValues& values, Document document,
                                           std::vector<Finding>& findings);
/// Does the same, also redacts the wrappers, and returns the bytes to store.
Result<Bytes> without_leftovers(PrivateValues& values, const Document& document,
                                std::vector<Finding>& findings);

}  // namespace save::redaction
