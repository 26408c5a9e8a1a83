// How each access finds its row: from a fixed pointer, or through one or two tables.
#ifndef WEFT_MODEL_ROUTES_H
#define WEFT_MODEL_ROUTES_H

#include "Trace.h"
#include "weft/Support/Refusal.h"

namespace weft {

struct Route {
  /// A fixed pointer; zero if the last table holds pointers.
  Poly Base;
  std::vector<RowTable> Tables = {};
  /// The entry of each table.
  std::vector<Poly> Rows = {};
  /// The bytes past the start of the row.
  Poly Offset = {};
};

/// One for each of T.Refs. It marks the loads of table entries as fixed.
OrRefusal<std::vector<Route>> findRoutes(Nest &N, Trace &T);

} // namespace weft

#endif
