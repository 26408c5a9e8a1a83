// The sizes at which a plan pays, and a second plan for the sizes below.
#ifndef WEFT_PLANNER_THRESHOLDS_H
#define WEFT_PLANNER_THRESHOLDS_H

#include "weft/Cost/CostModel.h"
#include "weft/Plan/Version.h"
#include "weft/Transform/Steps.h"

namespace weft {

/// The cost model is not exact, so a plan must promise this much before it is worth the risk.
constexpr double LeastGain = 1.2;

/// How much faster than \p Original one call of the code for \p Chosen is, guard included.
double gainAt(const StepContext &Context, const Plan &Original, const Plan &Chosen,
              const Sizes &Assumed);

/// Whether \p Chosen, with its estimated \p Gain at typical sizes, is worth having.
bool isWorthwhile(const StepContext &Context, const Plan &Original, const Plan &Chosen,
                  double Gain);

Threshold findThreshold(const StepContext &Context, const Plan &Original, const Plan &Chosen);

/// Gives \p Result a small version if one pays.
void addSmallVersion(Decision &Result, const StepContext &Context, const Plan &Original);

} // namespace weft

#endif
