package dev.weir.learn.outline;

import java.util.List;
import java.util.stream.IntStream;

/** Takes a sample from a long list, so that work on the sample is bounded. */
public final class Spread {
  private Spread() {}

  /** At most so many, which is two or more, evenly spread from the first to the last. */
  public static <T> List<T> of(List<T> all, int most) {
    return all.size() <= most
        ? all
        : IntStream.range(0, most)
            .mapToObj(i -> all.get((int) ((long) i * (all.size() - 1) / (most - 1))))
            .toList();
  }
}
