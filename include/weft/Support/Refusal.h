// Why Weft left something alone: an ordinary value, which one place turns into a remark.
#ifndef WEFT_SUPPORT_REFUSAL_H
#define WEFT_SUPPORT_REFUSAL_H

#include "llvm/IR/DebugLoc.h"
#include <expected>
#include <optional>
#include <string>

namespace weft {

struct Refusal {
  /// The remark's name, such as "Call"; docs/reference.md lists them.
  const char *Kind;
  /// What is in the way and what would help, in the programmer's terms.
  std::string Message;
  llvm::DebugLoc Where = {};
};

/// Empty on success.
using MaybeRefusal = std::optional<Refusal>;

/// Made from a plain Refusal, so that refusing reads the same in every function.
template <typename T> struct [[nodiscard]] OrRefusal : std::expected<T, Refusal> {
  OrRefusal(T Value) : OrRefusal::expected(std::move(Value)) {}
  OrRefusal(Refusal Reason) : OrRefusal::expected(std::unexpect, std::move(Reason)) {}

  const Refusal &refusal() const { return this->error(); }
};

inline Refusal quotaRefusal() {
  return {"Quota", "the analysis ran past its limit of isl operations; raise -weft-isl-quota or "
                   "split the nest"};
}

} // namespace weft

#endif
