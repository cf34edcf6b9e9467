package dev.weir.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.FormatMethod;
import dev.weir.cli.output.Summary;
import dev.weir.event.Json;
import dev.weir.frontier.Wait;
import dev.weir.service.Status;
import dev.weir.work.Activity;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows a deployment's backlog. */
@Command(
    name = "status",
    description = "Shows the lag, the oldest waiting event's age, and the busiest hosts.",
    footer = {"%nExample:", "  weir status --bootstrap kafka:9092 --json"})
final class StatusCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    return target.call(
        cluster -> {
          Status status = Status.read(cluster, target.names());
          System.out.println(json ? toJson(status) : toText(status));
          return 0;
        });
  }

  private static ObjectNode toJson(Status status) {
    ObjectNode out =
        Json.object()
            .put("lag", status.lag())
            .put("oldestAgeSeconds", ageSeconds(status))
            .put("instances", status.instances())
            .put("queued", status.activity().waiting());
    ArrayNode hosts = out.putArray("hosts");
    for (Activity.Host host : status.activity().busiest()) {
      hosts
          .addObject()
          .put("host", name(host))
          .put("queued", host.waiting())
          .put("why", host.why().json());
    }
    return out;
  }

  private static String toText(Status status) {
    Long age = ageSeconds(status);
    StringBuilder text = new StringBuilder();
    text.append(format("Lag:        %,d unanswered%n", status.lag()))
        .append(format("Oldest:     %s%n", age == null ? "none waiting" : Summary.time(age)))
        .append(format("Instances:  %d", status.instances()));
    if (!status.activity().busiest().isEmpty()) {
      text.append(format("%n%n%12s  %-32s %s", "QUEUED", "HOST", "LIMITED BY"));
      for (Activity.Host host : status.activity().busiest()) {
        text.append(format("%n%,12d  %-32s %s", host.waiting(), name(host), host.why().cause()));
      }
    }
    return text.toString();
  }

  private static String name(Activity.Host host) {
    return host.why() == Wait.STEPS ? "(steps)" : host.name();
  }

  private static @Nullable Long ageSeconds(Status status) {
    long oldest = status.activity().oldest();
    return oldest == Long.MAX_VALUE
        ? null
        : Math.max(0, System.currentTimeMillis() - oldest) / 1000;
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
