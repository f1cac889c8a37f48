#pragma once

#include "passes/memory/pointer_classes.hpp"
#include "passes/memory/type_view.hpp"
#include "rewrite/context.hpp"

// Decides, for each variable, whether its memory is rewritten and how.
namespace spvlower {

// The lowerings that can make memory be rewritten.
inline constexpr Lowerings kMemoryLowerings =
    kFeatures | kBlockLayouts | kSharedLayout | kRawAccessChains | kFloatAtomics;

struct RewrittenRoot {
  Value root;  // A variable or an OpBufferPointerEXT.
  Type* type;  // Of its memory; null if nothing states it.
  ViewOptions options;
  bool is_merged = false;  // A shared block, which becomes part of one array without a layout.
};

// The roots that the plan requires, or else `flat_variables` and the roots that share pointers with
// them, as flat views.
std::vector<RewrittenRoot> select_rewritten_roots(const Context& context,
                                                  const PointerClasses& classes,
                                                  std::span<const Value> flat_variables = {});

// Inlines the calls that pass or return a pointer into those roots, and removes the callees.
bool inline_calls_with_rewritten_pointers(Context& context,
                                          std::span<const Value> flat_variables = {});

bool may_rewrite_addresses(const Context& context);

// The type of the memory that a root declares; null for an untyped one that states none.
Type* get_root_type(const Node& root);

// 64-bit vectors and matrices of a lowered type, whose legalized types fit no explicit layout.
TypeFlags get_lowered_wide_vectors(const LoweringPlan& plan);

// Whether shared memory consists of blocks with explicit layouts, as buffers do.
bool has_workgroup_layout(const Module& module);

}  // namespace spvlower
