#pragma once

// Compiles a function, with all that it calls, for AVX2 and for any processor; the loader picks
// one. clang 19 leaves out the templates that only such a function uses, and then cannot link it.
#if defined(__x86_64__) && !defined(__clang__)
#define HDCSIM_NATIVE gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten
#else
#define HDCSIM_NATIVE
#endif
