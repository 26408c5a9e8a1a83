// The programmer's names for things, for remarks and printers, and for steps that use them.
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
/// The variable that \p V, a size or a factor from before a nest, was read from; or empty.
std::string findValueName(const llvm::Value &V);
/// The variable that counts \p L, or empty.
std::string findLoopName(const llvm::Loop &L);
/// The name of \p F in the source, without its parameters.
std::string functionName(const llvm::Function &F);
/// Whether \p Name is the symbol of \p F or its name in the source.
bool isFunctionCalled(const llvm::Function &F, llvm::StringRef Name);
std::string calleeName(const llvm::CallBase &Call);

/// \p Where, or if that is in a header or an accessor, the call that it was inlined into.
llvm::DebugLoc userLocation(const llvm::DebugLoc &Where);
/// The `for` or `do` of \p L, in the user's own file.
llvm::DebugLoc loopLocation(const llvm::Loop &L);
/// "12:5", or "?" without line tables.
std::string positionText(const llvm::DebugLoc &Where);

} // namespace weft

#endif
