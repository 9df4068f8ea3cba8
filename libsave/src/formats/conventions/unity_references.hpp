// The `rid` of Unity's SerializeReference, whose objects lie in the list `references.RefIds`.
#pragma once

#include "tree/value/rules.hpp"

namespace save {

extern const Convention kUnityReferences;

}  // namespace save
