// The programmer's names for things, for remarks only: emitted code never depends on them.
#ifndef WEFT_SUPPORT_SOURCENAMES_H
#define WEFT_SUPPORT_SOURCENAMES_H

#include "llvm/Analysis/LoopInfo.h"
#include <string>

namespace weft {

/// The variable through which \p Access reaches memory; \p Base is its pointer, if known.
/// Empty if neither the IR nor the source file tells.
std::string findArrayName(const llvm::Instruction &Access, const llvm::Value *Base);
/// The variable that \p V holds, or empty.
std::string findVariableName(const llvm::Value &V);
/// The variable that counts \p L, or empty.
std::string findLoopName(const llvm::Loop &L);
/// Whether \p Name is the symbol of \p F or its name in the source.
bool isFunctionCalled(const llvm::Function &F, llvm::StringRef Name);
std::string calleeName(const llvm::CallBase &Call);

/// \p Where, or the call in the user's own file that it was inlined into.
llvm::DebugLoc userLocation(const llvm::DebugLoc &Where);
/// "12:5", or "?" without line tables.
std::string positionText(const llvm::DebugLoc &Where);

} // namespace weft

#endif
