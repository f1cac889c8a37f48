/* spirv-lower's C API: SPIR-V in, SPIR-V or a diagnostic out.
 *
 * Every function is thread-safe. The library keeps no global state, and no exception leaves it. */
#ifndef SPVLOWER_SPVLOWER_H
#define SPVLOWER_SPVLOWER_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SPVLOWER_BUILDING_SHARED)
#define SPVLOWER_API __declspec(dllexport)
#elif defined(SPVLOWER_BUILDING_SHARED)
#define SPVLOWER_API __attribute__((visibility("default")))
#else
#define SPVLOWER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A set of lowerings. Features have the constants below; spvlower_lowering_at lists the classes of
 * operation too. A bit keeps its meaning in later releases. Lowerings that have no bit are
 * requested through `lower_names` or a device. */
typedef uint64_t spvlower_set;

enum {
  SPVLOWER_INT64 = 1 << 0,
  SPVLOWER_FLOAT64 = 1 << 1,
  SPVLOWER_INT16 = 1 << 2,
  SPVLOWER_INT8 = 1 << 3,
  SPVLOWER_FLOAT16 = 1 << 4,
  SPVLOWER_STORAGE16 = 1 << 5,
  SPVLOWER_STORAGE8 = 1 << 6,
  SPVLOWER_ALL_FEATURES = (1 << 7) - 1
};

/* Larger modules are rejected. */
enum { SPVLOWER_MAX_MODULE_BYTES = 256 << 20 };

typedef struct spvlower_lowering {
  const char* name; /* In lower case, as `--lower` takes it. */
  const char* description;
  spvlower_set set; /* Several bits for a family; 0 if the lowering has no bit. */
} spvlower_lowering;

typedef enum spvlower_status {
  SPVLOWER_OK = 0,
  SPVLOWER_CANNOT_LOWER = 1,         /* A well-formed module that cannot be lowered as requested. */
  SPVLOWER_NEEDS_SPECIALIZATION = 2, /* It can be, given the value of a specialization constant. */
  SPVLOWER_MALFORMED_INPUT = 3,      /* Not SPIR-V, invalid, or past a limit. */
  SPVLOWER_BAD_OPTIONS = 4,
  SPVLOWER_OUT_OF_MEMORY = 5,
  SPVLOWER_INTERNAL_ERROR = 6
} spvlower_status;

enum {
  SPVLOWER_FP64_EXACT = 0,
  SPVLOWER_FP64_FAST = 1,
  SPVLOWER_FP64_F32 = 2,
  SPVLOWER_FP64_PAIR = 3
};
enum { SPVLOWER_FP16_EXACT = 0, SPVLOWER_FP16_F32 = 1 };

enum {
  /* Also apply the rewrite rules that may change a float result. */
  SPVLOWER_FLAG_INEXACT = 1 << 0,
  /* Specialize each specialization constant that is given no value to its default. */
  SPVLOWER_FLAG_DEFAULT_SPECIALIZATION = 1 << 1,
  /* Ignore values for ids that the module lacks, as Vulkan does. */
  SPVLOWER_FLAG_IGNORE_UNKNOWN_SPECIALIZATION = 1 << 2,
  /* Write no module; fill `needs` and, for a device, `missing`. */
  SPVLOWER_FLAG_CHECK = 1 << 3,
  /* Fill `costs`. */
  SPVLOWER_FLAG_REPORT = 1 << 4,
  /* Fill `passes`. */
  SPVLOWER_FLAG_STATS = 1 << 5,
  /* Verify the IR after every pass; for debugging the compiler. */
  SPVLOWER_FLAG_VERIFY_PASSES = 1 << 6,
  /* The range of every storage buffer descriptor is a multiple of 4 bytes. Required to lower the
   * length of a runtime array whose elements can end inside a 32-bit word. */
  SPVLOWER_FLAG_ALIGNED_RANGES = 1 << 7,
  /* Fill `features`, `size_multiples`, `vertex_formats`, `subgroup_size` and `uses_atomic_locks`.
   */
  SPVLOWER_FLAG_HOST_REQUIREMENTS = 1 << 8,
  /* The device rounds a 32-bit Fma once, which makes SPVLOWER_FP64_PAIR cheaper. */
  SPVLOWER_FLAG_ASSUME_FUSED_FMA = 1 << 9
};

/* What a Vulkan device supports: a version, and a value for each feature, extension, property and
 * limit, by its name in the Vulkan specification. A device may be shared between threads as long as
 * none of them modifies it. */
