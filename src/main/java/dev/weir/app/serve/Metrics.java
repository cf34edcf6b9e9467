package dev.weir.app.serve;

import dev.weir.app.engine.Instance;
import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.lag.ActivitySample;
import dev.weir.limit.ResidentMemory;
import dev.weir.page.runtime.Meters;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Page;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.InstanceOffer;
import dev.weir.stage.job.outgoing.MissingFields;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.File;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * A service's Prometheus metrics. No label holds a host or an id. Counters count records as they
 * are sent, so those of a transaction that a crash undoes are counted too.
 */
public final class Metrics implements Meters {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<Reason, Counter> failures = new EnumMap<>(Reason.class);
  private final RecipeMeters recipes = new RecipeMeters(registry);
  private final Counter results;
  private final Counter retries;
  private final Counter logins;
  private final Counter proxyFailures;
  private final Timer fetches;
  private final Timer extractions;
  private final Timer renderings;
  private final Counter browserRestarts;

  /** Only the names in the service's recipes become labels, so no event or page can add one. */
  public Metrics(Map<String, Query> named) {

    registry
        .config()
        .meterFilter(
            new MeterFilter() {
              @Override
              public Meter.Id map(Meter.Id id) {
                return id.withName("weir." + id.getName());
              }
            });
    results = counter("results", "Results sent");
    retries = counter("retries", "Requests tried again");
    logins = counter("logins", "Login forms sent");
    proxyFailures = counter("proxy.failures", "Requests after which a proxy of a pool rests");
    for (Reason reason : Reason.values()) {
      failures.put(reason, counter("failures", "Failures sent", "reason", reason.json()));
    }

    follow(named);
    fetches = timer("fetch", "From a request's start to its outcome");
    extractions = timer("extract", "Parsing and querying one whole page");
    renderings = timer("render", "One page's time in the browser");
    browserRestarts = counter("browser.restarts", "Starts of the browser after it has died");
    gauge(
        "resident.memory.bytes",
        "Resident memory, native parts included",
        () -> ResidentMemory.now().stream().asDoubleStream().findAny().orElse(Double.NaN));
    new JvmMemoryMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  /** Takes the recipes that are in use from now on. */
  void follow(Map<String, Query> named) {
    recipes.follow(named);
  }

  InstanceOffer offer(Defaults defaults) {
    return recipes.offer(defaults);
  }

  ActivitySample.Work totals(Instance instance) {
    return new ActivitySample.Work(
        extractions.count(),
        (long) results.count(),
        (long) failures.values().stream().mapToDouble(Counter::count).sum(),
        instance.workers().inFlight(),
        instance.engine().summary().waiting(),
        ResidentMemory.now().orElse(0));
  }

  /** Adds the gauges of a started engine. */
  public void watch(Instance instance, BooleanSupplier sitesSound, BooleanSupplier recipesSound) {
    Engine engine = instance.engine();
    File data = instance.data().root().toFile();
    gauge(
        "sites.sound",
        "0 while a change of " + Flag.SITES + " cannot be taken up",
        () -> sitesSound.getAsBoolean() ? 1 : 0);
    gauge(
        "recipes.sound",
        "0 while a file under " + Flag.RECIPES + " is not in use",
        () -> recipesSound.getAsBoolean() ? 1 : 0);
    gauge("backlog", "Unanswered events of the whole deployment", engine::backlog);
    gauge("in.flight", "Requests in flight", instance.workers()::inFlight);
    gauge("browser.pages", "Pages open in the browser", instance.workers()::browserPages);
    gauge("ready", "1 while /readyz passes", () -> engine.ready() ? 1 : 0);
    gauge("queued", "Pages and step runs stored here", () -> engine.summary().waiting());
    gauge("body.bytes", "Memory that response bodies hold", instance.fetcher()::bodyBytes);
    gauge("disk.free.bytes", "Space left for " + Flag.DATA, data::getUsableSpace);
    gauge(
        "oldest.event.age.seconds",
        "Age of the oldest event with a page stored here",
        () -> Math.max(0, System.currentTimeMillis() - engine.summary().oldest()) / 1000.0);
  }

  String scrape() {
    return registry.scrape();
  }

  @Override
  public void fetched(long nanos) {
    fetches.record(nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void extracted(Page page, byte[] body, SecretSearch secrets, long nanos) {
    extractions.record(nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void rendered(long nanos) {
    renderings.record(nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void browserRestarted() {
    browserRestarts.increment();
  }

  @Override
  public void retried() {
    retries.increment();
  }

  @Override
  public void loginSent() {
    logins.increment();
  }

  @Override
  public void proxyFailed() {
    proxyFailures.increment();
  }

  @Override
  public void sent(OutgoingRecord record) {
    Counter counter =
        record.channel() == OutgoingRecord.Channel.RESULTS
            ? results
            : failures.get(record.reason());
    if (counter != null) {
      counter.increment();
    }
    MissingFields gaps = record.gaps();
    if (gaps != null) {
      recipes.count(gaps);
    }
  }

  private Counter counter(String name, String description, String... tags) {
    return Counter.builder(name).description(description).tags(tags).register(registry);
  }

  private Timer timer(String name, String description) {
    return Timer.builder(name)
        .description(description)
        .serviceLevelObjectives(
            LongStream.of(1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000)
                .mapToObj(Duration::ofMillis)
                .toArray(Duration[]::new))
        .register(registry);
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder(name, value).description(description).register(registry);
  }
}
