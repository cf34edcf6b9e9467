package dev.weir.output.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.output.database.ResultField;
import dev.weir.output.file.KeyCounts;
import dev.weir.output.file.OutputFile;
import dev.weir.output.report.Tally;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.rerun.RetryMerge;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file that {@link MapLayout} has written. An interrupted run's lacks the closing brace. */
public record MapFile(Path path) implements ResultFile {
  private static final Pattern REPEAT = Pattern.compile("(?s)(.*)#\\d+");
  private static final ObjectReader VALUE =
      Json.OWN.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  @Override
  public long rows() throws IOException {
    AtomicLong rows = new AtomicLong();
    read((key, value) -> rows.addAndGet(value.equals(BooleanNode.FALSE) ? 0 : 1));
    return rows.get();
  }

  /** A URL that was tried again loses the entry that marked its failure. */
  @Override
  public void merge(Path added, RetriedFailures retried, OutputFile out) throws IOException {
    MapLayout both = new MapLayout(out, null, new Tally());
    MapFile more = new MapFile(added);
    RetryMerge merge = new RetryMerge(retried);
    // An earlier false counts as a row, so that its answer cannot replace another event's.
    answers((url, value) -> merge.noteEarlier(row(url, value)));
    more.answers(
        (url, value) -> {
          if (!isNoAnswer(value) || !retried.includesUrl(url)) {
            merge.noteFresh(row(url, value));
          }
        });
    answers(
        (url, value) -> {
          if (isNoAnswer(value) ? !retried.includesUrl(url) : !merge.isOutdated(row(url, value))) {
            both.put(url, value.toString());
          }
        });
    more.answers(
        (url, value) -> {
          if (!merge.isInBoth(row(url, value))) {
            both.put(url, value.toString());
          }
        });
    both.finish();
  }

  /** Release 0.2.0 wrote null for some failures. */
  private static boolean isNoAnswer(JsonNode value) {
    return value.isNull() || value.equals(BooleanNode.FALSE);
  }

  /** A map has no ids, so the URL stands for both. */
  private static Map<ResultField, JsonNode> row(String url, JsonNode value) {
    return Map.of(ResultField.ID, TextNode.valueOf(url), ResultField.WHOLE_VALUE, value);
  }

  /** As {@link #read}, with the URL in place of a key such as URL#2. */
  private void answers(BiConsumer<String, JsonNode> reader) throws IOException {
    KeyCounts urls = new KeyCounts();
    read(
        (key, value) -> {
          Matcher repeat = REPEAT.matcher(key);
          String url = repeat.matches() ? repeat.group(1) : key;
          url = key.equals(url + "#" + (urls.count(url) + 1)) && urls.contains(url) ? url : key;
          urls.increment(url);
          reader.accept(url, value);
        });
  }

  void read(BiConsumer<String, JsonNode> reader) throws IOException {
    InputStream brace = new ByteArrayInputStream(new byte[] {'}'});
    try (JsonParser map =
        Json.OWN.createParser(new SequenceInputStream(Files.newInputStream(path), brace))) {
      if (map.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("it is no map");
      }
      for (String key = map.nextFieldName(); key != null; key = map.nextFieldName()) {
        if (map.currentTokenLocation().getLineNr() == 1) {
          throw new IOException("it has keys on its first line, as JSON Lines does");
        }
        map.nextToken();
        reader.accept(key, VALUE.readTree(map));
      }
      refuseRest(map.currentLocation().getByteOffset());
    }
  }

  private void refuseRest(long end) throws IOException {
    try (InputStream rest = Files.newInputStream(path)) {
      rest.skipNBytes(Math.min(end, Files.size(path)));
      for (int next; (next = rest.read()) >= 0; ) {
        if (!Character.isWhitespace(next)) {
          throw new IOException("more follows the map");
        }
      }
    }
  }
}