typedef struct spvlower_device spvlower_device;

/* The value for the specialization constant with this SpecId. */
typedef struct spvlower_specialization {
  uint32_t id;
  const char* text; /* "12", "-3", "0xff", "1.5" or "true"; or NULL to use `data`. */
  const void* data; /* Bytes, as in VkSpecializationInfo. */
  size_t size;
} spvlower_specialization;

typedef struct spvlower_binding {
  uint32_t set;
  uint32_t binding;
} spvlower_binding;

/* Start from SPVLOWER_OPTIONS_INIT. Later releases add members at the end only. */
typedef struct spvlower_options {
  size_t size; /* sizeof(spvlower_options) */
  spvlower_set lower;
  uint32_t fp64;  /* SPVLOWER_FP64_* */
  uint32_t fp16;  /* SPVLOWER_FP16_* */
  uint32_t flags; /* SPVLOWER_FLAG_* */
  const spvlower_specialization* specializations;
  size_t specialization_count;
  const char* dump_ir; /* A pass's name, or "all": the IR after it goes to `ir`. May be NULL. */
  /* What this device lacks is lowered in addition to `lower`, which is then usually set to 0.
   * SPVLOWER_OK then means that the device may be given the output. May be NULL. */
  const spvlower_device* device;
  const char* lower_names; /* Further lowerings, as `--lower` takes them. May be NULL. */
  /* The estimated machine code that 64-bit emulation may take inline. Beyond it, cold code runs
   * from a table, which compiles faster and runs slower. 0 is the default; SIZE_MAX is unlimited.
   */
  size_t inline_budget_kib;
  /* A storage buffer of zero-initialized words that 64-bit buffer atomics may use as locks. May be
   * NULL. */
  const spvlower_binding* atomic_locks;
} spvlower_options;

#define SPVLOWER_OPTIONS_INIT \
  {sizeof(spvlower_options), SPVLOWER_ALL_FEATURES, 0, 0, 0, NULL, 0, NULL, NULL, NULL, 0, NULL}

/* Strings are never NULL. They come from the module and may hold any bytes, so escape them before
 * showing them. What is unknown is "" or 0. */
typedef struct spvlower_place {
  const char* function;
  const char* file;
  uint32_t line;
} spvlower_place;

/* One use of something that the options request to lower. */
typedef struct spvlower_need {
  const char* lowering;    /* The feature or class. */
  const char* instruction; /* Such as "OpIMul"; "OpCapability" if it is only declared. */
  spvlower_place place;
} spvlower_need;

/* Something that the device lacks and that cannot be lowered. */
typedef struct spvlower_missing {
  const char* requirement; /* Such as "shaderClipDistance"; "" if a lowering rejected the module. */
  const char* cause;       /* What needs it, or the lowering's message. Escaped. */
  spvlower_place place;
} spvlower_missing;

/* The size of this binding's buffer and its descriptor range must be multiples of `bytes`. */
typedef struct spvlower_size_multiple {
  uint32_t set;
  uint32_t binding;
  uint32_t bytes;
} spvlower_size_multiple;

/* The vertex attribute at this location must have another format. */
typedef struct spvlower_vertex_format {
  uint32_t location;
  const char* format; /* Such as "VK_FORMAT_R32G32_UINT". */
} spvlower_vertex_format;

/* The instructions of one source line, or of one function where there are no lines. A call to an
 * emulation helper function counts as that function's instructions. */
typedef struct spvlower_cost {
  spvlower_place place;
  uint64_t before;
  uint64_t after;
} spvlower_cost;

typedef struct spvlower_pass_stats {
  const char* name;
  uint64_t nanoseconds;
  uint64_t instructions; /* In functions, after the pass. */
} spvlower_pass_stats;

