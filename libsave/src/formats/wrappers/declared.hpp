// A game's own framing, which has no signature and so is declared in the project file.
#pragma once

namespace save {

struct DeclaredWrapper {};

}  // namespace save
