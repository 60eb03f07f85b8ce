#include <string.h>

#include "reference.h"

HDCSIM_EXPORT void hdcsim_reference(hdcsim_job* job) {
  const int32_t* x = job->buffer(job, "x", "i32");
  int32_t* y = job->expected(job, "y", "i32");
  if (hdcsim_reference_version != HDCSIM_REFERENCE_VERSION) job->fail(job, "two versions");
  if (job->failed(job)) return;
  *y = *x + (int32_t)job->integer(job, "step");
}

HDCSIM_EXPORT void hdcsim_score(hdcsim_job* job) {
  const int32_t* y = job->buffer(job, "y", "i32");
  job->metric(job, "scaled", *y * job->real(job, "gain"));
  job->metric(job, "letters", (double)strlen(job->text(job, "note")));
}
