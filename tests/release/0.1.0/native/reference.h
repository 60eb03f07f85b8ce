/* The interface between hdcsim and a native reference kernel of your own, in C or C++.
 *
 * Define hdcsim_reference(), build it with `cc -O2 -shared -fPIC -o reference.so reference.c`, and
 * name it in the workload file with `reference = "reference.so"`. Nothing needs linking.
 *
 * A buffer is row-major, little-endian and has no padding. Its type is named as in the workload:
 *
 *   i8 u8 i16 u16 i32 u32 i64 u64    int8_t to uint64_t
 *   f32 f64                          float and double
 *   f16 bf16                         the bit pattern, in a uint16_t
 *   e4m3 e5m2 e2m3 e3m2 e2m1 e8m0    the code, in the low bits of a uint8_t
 *
 * A binary hypervector of D bits is (D + 63) / 64 words of u64. Element i is bit i % 64 of word
 * i / 64, and the bits of the last word past D are 0.
 */
#ifndef HDCSIM_REFERENCE_H
#define HDCSIM_REFERENCE_H

/* NOLINTBEGIN: this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HDCSIM_REFERENCE_VERSION 1
#define HDCSIM_EXPORT __attribute__((visibility("default")))

/* What your functions are given. Pass it back as the first argument of each of its members.
 * It, and every pointer that it returns, lasts until your function returns.
 *
 * A wrong name or type gives 0, "" or NULL, and ends the run with a message once you return. So
 * ask for everything first, and return if failed() says so.
 */
typedef struct hdcsim_job hdcsim_job;
struct hdcsim_job {
  /* A parameter or a constant of the workload. A buffer's sizes are the constants NAME.rows,
   * NAME.columns, NAME.size and NAME.bytes. A boolean is 0 or 1, and real() reads integers too. */
  int64_t (*integer)(hdcsim_job* job, const char* name);
  double (*real)(hdcsim_job* job, const char* name);
  const char* (*text)(hdcsim_job* job, const char* name);

  /* A buffer's elements, which must be of `type`. */
  const void* (*buffer)(hdcsim_job* job, const char* name, const char* type);
  /* Where to write what a buffer should hold after the run. It starts as a copy of the buffer. */
  void* (*expected)(hdcsim_job* job, const char* name, const char* type);

  /* Adds a number to the run's metrics. */
  void (*metric)(hdcsim_job* job, const char* name, double value);

  /* Ends the run with this message and status 2, once you return. */
  void (*fail)(hdcsim_job* job, const char* message);
  /* Not 0 after fail(), or after any other call has gone wrong. */
  int (*failed)(hdcsim_job* job);
};

/* Yours to define. It is called before the first launch, and sees the buffers as they start. */
HDCSIM_EXPORT void hdcsim_reference(hdcsim_job* job);

/* Optional. It is called after the last launch, and sees the buffers as the simulated program left
 * them, for metrics such as accuracy. */
HDCSIM_EXPORT void hdcsim_score(hdcsim_job* job);

/* Including this header marks a library with the version that it was built for. */
HDCSIM_EXPORT __attribute__((weak)) extern const int hdcsim_reference_version;
const int hdcsim_reference_version = HDCSIM_REFERENCE_VERSION;

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
