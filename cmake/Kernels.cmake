# Kernels that are written once and compiled several times: for each element type, or each instruction set.
set(kernel_targets)

function(pirogue_kernel_variant target)
  if(NOT ARGN)
    add_library(${target} OBJECT base/version.c)
    return()
  endif()
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE pirogue_flags)
  add_dependencies(${target} pirogue_generated)
  set(kernel_targets ${kernel_targets} ${target} PARENT_SCOPE)
endfunction()

macro(pirogue_typed_kernels name type is_real)
  pirogue_glob(sources ${ARGN})
  pirogue_kernel_variant(pirogue_${name} ${sources})
  target_compile_definitions(pirogue_${name} PRIVATE
    PIR_ELEMENT=${type} PIR_ELEMENT_NAME=${name} PIR_ELEMENT_IS_REAL=${is_real})
  target_compile_options(pirogue_${name} PRIVATE -fwrapv) # integer tensors wrap, as they do in Paddle
endmacro()

pirogue_typed_kernels(f32 float 1 kernels/cpu/real/*.c kernels/cpu/number/*.c)
pirogue_typed_kernels(f64 double 1 kernels/cpu/real/*.c kernels/cpu/number/*.c)
pirogue_typed_kernels(i32 int32_t 0 kernels/cpu/number/*.c)
pirogue_typed_kernels(i64 int64_t 0 kernels/cpu/number/*.c)

set(baseline_flags)
set(avx2_flags -mavx2 -mfma)
set(avx512_flags -mavx512f -mavx512vl -mavx512dq -mavx512bw -mfma)
pirogue_glob(simd_sources kernels/cpu/simd/*.c)
foreach(isa ${simd_isas})
  pirogue_kernel_variant(pirogue_${isa} ${simd_sources})
  target_compile_definitions(pirogue_${isa} PRIVATE PIR_ISA=${isa})
  target_compile_options(pirogue_${isa} PRIVATE ${${isa}_flags} -ffp-contract=fast)
endforeach()
