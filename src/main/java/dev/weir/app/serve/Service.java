package dev.weir.app.serve;

import dev.weir.app.Closer;
import dev.weir.app.ClusterException;
import dev.weir.app.engine.BrokerFailure;
import dev.weir.app.engine.HandleBudget;
import dev.weir.app.engine.Instance;
import dev.weir.app.engine.Setup;
import dev.weir.app.engine.Wiring;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.ServeSettings;
import dev.weir.event.Flag;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFolder;
import dev.weir.input.settings.SitesFile;
import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.engine.EngineSize;
import dev.weir.kafka.registry.SchemaRegistry;
import dev.weir.kafka.topics.OutputTopics;
import dev.weir.kafka.topics.ReplicaWarning;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.output.terminal.Terminal;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.RecipeCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** One instance of the service: it answers the events on its input topic until it is closed. */
public final class Service implements AutoCloseable {
  /** Where a service that is ready takes events, and where it serves its metrics, if it does. */
  public record Address(String topic, String bootstrap, OptionalInt httpPort) {}

  private final Closer parts = new Closer();
  private final Instance instance;
  private final @Nullable Monitor monitor;
  private final boolean embedded;
  private final ClusterSettings named;

  /**
   * Checks the settings and starts. It waits for its cluster until the thread is interrupted.
   *
   * @param starting told of the data folder once the checks have passed and the folder is locked
   * @param brokerHalted told why, on another thread, if the embedded broker gives up
   */
  public Service(
      ServeSettings settings,
      Terminal notices,
      Consumer<Path> starting,
      Consumer<String> brokerHalted)
      throws IOException {
    Setup setup = Setup.of(settings.scrape());
    settings.check();
    TopicNames names = settings.cluster().names();
    Cluster outside = settings.cluster().named();
    embedded = outside == null;
    named = settings.cluster();
    Metrics metrics = new Metrics(Map.of());
    RecipeOutputs outputs = new RecipeOutputs(setup, names, registry(settings, outside));
    Path folder = settings.scrape().folders().recipes();
    RecipeReload recipes =
        folder == null
            ? null
            : new RecipeReload(new RecipeFolder(folder), outputs, settings.data(), metrics::follow);
    Defaults defaults =
        setup.serviceDefaults(
            settings.query(), recipes == null ? RecipeCatalog.of(List.of()) : recipes.catalog);
    Stream.ofNullable(defaults.query()).forEach(setup::checkFiles);
    EngineSize size = size(settings, outside);
    Setup fitted = setup.fit(HandleBudget.engine(size, embedded), notices);
    try {
      parts.add(BrokerFailure.watch(settings.data(), brokerHalted));
      DataFolder data = parts.add(new DataFolder(settings.data()));
      starting.accept(data.root());

      Integer httpPort = settings.httpPort();
      monitor =
          httpPort == null ? null : parts.add(new Monitor(settings.httpHost(), httpPort, metrics));
      instance =
          new Wiring(fitted, defaults, page -> false, metrics, parts)
              .service(data, outside, settings.port(), names, size);
      metrics.watch(instance, followSites(setup), followRecipes(recipes));
      instance.engine().tell(() -> metrics.offer(defaults), () -> metrics.totals(instance));
    } catch (IOException | RuntimeException e) {
      parts.closeAfter(e);
      throw e;
    }
  }

  private static EngineSize size(ServeSettings settings, @Nullable Cluster outside) {
    try {
      return EngineSize.ofService(
          settings.partitions(outside == null), outside == null ? Map.of() : outside.settings());
    } catch (IllegalArgumentException e) {
      throw new InputException(Flag.KAFKA_CONFIG + ": " + e.getMessage());
    }
  }

  private static @Nullable SchemaRegistry registry(
      ServeSettings settings, @Nullable Cluster outside) {
    try {
      return SchemaRegistry.of(
          settings.schemaRegistry(),
          outside == null ? Map.of() : outside.settings(),
          System.getenv());
    } catch (IllegalArgumentException e) {
      throw new InputException(String.valueOf(e.getMessage()));
    }
  }

  /** Takes up changes of the recipes. The result says whether all their files are in use. */
  private BooleanSupplier followRecipes(@Nullable RecipeReload recipes) {
    if (recipes == null) {
      return () -> true;
    }
    OutputTopics topics = instance.engine().outputTopics();
    recipes.start(topics, instance.cluster());
    everySecond("reading recipes", () -> recipes.refresh(topics, instance.cluster()));
    return recipes.versions::isSound;
  }

  /** Takes up changes of the sites file. The result says whether the last one could be used. */
  private BooleanSupplier followSites(Setup setup) {
    if (!(setup.sites() instanceof SitesFile file)) {
      return () -> true;
    }
    everySecond("reading sites", file::refresh);
    return file::isSound;
  }

  private void everySecond(String duty, Runnable step) {
    parts.add(
        new BackgroundDuty(
            duty,
            instance.cluster(),
            Duration.ofSeconds(1),
            step,
            () -> {},
            instance.engine().failure()::complete));
  }

  /** What a client needs to reach the service, also on an embedded broker. */
  public ClusterSettings cluster() {
    return new ClusterSettings(instance.cluster().bootstrap(), named.config(), named.name());
  }

  /**
   * Waits until {@code stop} is done, and tells {@code ready} once the instance has its share of
   * the work.
   *
   * @throws ClusterException if the engine stops for good
   */
  public void await(CompletableFuture<?> stop, Consumer<Address> ready) {
    Engine engine = instance.engine();
    Cluster cluster = instance.cluster();
    if (!embedded) {
      try {
        ReplicaWarning.warnIfSingle(cluster, instance.names());
      } catch (KafkaException e) {
        throw new ClusterException(cluster, e);
      }
    }
    if (monitor != null) {
      monitor.watch(engine);
    }
    CompletableFuture<Object> end = CompletableFuture.anyOf(stop, engine.failure());
    while (!engine.ready() && !end.isDone()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
    if (!end.isDone()) {
      OptionalInt httpPort = monitor == null ? OptionalInt.empty() : OptionalInt.of(monitor.port());
      ready.accept(new Address(instance.names().urls(), cluster.bootstrap(), httpPort));
    }
    if (end.join() instanceof Throwable fault) {
      throw new ClusterException(cluster, fault);
    }
  }

  /** Hands the work over to the other instances, and stops. */
  @Override
  public void close() {
    try {
      parts.close();
    } catch (KafkaException e) {
      throw new ClusterException(instance.cluster(), e);
    }
  }
}
