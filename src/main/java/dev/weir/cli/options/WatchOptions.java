package dev.weir.cli.options;

import dev.weir.app.settings.WatchSettings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The watch for events that have none of their own. */
public final class WatchOptions {
  @Option(
      names = "--watch",
      paramLabel = "NAME",
      description = "Report what has changed since this watch last saw each URL.")
  @Nullable String name;

  @Option(
      names = "--key",
      paramLabel = "FIELD",
      description =
          "With --watch, the field that tells records apart; default: the URL. Else, in a database, a later result replaces the row that has the same value here.")
  @Nullable String key;

  @Option(
      names = "--ignore-field",
      paramLabel = "FIELD",
      split = ",",
      description = "With --watch, a field whose changes do not count.")
  List<String> ignore = new ArrayList<>();

  @Option(
      names = "--every",
      paramLabel = "TIME",
      description = "With send --watch, repeat each event until it is cancelled.")
  @Nullable String every;

  public WatchSettings settings() {
    return new WatchSettings(name, key, ignore, every);
  }
}
