// A real Slurm site of one node, which runs from a temporary folder and listens on loopback alone.
#pragma once

#include <arpa/inet.h>
#include <array>
#include <cstdlib>
#include <iostream>
#include <list>
#include <netdb.h>
#include <pwd.h>

#include <fmt/core.h>

#include "tests/sim/tools/sweep/sweeps.hpp"
#include "tests/support/skip.hpp"

namespace hdcsim::test {

class SlurmSite {
 public:
  /// `limits` are lines of slurm.conf.
  explicit SlurmSite(const std::string& limits) {
    for (const char* program : {"munged", "mungekey", "slurmctld", "slurmd", "sbatch"}) {
      if (run({"sh", "-c", "command -v $0", program}).status != 0) give_up(program);
    }
    const Arguments isolated = loopback_prefix();
    // munged wants everyone to be able to reach its socket.
    std::filesystem::permissions(folder_.path(), static_cast<std::filesystem::perms>(0755));
    REQUIRE(run({"mungekey", "--create", "--keyfile=" + file("key")}).status == 0);
    start("munged", {"munged", "--foreground", "--socket=" + file("munge"),
                     "--key-file=" + file("key"), "--pid-file=" + file("munged.pid"),
                     "--seed-file=" + file("seed"), "--origin=127.0.0.1"});
    await([&] { return std::filesystem::exists(file("munge")); });
    folder_.write("slurm.conf", configuration() + limits + "\n");
    std::filesystem::create_directory(file("spool"));
    start("slurmctld", isolated + Arguments{"slurmctld", "-D"});
    start("slurmd", isolated + Arguments{"slurmd", "-D", "-N", "node"});
    await([&] { return run({"sinfo", "--noheader", "--format=%t"}).out == "idle\n"; });
  }
  SlurmSite(const SlurmSite&) = delete;
  SlurmSite& operator=(const SlurmSite&) = delete;
  /// A task would outlive the daemons.
  ~SlurmSite() { empty_queue(); }  // NOLINT(bugprone-exception-escape): if the test cannot fork

  void empty_queue() const {
    run({"scancel", "--user=" + std::to_string(getuid())});
    eventually([&] {
      const Reply queue = run({"squeue", "--noheader"});
      return queue.status != 0 || queue.out.empty();
    });
  }

  /// The command with an environment that knows this site and no other.
  [[nodiscard]] Arguments here(const Arguments& arguments) const {
    const char* path = std::getenv("PATH");
    return Arguments{"env", "-i",
                     fmt::format("PATH={}:/usr/sbin", path != nullptr ? path : "/usr/bin"),
                     "SLURM_CONF=" + file("slurm.conf")} +
           arguments;
  }
  Reply run(const Arguments& arguments) const {
    return Process(here(arguments), file("command.log")).finish();
  }

 private:
  [[nodiscard]] std::string file(const std::string& name) const { return folder_.path() / name; }

  [[noreturn]] static void give_up(const std::string& need) {
    if (std::getenv("HDCSIM_REQUIRE_SLURM") != nullptr) FAIL("this test needs " << need);
    skip(need);
  }

  /// The daemons listen on the address of the host's name, so they get a name of their own where
  /// that is not loopback.
  [[nodiscard]] Arguments loopback_prefix() const {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    const hostent* host = gethostbyname(name.data());
    if (host != nullptr &&
        std::string_view(host->h_addr_list[0], 4) == std::string_view("\x7f\0\0\1", 4))
      return {};
    Arguments prefix{"unshare", "--uts", "sh", "-c", "hostname localhost && exec \"$@\"", "sh"};
    if (run(prefix + Arguments{"true"}).status != 0)
      give_up("root, or a host name that is 127.0.0.1");
    return prefix;
  }

  static std::array<int, 2> free_ports() {
    std::array<int, 2> sockets{socket(AF_INET, SOCK_STREAM, 0), socket(AF_INET, SOCK_STREAM, 0)};
    std::array<int, 2> ports{};
    for (std::size_t i = 0; i < ports.size(); ++i) {
      sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
      socklen_t size = sizeof address;
      REQUIRE(bind(sockets[i], reinterpret_cast<sockaddr*>(&address), size) == 0);
      getsockname(sockets[i], reinterpret_cast<sockaddr*>(&address), &size);
      ports[i] = ntohs(address.sin_port);
    }
    for (const int open : sockets) close(open);
    return ports;
  }

  [[nodiscard]] std::string configuration() const {
    const std::array<int, 2> ports = free_ports();
    return fmt::format(R"(
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={2}
SlurmdPort={3}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={1}
SlurmdUser={1}
AuthInfo=socket={0}/munge
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=node NodeAddr=127.0.0.1 CPUs=3
PartitionName=usual Nodes=node Default=YES
PartitionName=chosen Nodes=node MaxTime=60
)",
                       folder_.path().string(), getpwuid(getuid())->pw_name, ports[0], ports[1]);
  }

  void start(const std::string& name, const Arguments& arguments) {
    daemons_.emplace_front(here(arguments), file(name + ".log"));
  }

  template <class Condition>
  void await(const Condition& condition) const {
    if (eventually(condition)) return;
    for (const Process& daemon : daemons_) UNSCOPED_INFO(daemon.output());
    FAIL("Slurm did not start");
  }

  TempDir folder_;
  std::list<Process> daemons_;
};

}  // namespace hdcsim::test
