# grammar_test links what the generator makes of the sample files; the other tests run the generator.
set(sample ${CMAKE_CURRENT_LIST_DIR}/sample)
set(made ${PROJECT_BINARY_DIR}/generated/sample)
add_custom_command(
  OUTPUT ${made}/ops.c ${made}/kernels.c ${made}/ops.h ${made}/kernels.h
  COMMAND pirogue-gen --library sample --isa baseline,avx2 -o ${made} --ops ${sample}.ops.yaml --compat ${sample}.compat.yaml
  DEPENDS pirogue-gen ${sample}.ops.yaml ${sample}.compat.yaml)
target_sources(codegen_grammar_test PRIVATE ${made}/ops.c ${made}/kernels.c)

add_dependencies(codegen_command_test pirogue-gen)
target_compile_definitions(codegen_command_test PRIVATE GENERATOR="$<TARGET_FILE:pirogue-gen>")
