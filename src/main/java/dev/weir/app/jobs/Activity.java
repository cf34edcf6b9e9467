package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.client.Client;
import dev.weir.event.Json;
import dev.weir.kafka.lag.ActivitySample;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** What a service's instances have done of late, from their samples. For any thread. */
public record Activity(Client client) {
  public static final int MOST_MINUTES = 24 * 60;

  private static final int MOST_POINTS = 180;
  private static final long STEP = ActivitySample.EVERY.toMillis();

  /** An instance takes a sample within this time after it is due. */
  private static final long LATE = 1500;

  /** An instance whose latest sample is older has stopped. */
  private static final long SILENCE = 3 * STEP;

  /** Evenly spaced points, the oldest first. One for a time when no instance ran has no figures. */
  public ObjectNode series(int minutes) {
    long span = Duration.ofMinutes(minutes).toMillis();
    long step = STEP * Math.max(1, span / STEP / MOST_POINTS);
    long last = (System.currentTimeMillis() - LATE) / step * step;
    long first = last - span + step;
    Map<Long, Point> points = new HashMap<>();
    read(
        first,
        sample -> points.computeIfAbsent(sample.at() / step * step, at -> new Point()).add(sample));
    ObjectNode json = Json.object().put("stepSeconds", step / 1000);
    ArrayNode list = json.putArray("points");
    for (long at = first; at <= last; at += step) {
      ObjectNode point = list.addObject().put("at", ServiceJson.time(at));
      Optional.ofNullable(points.get(at)).ifPresent(known -> known.addTo(point));
    }
    return json;
  }

  /** Those that are running, the oldest first. */
  public ArrayNode instances() {
    Map<String, ActivitySample> latest = new HashMap<>();
    read(System.currentTimeMillis() - SILENCE, sample -> latest.put(sample.instance(), sample));
    ArrayNode list = Json.array();
    latest.values().stream()
        .sorted(Comparator.comparingLong(ActivitySample::startedAt))
        .forEach(
            sample ->
                list.addObject()
                    .put("id", sample.instance())
                    .put("machine", sample.machine())
                    .put("startedAt", ServiceJson.time(sample.startedAt()))
                    .put("pagesPerSecond", rate(sample, ActivitySample.Work::pages))
                    .put("inFlight", sample.work().inFlight())
                    .put("queued", sample.work().queued())
                    .put("memoryBytes", sample.work().memory()));
    return list;
  }

  private void read(long since, Consumer<ActivitySample> reader) {
    client.scan(
        scan -> {
          scan.since(
              client.names.topic(OutgoingRecord.Channel.ACTIVITY),
              since,
              value -> reader.accept(ActivitySample.FORMAT.read(value)));
          return true;
        });
  }

  private static double rate(ActivitySample sample, ToLongFunction<ActivitySample.Work> count) {
    return 1000.0 * count.applyAsLong(sample.work()) / Math.max(1, sample.millis());
  }

  private static final class Point {
    private final List<ActivitySample> samples = new ArrayList<>();
    private long lag;

    void add(ActivitySample sample) {
      samples.add(sample);
      lag = Math.max(lag, sample.lag());
    }

    void addTo(ObjectNode json) {
      json.put("lag", lag)
          .put("pagesPerSecond", total(ActivitySample.Work::pages))
          .put("resultsPerSecond", total(ActivitySample.Work::results))
          .put("failuresPerSecond", total(ActivitySample.Work::failures));
    }

    /** The sum over the instances, and the mean over the times at which any of them ran. */
    private double total(ToLongFunction<ActivitySample.Work> count) {
      return samples.stream().mapToDouble(sample -> rate(sample, count)).sum()
          / samples.stream().mapToLong(ActivitySample::at).distinct().count();
    }
  }
}
