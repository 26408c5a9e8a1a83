// Why Weft left something alone: an ordinary value, which one place turns into a remark.
#ifndef WEFT_SUPPORT_REFUSAL_H
#define WEFT_SUPPORT_REFUSAL_H

#include "llvm/IR/DebugLoc.h"
#include <optional>
#include <string>
#include <variant>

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

template <typename T> class [[nodiscard]] OrRefusal {
public:
  OrRefusal(T Value) : State(std::move(Value)) {}
  OrRefusal(Refusal Reason) : State(std::move(Reason)) {}

  explicit operator bool() const { return State.index() == 0; }
  T &operator*() { return *std::get_if<0>(&State); }
  T *operator->() { return &**this; }
  const Refusal &refusal() const { return *std::get_if<1>(&State); }

private:
  std::variant<T, Refusal> State;
};

inline Refusal quotaRefusal() {
  return {"Quota", "the analysis ran past its limit of isl operations; raise -weft-isl-quota or "
                   "split the nest"};
}

} // namespace weft

#endif
