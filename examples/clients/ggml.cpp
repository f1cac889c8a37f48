// Products of quantised weights on ggml's Vulkan back end, against its CPU back end.
// The program has no layer-specific code.
#include <ggml-cpp.h>
#include <ggml-cpu.h>
#include <ggml-vulkan.h>

#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

namespace {

constexpr int64_t kRows = 64;
constexpr int64_t kDepth = 512;
// The back ends round the activations differently: the CPU's quantises them to 8 bits.
constexpr double kTolerance = 0.01;

struct Problem {
  ggml_type type;
  int64_t columns;
  std::vector<std::byte> weights;
  std::vector<float> activations;
};

std::vector<float> make_random_values(std::mt19937& random, int64_t count) {
  std::uniform_real_distribution<float> sample(-1, 1);
  std::vector<float> values(count);
  for (float& value : values) value = sample(random);
  return values;
}

Problem make_problem(std::mt19937& random, ggml_type type, int64_t columns) {
  std::vector<std::byte> weights(ggml_row_size(type, kDepth) * kRows);
  ggml_quantize_chunk(type, make_random_values(random, kRows * kDepth).data(), weights.data(), 0,
                      kRows, kDepth, nullptr);
  return {type, columns, weights, make_random_values(random, columns * kDepth)};
}

// All NaN if the back end fails.
std::vector<float> multiply(ggml_backend_t backend, const Problem& problem) {
  const ggml_context_ptr context(
      ggml_init({3 * ggml_tensor_overhead() + ggml_graph_overhead(), nullptr, true}));
  ggml_tensor* weights = ggml_new_tensor_2d(context.get(), problem.type, kDepth, kRows);
  ggml_tensor* activations =
      ggml_new_tensor_2d(context.get(), GGML_TYPE_F32, kDepth, problem.columns);
  ggml_tensor* product = ggml_mul_mat(context.get(), weights, activations);
  ggml_cgraph* graph = ggml_new_graph(context.get());
  ggml_build_forward_expand(graph, product);

  const ggml_backend_buffer_ptr memory(ggml_backend_alloc_ctx_tensors(context.get(), backend));
  ggml_backend_tensor_set(weights, problem.weights.data(), 0, ggml_nbytes(weights));
  ggml_backend_tensor_set(activations, problem.activations.data(), 0, ggml_nbytes(activations));
  std::vector<float> result(ggml_nelements(product), NAN);
  if (ggml_backend_graph_compute(backend, graph) == GGML_STATUS_SUCCESS) {
    ggml_backend_tensor_get(product, result.data(), 0, ggml_nbytes(product));
  }
  return result;
}

// In the Euclidean norm.
double get_relative_difference(const std::vector<float>& actual,
                               const std::vector<float>& expected) {
  double difference = 0;
  double total = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    difference += std::pow(actual[i] - expected[i], 2);
    total += std::pow(expected[i], 2);
  }
  return std::sqrt(difference / total);
}

}  // namespace

int main() try {
  const ggml_backend_ptr cpu(ggml_backend_cpu_init());
  const ggml_backend_ptr vulkan(ggml_backend_vk_init(0));
  std::mt19937 random(1);
  bool passed = true;
  for (const ggml_type type : {GGML_TYPE_F16, GGML_TYPE_Q4_0, GGML_TYPE_Q8_0, GGML_TYPE_Q4_K}) {
    for (const int64_t columns : {1, 32}) {
      const Problem problem = make_problem(random, type, columns);
      const double difference =
          get_relative_difference(multiply(vulkan.get(), problem), multiply(cpu.get(), problem));
      const bool is_accurate = difference < kTolerance;
      std::printf("%-4s matrix-%s: relative difference %.1e %s\n", ggml_type_name(type),
                  columns == 1 ? "vector" : "matrix", difference, is_accurate ? "ok" : "WRONG");
      std::fflush(stdout);
      passed = passed && is_accurate;
    }
  }
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
