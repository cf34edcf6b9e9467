package dev.weir.cli.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.cli.input.InputException;
import dev.weir.event.Json;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object from URL to value. Commas lead, so that each answer is a whole line as soon as it
 * is known. A further answer for a URL gets the key URL#2, since readers drop repeated keys.
 */
final class MapLayout implements Layout {
  private final OutputFile file;
  private final Tally tally;
  private final KeyCounts keys = new KeyCounts();
  private boolean first = true;

  /** {@code path} is read if the file goes on from an earlier run. */
  MapLayout(OutputFile file, @Nullable Path path, Tally tally) {
    this.file = file;
    this.tally = tally;
    if (file.length() == 0) {
      file.line("{");
    } else {
      recall(requireNonNull(path));
    }
  }

  private void recall(Path path) {
    try {
      new MapFile(path)
          .read(
              (key, value) -> {
                keys.increment(key);
                first = false;
              });
    } catch (IOException e) {
      throw new InputException(
          path + " is not as the interrupted run left it; put it back, or use --restart");
    }
  }

  @Override
  public void result(byte[] json) {
    JsonNode result = Json.read(json);
    put(Outputs.subject(result), result.has("value") ? result.path("value").toString() : "null");
  }

  @Override
  public void failure(JsonNode failure) {
    put(Outputs.subject(failure), "false");
  }

  void put(String url, String value) {
    String key = url;
    int count = keys.increment(url);
    if (count > 1) {
      tally.add(Tally.REPEATS, 1);
      key = url + "#" + count;
      while (keys.increment(key) > 1) {
        key = url + "#" + keys.increment(url);
      }
    }
    file.line((first ? "  " : ", ") + TextNode.valueOf(key) + ": " + value);
    first = false;
  }

  @Override
  public void finish() {
    file.line("}");
  }
}
