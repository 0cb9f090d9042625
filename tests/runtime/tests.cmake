foreach(test runtime_allocation_test runtime_corpus_test translator_corpus_test)
  target_link_options(${test} PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign)
endforeach()
