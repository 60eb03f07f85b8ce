// Why an instruction issued no sooner.
#pragma once

#include "sim/tools/debug/followed_run.hpp"

namespace hdcsim::debug {

/// For the moment of FollowedRun::Listener::issuing.
std::string explain_stall(const FollowedRun& run, const FollowedThread& thread,
                          const IssueEvent& event);

}  // namespace hdcsim::debug
