// Edits the control flow of the test shaders in ways that must not change their results.
#include <gtest/gtest.h>

#include "analysis/verifier.hpp"
#include "driver/harness/random.hpp"
#include "driver/harness/shader_case.hpp"
#include "formats/spirv/reader.hpp"
#include "formats/spirv/writer.hpp"
#include "passes/passes.hpp"
#include "rewrite/cfg_editor.hpp"
#include "rewrite/inliner.hpp"
#include "rewrite/rebuild.hpp"
#include "rewrite/structured.hpp"

namespace spvlower::test {
namespace {

size_t count_instructions(const Module& module, Op op) {
  size_t count = 0;
  for (const Function* function : module.functions)
    function->for_each_instruction([&](Value node) { count += node->op == op ? 1 : 0; });
  return count;
}

void split_blocks(Module& module, Random& random) {
  for (Function* function : module.functions) {
    for (Block* block : function->order) {
      if (block->is_loop_header() && random.below(2) == 0) split_loop_header(module, *block);
    }
    update_control_flow(module, *function);
    for (Block* block : function->order)
      split_block(module, *block, random.below(block->body.size() + 1));
    update_control_flow(module, *function);
  }
}

// Each call goes to a copy of its callee.
void clone_callees(Module& module) {
  NodeMap<Value> copies;
  for (const Function* function : std::vector(module.functions)) {
    function->for_each_instruction([&](Value node) {
      if (node->op != Op::FunctionCall) return;
      Value& copy = copies[node->operand(0)];
      if (copy == nullptr) copy = clone_function(module, *as_function(node->operand(0)));
      node->operand(0) = copy;
    });
  }
}

// Executes each store in the second of two loop iterations, and ends each block with a loop.
class StoreWrapper : public Rewriter {
 public:
  explicit StoreWrapper(Builder& builder) : builder_(builder), module_(builder.module()) {}

  Value rewrite(Node& node) override {
    if (node.op != Op::Store) return nullptr;
    for_each_index(builder_, module_.u32(2), [&](Value index) {
      if_(builder_, builder_.emit(Op::IEqual, module_.bool_type(), {index, module_.u32(1)}),
          [&] { builder_.keep(node); });
    });
    return module_.none();
  }

  void leave(Block& /*block*/) override {
    for_each_index(builder_, module_.u32(1), [](Value) {});
  }

 private:
  Builder& builder_;
  Module& module_;
};

void wrap_stores(Context& context) {
  for (Function* function : context.module.functions) {
    Builder builder(context, *function);
    StoreWrapper wrapper(builder);
    rebuild(builder, wrapper);
  }
}

class ControlFlowEditing : public testing::TestWithParam<std::filesystem::path> {
 protected:
  Words write_valid(Module& module) const {
    verify(module);
    spvlower::Words written;
    write_module(module, written);
    const Words words(written.begin(), written.end());
    EXPECT_EQ(get_validation_errors(words, shader_.validator), "");
    return words;
  }

  void check_edit(FunctionRef<void(Context&)> edit) const {
    Module module(original_.size());
    read_module(original_, module);
    Context context(module, {});
    promote_locals(context);
    eliminate_dead_code(context);
    edit(context);
    const Words edited = write_valid(module);
    if (HasFailure() || !shader_.runs || !shader_.reference.empty()) return;
    const auto run = [&](const Words& words) {
      return execute(Driver::kLavapipe, {words}, shader_.specializations, shader_.entry_points[0]);
    };
    expect_same_results(run(edited), run(original_));
  }

  const ShaderCase shader_{GetParam()};
  const Words original_ = shader_.compile(shader_.compiler[0])[0];
};

TEST_P(ControlFlowEditing, InliningAfterSplittingKeepsResults) {
  check_edit([](Context& context) {
    Random random(test_seed());
    split_blocks(context.module, random);
    clone_callees(context.module);
    verify(context.module);
    inline_calls(context.module, [](const Node&) { return true; });
    eliminate_dead_code(context);
    EXPECT_EQ(count_instructions(context.module, Op::FunctionCall), 0U);
  });
}

TEST_P(ControlFlowEditing, ConstructsEmittedInARebuildKeepResults) {
  check_edit([](Context& context) {
    const size_t loop_count = count_instructions(context.module, Op::LoopMerge);
    wrap_stores(context);
    EXPECT_GT(count_instructions(context.module, Op::LoopMerge), loop_count);
  });
}

std::vector<std::filesystem::path> find_compute_cases() {
  std::vector<std::filesystem::path> paths = find_cases(SPVLOWER_CASES_DIR);
  std::erase_if(paths, [](const std::filesystem::path& path) {
    const std::string directory = path.parent_path().filename().string();
    if (directory != "control" && directory != "int64" && directory != "memory" &&
        directory != "modules") {
      return true;
    }
    const ShaderCase shader(path);
    return !shader.rejection.empty() || shader.stages.size() > 1;
  });
  return paths;
}

INSTANTIATE_TEST_SUITE_P(Cases, ControlFlowEditing, testing::ValuesIn(find_compute_cases()),
                         [](const auto& test) {
                           return test.param.parent_path().filename().string() + "_" +
                                  test.param.stem().string();
                         });

}  // namespace
}  // namespace spvlower::test
