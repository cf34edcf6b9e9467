package dev.weir.output.report;

import dev.weir.output.terminal.Terminal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A one-line bar on a terminal, and a plain line now and then elsewhere. One thread updates it. */
public final class ProgressLine implements AutoCloseable {
  private static final long SECOND = 1_000_000_000L;
  private static final long REDRAW = SECOND / 10;
  private static final long FIRST_LINE = 10 * SECOND;
  private static final long LONGEST_GAP = 60 * SECOND;
  private static final long RATE_WINDOW = 30 * SECOND;
  private static final int BAR = 20;

  private record Sample(long time, long answered, long items) {}

  private final Terminal terminal;
  private final LongSupplier nanos;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private long gap;
  private long shown;

  public ProgressLine(Terminal terminal) {
    this(terminal, System::nanoTime);
  }

  ProgressLine(Terminal terminal, LongSupplier nanos) {
    this.terminal = terminal;
    this.nanos = nanos;
    this.gap = terminal.interactive() ? REDRAW : FIRST_LINE;
  }

  /**
   * Cheap enough to call after every batch; call it while idle too.
   *
   * @param answered events that have all their answers, out of {@code total}
   * @param paceNote what sets the pace, such as a host's delay
   */
  public void update(long answered, OptionalLong total, Tally tally, @Nullable String paceNote) {
    long now = nanos.getAsLong();
    if (samples.isEmpty()) {
      shown = now;
    }
    Sample sample = new Sample(now, answered, tally.results() + tally.failures());
    if (samples.isEmpty() || now - samples.getLast().time() >= SECOND) {
      samples.add(sample);
    }
    while (samples.size() > 2 && now - samples.getFirst().time() > RATE_WINDOW) {
      samples.removeFirst();
    }
    if (now - shown < gap) {
      return;
    }
    shown = now;
    String text = describe(sample, total, tally) + (paceNote == null ? "" : "; " + paceNote);
    if (terminal.interactive()) {
      terminal.bar(bar(answered, total, terminal.width() - text.length()) + text);
    } else {
      terminal.line(text);
      gap = Math.min(2 * gap, LONGEST_GAP);
    }
  }

  private String describe(Sample now, OptionalLong total, Tally tally) {
    Sample then = samples.getFirst();
    double seconds = (now.time() - then.time()) / (double) SECOND;
    StringBuilder text = new StringBuilder(Summary.number(now.answered()));
    total.ifPresent(all -> text.append('/').append(Summary.number(all)));
    text.append(" done");
    // Only where events give many results each; a count of answers that trails a little is not
    // that.
    if (tally.results() > Math.min(2 * now.answered(), total.orElse(Long.MAX_VALUE))) {
      text.append(", ").append(Summary.count(tally.results(), "result"));
    }
    text.append(", ").append(Summary.number(tally.failures())).append(" failed");
    if (seconds >= 1) {
      text.append(", ").append(Summary.rate((now.items() - then.items()) / seconds));
      long left = total.orElse(0) - now.answered();
      if (left > 0 && now.answered() > then.answered()) {
        text.append(", ")
            .append(Summary.time(seconds * left / (now.answered() - then.answered())))
            .append(" left");
      }
    }
    return text.toString();
  }

  /** The words come first: the bar gets only the room that they leave. */
  private static String bar(long answered, OptionalLong total, int room) {
    int cells = Math.min(BAR, room - 3);
    if (total.orElse(0) <= 1 || cells < 5) {
      return "";
    }
    int full = (int) (cells * Math.min(1, (double) answered / total.getAsLong()));
    return "[" + "#".repeat(full) + "-".repeat(cells - full) + "] ";
  }

  /** Wipes the bar. */
  @Override
  public void close() {
    terminal.wipe();
  }
}
