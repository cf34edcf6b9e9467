package dev.weir.app.settings;

import dev.weir.app.Console;
import dev.weir.input.source.Inputs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the events of run and send come from.
 *
 * @param inputs URLs, files, or {@code -} for the console's input
 * @param loops values for the names in a URL's braces, such as {@code n=1..50}
 * @param urlTemplate makes each row's URL from its columns
 * @param idColumn holds each event's id
 */
public record InputSettings(
    List<String> inputs,
    List<String> loops,
    @Nullable String urlTemplate,
    @Nullable String idColumn) {
  public InputSettings {
    inputs = List.copyOf(inputs);
    loops = List.copyOf(loops);
  }

  /** Checks that the settings fit together and the files exist, and reads nothing yet. */
  public Inputs open(Console console) {
    return new Inputs(inputs, loops, urlTemplate, idColumn, console.in())
        .warningTo(console.err()::line);
  }
}
