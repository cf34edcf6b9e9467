package dev.weir.kafka.engine;

import dev.weir.kafka.lag.ActivitySample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes an instance's samples, each when its time has come. For one thread. */
final class ActivitySampler {
  private final String instance;
  private final String machine = machine();
  private final long startedAt = System.currentTimeMillis();
  private final Supplier<ActivitySample.Work> totals;
  private ActivitySample.Work before = new ActivitySample.Work(0, 0, 0, 0, 0, 0);
  private long takenAt = startedAt;

  ActivitySampler(String instance, Supplier<ActivitySample.Work> totals) {
    this.instance = instance;
    this.totals = totals;
  }

  /** Linux tells it without the look-up that Java would make. */
  private static String machine() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException otherSystem) {
      return "";
    }
  }

  /** Null if none is due. */
  @Nullable ActivitySample take(long lag) {
    long now = System.currentTimeMillis();
    long due = now - now % ActivitySample.EVERY.toMillis();
    if (due <= takenAt) {
      return null;
    }
    ActivitySample.Work total = totals.get();
    ActivitySample sample =
        new ActivitySample(
            due, now - takenAt, instance, machine, startedAt, lag, total.since(before));
    before = total;
    takenAt = now;
    return sample;
  }
}
