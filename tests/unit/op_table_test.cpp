#include "ir/op_table.hpp"

#include <gtest/gtest.h>

namespace spvlower {
namespace {

// Dead-code elimination removes an instruction that has no effects.
TEST(OpTable, UnlistedOpcodesHaveEveryEffect) {
  for (const Op op : {Op::Nop, Op::ControlBarrier, Op::EmitVertex, Op::Kill, Op::TraceRayKHR})
    EXPECT_EQ(get_op_info(op).effects, kAllEffects) << std::to_underlying(op);
}

}  // namespace
}  // namespace spvlower
