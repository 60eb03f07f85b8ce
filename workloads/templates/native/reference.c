/* What the program should compute, one bit at a time. After a change, build it again:
 *
 *   cc -O2 -ffp-contract=off -shared -fPIC -o reference.so reference.c -lm
 */
#include "reference.h"

static int64_t dim;

/* Element i of the vector, once that is rotated by `places`. */
static int rotated(const uint64_t* vector, int64_t places, int64_t i) {
  const int64_t from = ((i - places) % dim + dim) % dim;
  return vector[from / 64] >> from % 64 & 1;
}

void hdcsim_reference(hdcsim_job* job) {
  dim = job->integer(job, "dim");
  const int64_t words = job->integer(job, "words");
  const int64_t symbols = job->integer(job, "symbols");
  const int64_t count = job->integer(job, "sequences.rows");
  const int32_t* sequences = (const int32_t*)job->buffer(job, "sequences", "i32");
  const uint64_t* items = (const uint64_t*)job->buffer(job, "items", "u64");
  uint64_t* codes = (uint64_t*)job->expected(job, "codes", "u64");
  int32_t* recalled = (int32_t*)job->expected(job, "recalled", "i32");
  if (job->integer(job, "sequences.columns") != 3) job->fail(job, "a sequence has three symbols");
  if (job->failed(job)) return;
  for (int64_t i = 0; i < 3 * count; ++i) {
    if (sequences[i] < 0 || sequences[i] >= symbols) job->fail(job, "a symbol has no item");
  }
  if (job->failed(job)) return;

  for (int64_t row = 0; row < count; ++row) {
    uint64_t* code = codes + row * words;
    for (int64_t i = 0; i < dim; ++i) {
      int ones = 0;
      for (int place = 0; place < 3; ++place)
        ones += rotated(items + sequences[3 * row + place] * words, place, i);
      code[i / 64] |= (uint64_t)(ones >= 2) << i % 64;
    }
    int64_t least = dim + 1;
    for (int32_t symbol = 0; symbol < symbols; ++symbol) {
      int64_t distance = 0;
      for (int64_t i = 0; i < dim; ++i)
        distance += rotated(code, -1, i) != rotated(items + symbol * words, 0, i);
      if (distance < least) {
        least = distance;
        recalled[row] = symbol;
      }
    }
  }
}

/* Optional: this sees what the simulated program computed. */
void hdcsim_score(hdcsim_job* job) {
  const int64_t count = job->integer(job, "sequences.rows");
  const int32_t* sequences = (const int32_t*)job->buffer(job, "sequences", "i32");
  const int32_t* recalled = (const int32_t*)job->buffer(job, "recalled", "i32");
  if (job->failed(job)) return;
  double right = 0;
  for (int64_t row = 0; row < count; ++row) right += recalled[row] == sequences[3 * row + 1];
  job->metric(job, "accuracy", right / (double)count);
}
