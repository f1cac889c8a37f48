#include "driver/oracles/kernel.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "driver/harness/contract.hpp"
#include "driver/harness/text.hpp"
#include "driver/oracles/float_format.hpp"
#include "support/compute.hpp"

namespace spvlower::test {
namespace {

constexpr size_t kWorkgroupSize = 64;

constexpr const char* kDeclarations = R"(
OpCapability Shader
OpCapability Int64
OpCapability Int16
OpCapability Int8
OpCapability Float64
OpCapability Float16
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %id %operands %results
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %id BuiltIn GlobalInvocationId
OpDecorate %slots ArrayStride 8
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %operands DescriptorSet 0
OpDecorate %operands Binding 0
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 1
%void = OpTypeVoid
%u1 = OpTypeBool
%u8 = OpTypeInt 8 0
%u16 = OpTypeInt 16 0
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%id_type = OpTypeVector %u32 3
%slots = OpTypeRuntimeArray %u64
%block = OpTypeStruct %slots
%block_pointer = OpTypePointer StorageBuffer %block
%slot_pointer = OpTypePointer StorageBuffer %u64
%id_pointer = OpTypePointer Input %id_type
%id = OpVariable %id_pointer Input
%operands = OpVariable %block_pointer StorageBuffer
%results = OpVariable %block_pointer StorageBuffer
%main_type = OpTypeFunction %void
%T_vector = OpTypeVector %T 2
%T_pair = OpTypeStruct %T %T
)";

constexpr const char* kLoadSlot = R"(
$slot_index = OpIAdd %u32 %index #u32:{1}
$slot = OpAccessChain %slot_pointer {0} #u32:0 $slot_index
$bits = OpLoad %u64 $slot
)";

constexpr const char* kIfDefined = R"(
$is_defined = OpINotEqual %u1 $bits #u64:0
OpSelectionMerge $merge None
OpBranchConditional $is_defined $then $merge
$then = OpLabel
{}
{}
OpStore $slot $wide
OpBranch $merge
$merge = OpLabel
)";

// Makes $value of $bits.
std::string make_load_conversion(Scalar type) {
  const std::string narrow = std::format(
      "$narrow = {} %u{} $bits\n", type.width == 64 ? "OpCopyObject" : "OpUConvert", type.width);
  return narrow + (type.is_float ? "$value = OpBitcast" : "$value = OpCopyObject") +
         " %T $narrow\n";
}

// Makes $wide of $r.
std::string make_store_conversion(Scalar type) {
  if (type.width == 1) {
    return "$wide = OpSelect %u64 $r #u64:1 #u64:0";
  }
  return std::format("$integer = {} %u{} $r\n$wide = {} %u64 $integer",
                     type.is_float ? "OpBitcast" : "OpCopyObject", type.width,
                     type.width == 64 ? "OpCopyObject" : "OpUConvert");
}

// Replaces each `#TYPE:VALUE` by an id, and returns the declarations of those ids.
std::string hoist_constants(std::string& body) {
  std::set<std::string> constants;
  for (size_t position = 0; (position = body.find('#', position)) != std::string::npos;) {
    const size_t colon = body.find(':', position);
    const size_t end = body.find_first_of(" \n", position);
    const std::string type = body.substr(position + 1, colon - position - 1);
    const std::string value = body.substr(colon + 1, end - colon - 1);
    constants.insert(std::format("%{0}_{1} = OpConstant %{0} {1}\n", type, value));
    body[position] = '%';
    body[colon] = '_';
  }
  return join(constants, "");
}

// Both buffers are rows of `count` slots: one for each operand, and one for each operation.
std::string make_kernel_text(Scalar type, const std::vector<Operation>& operations, size_t count) {
  std::string body =
      "%main = OpFunction %void None %main_type\n%entry = OpLabel\n"
      "%ids = OpLoad %id_type %id\n%index = OpCompositeExtract %u32 %ids 0\n";
  for (const char name : {'a', 'b', 'c'}) {
    const std::string load = std::format(kLoadSlot, "%operands", (name - 'a') * count);
    body += replace_all(replace_all(load + make_load_conversion(type), "$value", {'%', name}), "$",
                        {'%', name, '_'});
  }
  for (size_t row = 0; row < operations.size(); ++row) {
    const Operation& operation = operations[row];
    const std::string code = std::format(kLoadSlot, "%results", row * count) +
                             std::format(kIfDefined, replace_all(operation.code, ";", "\n"),
                                         make_store_conversion(operation.result));
    body += replace_all(replace_all(code, "%R", operation.result.id()), "$",
                        std::format("%row{}_", row));
  }
  body = replace_all(body, "#T", "#" + type.id().substr(1));
  const std::string constants = hoist_constants(body);
  return replace_all(kDeclarations + constants + body + "OpReturn\nOpFunctionEnd\n", "%T",
                     type.id());
}

bool are_equivalent(Scalar type, uint64_t actual, uint64_t expected) {
  return actual == expected ||
         (type.is_float && actual <= type.mask() && std::isnan(decode(type, actual)) &&
          std::isnan(decode(type, expected)));
}

}  // namespace

std::vector<std::string> wrong_results(Scalar type, const std::vector<Operation>& operations,
                                       std::vector<Operands> operands, const Request& request) {
  const size_t count = (operands.size() + kWorkgroupSize - 1) / kWorkgroupSize * kWorkgroupSize;
  operands.resize(count);
  std::vector<uint64_t> inputs;
  for (size_t operand = 0; operand < 3; ++operand) {
    for (Operands& set : operands) {
      inputs.push_back(set[operand]);
      set[operand] &= type.mask();
    }
  }
  std::vector<Answer> expected_results;
  std::vector<uint64_t> is_defined;
  for (const Operation& operation : operations) {
    for (const auto& [a, b, c] : operands) {
      is_defined.push_back(expected_results.emplace_back(operation.oracle(a, b, c)) ? 1 : 0);
    }
  }

  const Device& device = Device::get_shared(Driver::kSwiftShader);
  const Buffer input(device, std::as_bytes(std::span(inputs)));
  const Buffer output(device, std::as_bytes(std::span(is_defined)));
  run_compute(device,
              lower_and_check(assemble_module(make_kernel_text(type, operations, count)), request),
              {.bindings = {{{&input}}, {{&output}}},
               .groups = {static_cast<uint32_t>(count / kWorkgroupSize), 1, 1}});
  const auto results = reinterpret<uint64_t>(output.bytes());

  std::vector<std::string> failures;
  for (size_t row = 0; row < operations.size(); ++row) {
    const Scalar result = operations[row].result;
    for (size_t column = 0; column < count; ++column) {
      const size_t position = row * count + column;
      if (expected_results[position] &&
          !are_equivalent(result, results[position], *expected_results[position] & result.mask())) {
        failures.push_back(std::format("{} to {}: `{}` on {::#x} gives {:#x}, not {:#x}", type.id(),
                                       result.id(), operations[row].code, operands[column],
                                       results[position],
                                       *expected_results[position] & result.mask()));
        break;
      }
    }
  }
  return failures;
}

}  // namespace spvlower::test
