package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.jobs.JobStatus;
import dev.weir.event.Control;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Carries out each kind of {@link Fault}, and returns without waiting for Weir to recover. */
final class Strikes {
  /** Longer than a page's ordinary retries last, so those alone cannot outlast an outage. */
  private static final Duration SHORTEST_OUTAGE = Duration.ofSeconds(4);

  private static final int OUTAGE_BACKLOG = 40;

  private final FaultRig rig;
  private final Watch watch;
  private final Workload workload;
  private final Duration session;
  private final Random random;
  private final Consumer<String> log;
  private int losses;
  private int outages;
  private int duringOutages;

  Strikes(FaultRig rig, Random random, Consumer<String> log) {
    this.rig = rig;
    this.random = random;
    this.log = log;
    watch = rig.watch;
    workload = rig.workload;
    session = rig.settings.session();
  }

  /** How many further faults have struck while a host was down. */
  int duringOutages() {
    return duringOutages;
  }

  void strike(Fault fault) throws IOException {
    strike(fault, any(rig.instances));
  }

  private void strike(Fault fault, Jvm victim) throws IOException {
    log.accept(fault.name());
    switch (fault) {
      case KILL -> {
        victim.kill();
        victim.start();
      }
      case PAUSE -> {
        victim.signal("STOP");
        watch.during(session.plusSeconds(1).plus(upTo(session)));
        victim.signal("CONT");
      }
      case SCALE -> {
        watch.until("an instance to start", victim::ready);
        assertThat(victim.terminate()).as(victim.output()).isZero();
        watch.during(upTo(session));
        victim.start();
      }
      case WIPE -> {
        victim.kill();
        victim.wipe();
        victim.start();
      }
      case BROKER_RESTART -> {
        if (rig.brokers.replicated()) {
          killOneOfTheBrokers();
        } else {
          Jvm only = rig.brokers.nodes.get(0);
          only.kill();
          only.start().awaitReady();
        }
      }
      case LOST_OFFSETS -> loseOffsets(inTurn(OffsetLoss.values(), losses++), victim);
      case HOST_OUTAGE -> takeHostDown(inTurn(SiteHost.Outage.values(), outages++));
      case JOB_PAUSE -> pauseAJob(victim);
      case JOB_RETRY -> retryAJob(victim);
    }
  }

  /** A host is paused too, and an instance loses its disk meanwhile. */
  private void pauseAJob(Jvm victim) throws IOException {
    SteeredJobs jobs = rig.steered;
    String id = jobs.newId();
    String host = rig.site.host(random.nextInt(FaultRig.HOSTS)).address.getHostString();
    jobs.send(Control.of(Control.Verb.PAUSE, id).toJson());
    jobs.send(new Control(Control.Verb.PAUSE, host, true, null).toJson());
    jobs.sendEvents(id);
    workload.sendMore();
    strike(Fault.WIPE, victim);
    watch.until("the instances to settle", rig::settled);
    watch.during(Duration.ofSeconds(2));
    watch.until(
        "the job's record",
        () -> jobs.status(id).filter(job -> job.state() == JobStatus.State.PAUSED).isPresent());
    assertThat(jobs.answers(id, Answer.Kind.RESULTS)).as("results of a paused job").isEmpty();
    jobs.send(Control.of(Control.Verb.RESUME, id).toJson());
    jobs.send(new Control(Control.Verb.RESUME, host, true, null).toJson());
  }

  /** The retry is asked for twice, and an instance is killed while it runs. */
  private void retryAJob(Jvm victim) throws IOException {
    SteeredJobs jobs = rig.steered;
    String id = jobs.newId();
    jobs.breakSome(id);
    jobs.sendEvents(id);
    watch.until(
        "the job to end",
        () -> jobs.status(id).filter(job -> job.state() == JobStatus.State.DONE).isPresent());
    watch.during(Duration.ZERO);
    assertThat(jobs.answers(id, Answer.Kind.FAILURES)).hasSize(SteeredJobs.BROKEN);
    rig.site.broken.clear();
    jobs.send(Control.of(Control.Verb.RETRY, id).toJson());
    jobs.send(Control.of(Control.Verb.RETRY, id).toJson());
    watch.during(upTo(Duration.ofMillis(500)));
    strike(Fault.KILL, victim);
  }