/* Made by the library, which may add members at the end. */
typedef struct spvlower_result {
  spvlower_status status;
  const char* message;   /* The cause and location, with control characters escaped; "" if OK. */
  const uint32_t* words; /* The module, in the host's byte order. */
  size_t word_count;
  const char* ir;
  const spvlower_need* needs;
  size_t need_count;
  const spvlower_cost* costs; /* Largest growth first. */
  size_t cost_count;
  const spvlower_pass_stats* passes;
  size_t pass_count;
  const char* const* lowerings; /* The names of those that the options and the device select. */
  size_t lowering_count;
  const spvlower_missing* missing; /* Also filled when the status is SPVLOWER_CANNOT_LOWER. */
  size_t missing_count;
  const char* const* features; /* The Vulkan features and extensions to enable. */
  size_t feature_count;
  const spvlower_size_multiple* size_multiples;
  size_t size_multiple_count;
  const spvlower_vertex_format* vertex_formats;
  size_t vertex_format_count;
  uint32_t subgroup_size; /* 1 if each invocation is its own subgroup; 0 if it is the device's. */
  int uses_atomic_locks;  /* Whether the output has the binding `options.atomic_locks`. */
  const char* wgsl;       /* For the device "webgpu", instead of `words`; else "". */
  const char* wgsl_pipeline_description; /* JSON with the bind group layouts; else "". */
} spvlower_result;

/* Lowers the `size` bytes at `code`, which may be unaligned and in either byte order. NULL options
 * mean the defaults. Never returns NULL; give the result to spvlower_result_free. */
SPVLOWER_API const spvlower_result* spvlower_lower(const void* code, size_t size,
                                                   const spvlower_options* options);

SPVLOWER_API void spvlower_result_free(const spvlower_result* result);

/* 0 if `options` select nothing that the module has, so that it can be used as it is; else 1.
 * Reads only the module's capabilities, unless they allow narrow storage or float controls that
 * `options` may select. */
SPVLOWER_API int spvlower_may_need_lowering(const void* code, size_t size,
                                            const spvlower_options* options);

/* The features whose capabilities a module declares. Reads only the module's first instructions. */
SPVLOWER_API spvlower_set spvlower_declared_features(const void* code, size_t size);

/* 1 if it declares this SPIR-V capability, else 0; for devices that have part of a feature. */
SPVLOWER_API int spvlower_declares_capability(const void* code, size_t size, uint32_t capability);

/* Each feature and class in turn; NULL past the last. */
SPVLOWER_API const spvlower_lowering* spvlower_lowering_at(size_t index);

/* A device with only what this Vulkan version guarantees. `api_version` is packed as in
 * VkPhysicalDeviceProperties. NULL if out of memory. */
SPVLOWER_API spvlower_device* spvlower_device_create(uint32_t api_version);

/* A device that supports everything until spvlower_device_set_value says otherwise, for callers
 * that know only what is missing. NULL if out of memory. */
SPVLOWER_API spvlower_device* spvlower_device_create_unrestricted(void);

/* A built-in target as `--target` takes it, such as "android-2022" or "webgpu+f16". Fails as the
 * next function does. */
SPVLOWER_API spvlower_device* spvlower_device_create_builtin(const char* name, char* message,
                                                             size_t message_size);

/* A device with what a profile guarantees. `json` is the `size` bytes of a Vulkan Profiles file,
 * such as `vulkaninfo --json` writes. `profile_name` may be NULL if the file has one profile. A
 * required profile that is neither in the file nor built in counts as empty.
 * Returns NULL on failure, and then writes the cause to `message`, truncated to `message_size`
 * bytes with the terminator. `message` may be NULL. */
SPVLOWER_API spvlower_device* spvlower_device_create_from_profile(const char* json, size_t size,
                                                                  const char* profile_name,
                                                                  char* message,
                                                                  size_t message_size);

/* Sets a feature ("shaderInt64"), an extension ("VK_KHR_spirv_1_4") or a Boolean property
 * ("shaderDenormPreserveFloat32") to 0 or 1, a mask ("subgroupSupportedOperations") to its bits,
 * or a limit ("maxComputeSharedMemorySize", "maxComputeWorkGroupSize[0]") to its value. The two
 * float-control independence properties are 0 for none, 1 for 32-bit only and 2 for all. Names that
 * no shader depends on are accepted and have no effect. */
SPVLOWER_API spvlower_status spvlower_device_set_value(spvlower_device* device, const char* name,
                                                       uint64_t value);

/* Afterwards, `device` supports only what both did. */
SPVLOWER_API spvlower_status spvlower_device_intersect(spvlower_device* device,
                                                       const spvlower_device* other);

/* 0 for what the device lacks. */
SPVLOWER_API uint64_t spvlower_device_get_value(const spvlower_device* device, const char* name);

SPVLOWER_API void spvlower_device_free(spvlower_device* device);

/* Such as "0.1.0". */
SPVLOWER_API const char* spvlower_version(void);

#ifdef __cplusplus
}
#endif

#endif
