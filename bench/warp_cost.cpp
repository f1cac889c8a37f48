#include "warp_cost.hpp"

#include "float64/cost_model.hpp"
#include "formats/spirv/reader.hpp"
#include "formats/spirv/writer.hpp"
#include "passes/legalize/version_interface.hpp"
#include "support/error.hpp"

namespace spvlower::bench {
namespace {

constexpr uint32_t kWarpSize = 32;

Value find_invocation_id(const Module& module) {
  for (Value global : module.globals) {
    const Annotation* annotation = global->find_decoration(Decoration::BuiltIn);
    if (annotation != nullptr && annotation->operands[0]->constant_value() ==
                                     std::to_underlying(BuiltIn::GlobalInvocationId))
      return global;
  }
  fail(ErrorCode::kBadOptions, "the shader must use gl_GlobalInvocationID");
}

Value add_counter_buffer(Module& module) {
  Type* block = module.make_block_type(module.word_array_type());
  Type* pointer = module.pointer_type(StorageClass::StorageBuffer, block);
  Value counters = module.make(Op::Variable, pointer, {pointer->operand(0)});
  module.decorate(*counters, Decoration::DescriptorSet, {0});
  module.decorate(*counters, Decoration::Binding, {kCounterBinding});
  module.globals.push_back(counters);
  return counters;
}

}  // namespace

CountingShader::CountingShader(std::span<const uint32_t> original) {
  Module module(original.size());
  read_module(original, module);
  Value id = find_invocation_id(module);
  const test::CostModel cost_model(module, id);
  Value counters = add_counter_buffer(module);
  Type* uint = module.uint_type();
  for (const Function* function : module.functions) {
    for (Block* block : function->order) {
      const auto first = static_cast<uint32_t>(get_counter_count());
      uint32_t& block_cost = block_costs.emplace_back();
      block->for_each_instruction([&](Value node) { block_cost += cost_model.get_cost(*node); });

      std::vector<Value> code;
      const auto add = [&](Op op, Type* type, Operands operands) {
        return code.emplace_back(module.make(op, type, operands));
      };
      Value lane = add(Op::CompositeExtract, uint,
                       {add(Op::Load, id->type->element, {id}), module.literal(0)});
      Value slot = add(Op::AccessChain, module.pointer_type(StorageClass::StorageBuffer, uint),
                       {counters, module.u32(0), add(Op::IAdd, uint, {lane, module.u32(first)})});
      add(Op::Store, module.none(),
          {slot, add(Op::IAdd, uint, {add(Op::Load, uint, {slot}), module.u32(1)})});
      for (Value node : code) block->body.push_back(node)->block = block;
    }
  }
  update_interface_lists(module);
  Words written;
  write_module(module, written);
  words.assign(written.begin(), written.end());
}

double CountingShader::get_mean_cost(std::span<const uint32_t> counters) const {
  double total = 0;
  for (size_t index = 0; index < get_counter_count(); index += kWarpSize) {
    total += 1.0 * block_costs[index / kWorkgroupSize] *
             std::ranges::max(counters.subspan(index, kWarpSize));
  }
  return total * kWarpSize / kWorkgroupSize;
}

}  // namespace spvlower::bench
