package dev.weir.output.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.event.answer.Failure;
import dev.weir.input.InputException;
import dev.weir.output.file.KeyCounts;
import dev.weir.output.file.OutputFile;
import dev.weir.output.report.Tally;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object from URL to value. Commas lead, so that each answer is a whole line as soon as it
 * is known. A further answer for a URL gets the key URL#2, since readers drop repeated keys.
 */
public final class MapLayout implements Layout {
  private final OutputFile file;
  private final Tally tally;
  private final KeyCounts keys = new KeyCounts();
  private boolean first = true;

  /** {@code path} is read if the file goes on from an earlier run. */
  public MapLayout(OutputFile file, @Nullable Path path, Tally tally) {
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
    put(Failure.subject(result), result.has("value") ? result.path("value").toString() : "null");
  }

  @Override
  public void failure(JsonNode failure) {
    put(Failure.subject(failure), "false");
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