  /** The victim is a leader, and it stays away until answers have flowed without it. */
  private void killOneOfTheBrokers() throws IOException {
    Brokers brokers = rig.brokers;
    watch.until(
        "every replica to catch up",
        () -> brokers.nodes.stream().allMatch(Jvm::ready) && brokers.inSync(rig.weir.admin));
    int id = any(brokers.leaders(rig.weir.admin));
    workload.sendMore();
    log.accept("  broker " + id + " dies");
    brokers.nodes.get(id).kill();
    watch.until("new leaders", () -> !brokers.leaders(rig.weir.admin).contains(id));
    long before = workload.checklist.records();
    workload.sendMore();
    watch.until("answers without broker " + id, () -> workload.checklist.records() > before);
    watch.during(upTo(Duration.ofSeconds(3)));
    log.accept("  broker " + id + " returns");
    brokers.nodes.get(id).start();
  }

  private void loseOffsets(OffsetLoss loss, Jvm victim) throws IOException {
    // Now and then one instance does not get to commit, or to leave the group.
    if (random.nextInt(3) == 0) {
      victim.kill();
    }
    rig.instances.forEach(Jvm::askToStop);
    rig.instances.forEach(Jvm::exitCode);
    workload.sendMore();
    watch.until("the engine's group to be empty", () -> rig.weir.members() == 0);
    log.accept("  " + loss);
    watch.until(
        "Kafka to change the offsets",
        () -> {
          loss.applyTo(rig.weir);
          return true;
        });
    for (Jvm instance : rig.instances) {
      instance.start();
    }
    // A fault that came before the instances had joined would find no group.
    watch.until("an instance to start", () -> rig.instances.stream().anyMatch(Jvm::ready));
  }

  /** In three outages of four another fault strikes too, aimed at the host's owner. */
  private void takeHostDown(SiteHost.Outage outage) throws IOException {
    // Connections start from the first host's address, and one could take its port meanwhile.
    int host = 1 + random.nextInt(FaultRig.HOSTS - 1);
    List<Site.Gate> gates = buildBacklog(host);
    AtomicReference<Jvm> owner = new AtomicReference<>();
    watch.until(
        "the host to have an owner",
        () -> {
          rig.owner(host).ifPresent(owner::set);
          return owner.get() != null;
        });
    log.accept("  " + outage + " at " + rig.site.url(host, ""));
    rig.site.host(host).fail(outage);
    gates.forEach(Site.Gate::open);
    workload.sendMore();
    watch.during(SHORTEST_OUTAGE);
    List<Fault> others =
        rig.settings.kinds().stream().filter(k -> k.compareTo(Fault.HOST_OUTAGE) < 0).toList();
    if (outages % 4 != 0 && !others.isEmpty()) {
      strike(
          others.get(Math.floorMod(rig.settings.seed() + duringOutages++, others.size())),
          owner.get());
      // Whoever has the host now must meet the outage too.
      watch.until("the instances to settle", rig::settled);
    }
    watch.during(Duration.ofSeconds(2).plus(upTo(Duration.ofSeconds(2))));
    rig.site.host(host).recover();
    log.accept("  the host is back");
  }

  /**
   * Weir waits only for a host that has answered since its queue was last empty. So the site holds
   * one page back while it answers a second, and then holds all pages back until many are queued.
   */
  private List<Site.Gate> buildBacklog(int host) {
    watch.until("the instances to settle", rig::settled);
    int held = workload.nextPage();
    Site.Gate one = rig.site.hold(host, "/page/" + held);
    workload.sendToHost(host, held + 1);
    watch.until("a request for page " + held, () -> one.arrivals() > 0);
    int answered = workload.nextPage();
    workload.sendToHost(host, answered + 1);
    watch.until("the answer to event " + answered, () -> workload.checklist.isAnswered(answered));
    Site.Gate all = rig.site.hold(host, ".*");
    workload.sendToHost(host, workload.sent() + OUTAGE_BACKLOG);
    watch.until(
        "several requests to wait at the host", () -> all.arrivals() >= Instance.PER_HOST - 1);
    return List.of(one, all);
  }

  /** The variants of a fault take turns, and the seed sets the first. */
  private <T> T inTurn(T[] variants, int turn) {
    return variants[Math.floorMod(rig.settings.seed() + turn, variants.length)];
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Duration upTo(Duration longest) {
    return Duration.ofMillis(random.nextLong(longest.toMillis()));
  }
}
