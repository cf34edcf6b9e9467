package dev.weir.input.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file is read twice, and the second reading gives what the first saw, or an error. */
class ChangedInputTest {
  /** Long enough to fill several blocks. */
  private static final List<String> URLS =
      IntStream.range(0, 400).mapToObj(n -> "http://old.test/" + "x".repeat(400) + n).toList();

  @TempDir Path folder;
  private Path file;
  private final List<String> read = new ArrayList<>();

  enum Change {
    TRUNCATE,
    EMPTY,
    APPEND,
    REWRITE_KEEPING_SIZE_AND_TIME,
    RENAME_OVER,
    DELETE
  }

  static Stream<Arguments> changes() {
    return Stream.of("txt", "csv", "jsonl", "json", "yaml")
        .flatMap(format -> Stream.of(Change.values()).map(change -> Arguments.of(format, change)));
  }

  private static String text(String format, List<String> urls) {
    String line =
        switch (format) {
          case "json", "jsonl" -> "{\"url\": \"%s\"}\n";
          case "yaml" -> "- url: %s\n";
          default -> "%s\n";
        };
    return urls.stream()
        .map(line::formatted)
        .collect(Collectors.joining("", format.equals("csv") ? "url\n" : "", ""));
  }

  private Inputs surveyed(String format, String text) throws IOException {
    file = Files.writeString(folder.resolve("urls." + format), text);
    Inputs inputs =
        new Inputs(List.of(file.toString()), List.of(), null, null, InputStream.nullInputStream());
    inputs.summarize(entry -> {});
    return inputs;
  }

  private void apply(Change change, String format) throws IOException {
    String other = text(format, URLS).replace("old", "new");
    switch (change) {
      case TRUNCATE -> Files.writeString(file, text(format, URLS.subList(0, 300)));
      case EMPTY -> Files.writeString(file, "");
      case APPEND -> Files.writeString(file, other, StandardOpenOption.APPEND);
      case REWRITE_KEEPING_SIZE_AND_TIME -> {
        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.writeString(file, other, StandardOpenOption.WRITE), time);
      }
      case RENAME_OVER -> renameOver(other);
      case DELETE -> Files.delete(file);
    }
  }

  private void renameOver(String text) throws IOException {
    Files.move(
        Files.writeString(folder.resolve("next"), text), file, StandardCopyOption.ATOMIC_MOVE);
  }

  private void take(EntryReader cursor, int most) {
    for (Entry entry; read.size() < most && (entry = cursor.next()) != null; ) {
      read.add(entry.event().get("url").asText());
    }
  }

  @ParameterizedTest
  @MethodSource("changes")
  void aChangeBeforeOrDuringTheSecondReadingIsAnError(String format, Change change)
      throws IOException {
    for (int before : new int[] {0, 10}) {
      read.clear();
      try (EntryReader cursor = surveyed(format, text(format, URLS)).open()) {
        take(cursor, before);
        apply(change, format);
        assertThatThrownBy(() -> take(cursor, Integer.MAX_VALUE))
            .isInstanceOf(InputException.class)
            .hasMessageStartingWith(
                file + (change == Change.DELETE ? " was deleted" : " has changed"));
      }
      assertThat(read).isEqualTo(URLS.subList(0, read.size()));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, BlockInputStream.SIZE})
  void growingFromTheEdgeOfABlockIsAChange(int size) throws IOException {
    try (EntryReader cursor = surveyed("txt", "\n".repeat(size)).open()) {
      Files.writeString(file, "http://new.test/", StandardOpenOption.APPEND);
      assertThatThrownBy(cursor::next).hasMessageContaining("has changed");
    }
  }

  @Test
  void touchingOrAnEqualCopyIsNoChange() throws IOException {
    Inputs inputs = surveyed("txt", text("txt", URLS));
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    try (EntryReader cursor = inputs.open()) {
      take(cursor, 10);
      renameOver(text("txt", URLS));
      take(cursor, Integer.MAX_VALUE);
    }
    assertThat(read).isEqualTo(URLS);
    assertThat(inputs.changed()).isEmpty();
    apply(Change.APPEND, "txt");
    assertThat(inputs.changed()).containsExactly(file.toString());
  }
}
