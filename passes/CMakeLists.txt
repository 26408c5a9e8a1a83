add_library(Weft MODULE
  Analysis/Dependences.cpp
  Analysis/Legality.cpp
  Analysis/ModelledReport.cpp
  Analysis/NestAnalysis.cpp
  Analysis/Overlap.cpp
  Analysis/RefusedReport.cpp
  Analysis/ReportAssumptions.cpp
  Analysis/Rounding.cpp
  Analysis/SubscriptSurvey.cpp
  Analysis/SubscriptTests.cpp
  Analysis/Variables.cpp
  Analysis/Verdict.cpp
  CodeGen/Builder.cpp
  CodeGen/CopyLoops.cpp
  CodeGen/Emit.cpp
  CodeGen/Guard.cpp
  CodeGen/Interleave.cpp
  CodeGen/Loops.cpp
  CodeGen/Memory.cpp
  CodeGen/OpenMP.cpp
  CodeGen/Outline.cpp
  CodeGen/PlainLoops.cpp
  CodeGen/RowTables.cpp
  CodeGen/SearchEmitter.cpp
  CodeGen/SearchLanes.cpp
  CodeGen/SharedLoops.cpp
  CodeGen/Team.cpp
  CodeGen/ThreadCount.cpp
  CodeGen/ThreadMemory.cpp
  CodeGen/TileBounds.cpp
  CodeGen/TileLoops.cpp
  CodeGen/TileOps.cpp
  CodeGen/TilePrefetch.cpp
  Cost/Bounds.cpp
  Cost/CostModel.cpp
  Cost/Memory.cpp
  Cost/Recurrences.cpp
  Cost/SearchPrice.cpp
  Cost/Sizes.cpp
  Cost/TilePrice.cpp
  Cost/Window.cpp
  Driver/Agenda.cpp
  Driver/AgendaFusion.cpp
  Driver/AnalysisPasses.cpp
  Driver/Directives.cpp
  Driver/Pipeline.cpp
  Driver/Plugin.cpp
  Driver/Searches.cpp
  Driver/Tuning.cpp
  Driver/TuningFile.cpp
  Model/Accesses.cpp
  Model/Accumulators.cpp
  Model/Arithmetic.cpp
  Model/Assumptions.cpp
  Model/Branches.cpp
  Model/Build.cpp
  Model/Conditions.cpp
  Model/Delinearize.cpp
  Model/Expr.cpp
  Model/Fold.cpp
  Model/Instructions.cpp
  Model/Integers.cpp
  Model/Nest.cpp
  Model/Phis.cpp
  Model/Regions.cpp
  Model/Routes.cpp
  Model/Scalars.cpp
  Model/Scratch.cpp
  Model/Search.cpp
  Model/Shapes.cpp
  Model/Statements.cpp
  Model/Trace.cpp
  Model/TraceControl.cpp
  Model/TraceFlatLoops.cpp
  Model/TraceInstructions.cpp
  Model/TraceLoops.cpp
  Model/TraceSwaps.cpp
  Model/TraceTables.cpp
  Plan/Families.cpp
  Plan/Frame.cpp
  Plan/KeptCells.cpp
  Plan/Plan.cpp
  Plan/RegisterTile.cpp
  Plan/Step.cpp
  Plan/Storage.cpp
  Plan/Syntax.cpp
  Plan/Threads.cpp
  Plan/TileQueries.cpp
  Planner/Blocking.cpp
  Planner/Completions.cpp
  Planner/Facts.cpp
  Planner/Forced.cpp
  Planner/ForcedCopies.cpp
  Planner/Fusion.cpp
  Planner/Planner.cpp
  Planner/RegisterTiles.cpp
  Planner/Search.cpp
  Planner/Skews.cpp
  Planner/Threads.cpp
  Planner/Thresholds.cpp
  Report/Formulas.cpp
  Report/IterationSpace.cpp
  Report/PrintDependences.cpp
  Report/PrintRecurrences.cpp
  Report/PrintSurvey.cpp
  Report/PseudoCode.cpp
  Report/Remarks.cpp
  Report/Suggestions.cpp
  Report/Summary.cpp
  Support/Isl.cpp
  Support/Machine.cpp
  Support/Options.cpp
  Support/Poly.cpp
  Support/SourceNames.cpp
  Transform/Align.cpp
  Transform/ArrayCopy.cpp
  Transform/Coverage.cpp
  Transform/Distribute.cpp
  Transform/Fuse.cpp
  Transform/Interchange.cpp
  Transform/Parallelize.cpp
  Transform/Skew.cpp
  Transform/Split.cpp
  Transform/Steps.cpp
  Transform/Tile.cpp
  Transform/UnrollJam.cpp
)
set_target_properties(Weft PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  CXX_STANDARD 23
  CXX_STANDARD_REQUIRED ON
  CXX_SCAN_FOR_MODULES OFF
  CXX_EXTENSIONS OFF
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(Weft PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(Weft SYSTEM PRIVATE ${Polly_INCLUDE_DIRS})
separate_arguments(llvm_definitions NATIVE_COMMAND ${LLVM_DEFINITIONS})
target_compile_options(Weft PRIVATE ${llvm_definitions} -Wall -fno-exceptions
  # GCC reports this falsely in comparisons of std::optional.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<$<BOOL:${WEFT_WERROR}>:-Werror>
  # Most of Weft's time goes to isl, so more than -O1 only slows its own build.
  $<$<CONFIG:Release>:-O1>)
target_compile_definitions(Weft PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_precompile_headers(Weft PRIVATE Precompiled.h)

# libLLVM exports Polly and isl. Linking libPolly.a as well would register its options twice.
target_link_libraries(Weft PRIVATE LLVM)
if(WEFT_SANITIZE)
  target_compile_options(Weft PRIVATE -fsanitize=address,undefined -fno-sanitize=vptr
    -fno-sanitize-recover=all -g1 -UNDEBUG)
  target_link_options(Weft PRIVATE -fsanitize=address,undefined
    $<$<CXX_COMPILER_ID:Clang>:-shared-libsan>)
else()
  target_link_options(Weft PRIVATE LINKER:-z,defs)
endif()
