// VkFFT in double precision on the first Vulkan device, against a direct sum in long double.
// The program has no layer-specific code.
#include <vkFFT.h>

#include <complex>
#include <cstdio>
#include <cstring>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace {

constexpr double kTolerance = 1e-14;
constexpr uint64_t kLengths[] = {64, 1024, 4096};

using Complex = std::complex<double>;

void check_status(int status, const char* operation) {
  if (status == 0) return;
  std::fprintf(stderr, "%s failed with %d\n", operation, status);
  std::exit(1);
}

#define REQUIRE(call, ...) check_status(call(__VA_ARGS__), #call)

struct Vulkan {
  Vulkan() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0,
                                             &application};
    REQUIRE(vkCreateInstance, &instance_info, nullptr, &instance);
    uint32_t count = 1;
    vkEnumeratePhysicalDevices(instance, &count, &physical);
    check_status(count == 0, "finding a device");

    const float priority = 1;
    const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
    const VkPhysicalDeviceFeatures features{.shaderFloat64 = VK_TRUE, .shaderInt64 = VK_TRUE};
    const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queues,
                                         .pEnabledFeatures = &features};
    REQUIRE(vkCreateDevice, physical, &device_info, nullptr, &device);
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    REQUIRE(vkCreateCommandPool, device, &pool_info, nullptr, &pool);
    const VkFenceCreateInfo fence_info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    REQUIRE(vkCreateFence, device, &fence_info, nullptr, &fence);
  }

  ~Vulkan() {
    vkDestroyFence(device, fence, nullptr);
    vkDestroyCommandPool(device, pool, nullptr);
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
  }

  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice device;
  VkQueue queue;
  VkCommandPool pool;
  VkFence fence;
};

void run_forward(Vulkan& vulkan, VkFFTApplication& fft) {
  const VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = vulkan.pool,
      .commandBufferCount = 1};
  VkCommandBuffer commands;
  REQUIRE(vkAllocateCommandBuffers, vulkan.device, &allocation, &commands);
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  REQUIRE(vkBeginCommandBuffer, commands, &begin);
  VkFFTLaunchParams launch{.commandBuffer = &commands};
  REQUIRE(VkFFTAppend, &fft, -1, &launch);
  REQUIRE(vkEndCommandBuffer, commands);
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands};
  REQUIRE(vkQueueSubmit, vulkan.queue, 1, &submit, VK_NULL_HANDLE);
  REQUIRE(vkQueueWaitIdle, vulkan.queue);
}

std::vector<Complex> compute_fft(Vulkan& vulkan, std::vector<Complex> signal) {
  VkFFTApplication fft{};
  VkFFTConfiguration configuration{.FFTdim = 1,
                                   .size = {signal.size()},
                                   .physicalDevice = &vulkan.physical,
                                   .device = &vulkan.device,
                                   .queue = &vulkan.queue,
                                   .commandPool = &vulkan.pool,
                                   .fence = &vulkan.fence};
  fft.configuration = configuration;
  uint64_t bytes = signal.size() * sizeof(Complex);
  VkBuffer buffer;
  VkDeviceMemory memory;
  REQUIRE(allocateFFTBuffer, &fft, &buffer, &memory, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
          VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, bytes);
  void* data;
  REQUIRE(vkMapMemory, vulkan.device, memory, 0, bytes, 0, &data);
  std::memcpy(data, signal.data(), bytes);

  fft = {};
  configuration.doublePrecision = 1;
  configuration.makeForwardPlanOnly = 1;
  configuration.buffer = &buffer;
  configuration.bufferSize = &bytes;
  REQUIRE(initializeVkFFT, &fft, configuration);
  run_forward(vulkan, fft);
  std::memcpy(signal.data(), data, bytes);

  deleteVkFFT(&fft);
  vkDestroyBuffer(vulkan.device, buffer, nullptr);
  vkFreeMemory(vulkan.device, memory, nullptr);
  return signal;
}

// In the Euclidean norm.
double get_relative_error(std::span<const Complex> signal, std::span<const Complex> spectrum) {
  using Exact = std::complex<long double>;
  const size_t length = signal.size();
  std::vector<Exact> roots(length);
  for (size_t i = 0; i < length; ++i) {
    roots[i] = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * i / length);
  }
  long double error = 0;
  long double total = 0;
  for (size_t k = 0; k < length; ++k) {
    Exact sum = 0;
    for (size_t i = 0; i < length; ++i) sum += Exact(signal[i]) * roots[i * k % length];
    error += std::norm(sum - Exact(spectrum[k]));
    total += std::norm(sum);
  }
  return static_cast<double>(std::sqrt(error / total));
}

}  // namespace

int main() {
  Vulkan vulkan;
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> sample(-1, 1);
  bool passed = true;
  for (const uint64_t length : kLengths) {
    std::vector<Complex> signal(length);
    for (Complex& value : signal) value = {sample(random), sample(random)};
    const double error = get_relative_error(signal, compute_fft(vulkan, signal));
    const bool is_accurate = error < kTolerance;
    std::printf("%5zu points: relative error %.1e %s\n", signal.size(), error,
                is_accurate ? "ok" : "WRONG");
    std::fflush(stdout);
    passed = passed && is_accurate;
  }
  return passed ? 0 : 1;
}
