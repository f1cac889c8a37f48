#include "target/atomic_features.hpp"

#include "support/text.hpp"

namespace spvlower {

const Type* get_atomic_value_type(const Node& atomic) {
  return atomic.op == Op::AtomicStore ? atomic.operand(3)->type : atomic.type;
}

std::string get_atomic_feature(const Node& atomic) {
  const Type* type = get_atomic_value_type(atomic);
  if (type->is_vector()) return "shaderFloat16VectorAtomics";
  if (!type->is_float() && type->width != 64) return {};
  const StorageClass storage = atomic.operand(0)->type->storage();
  const bool is_shared =
      storage == StorageClass::Workgroup || storage == StorageClass::TaskPayloadWorkgroupEXT;
  const char* memory = storage == StorageClass::Image ? "Image" : is_shared ? "Shared" : "Buffer";
  const bool is_min_max = atomic.op == Op::AtomicFMinEXT || atomic.op == Op::AtomicFMaxEXT;
  return concat("shader", memory, type->is_float() ? "Float" : "Int", unsigned{type->width},
                atomic.op == Op::AtomicFAddEXT ? "AtomicAdd"
                : is_min_max                   ? "AtomicMinMax"
                                               : "Atomics");
}

}  // namespace spvlower
