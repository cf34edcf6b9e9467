package dev.weir.stage.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.fetch.http.Cookies;
import dev.weir.stage.admit.Events;
import dev.weir.stage.job.CrawlRecord;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.Report;
import dev.weir.stage.job.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class StoredFormatTest {
  enum Colour {
    RED
  }

  enum MoreColours {
    RED,
    BLUE
  }

  record Before(String name, Colour colour) {}

  record After(
      String name, MoreColours colour, long count, boolean flag, List<String> tags, String note) {}

  private static final StoredFormat<Before> BEFORE = new StoredFormat<>(Before.class);
  private static final StoredFormat<After> AFTER = new StoredFormat<>(After.class);
  private static final After PLAIN = new After("", MoreColours.RED, 0, false, List.of(), null);

  @Test
  void newFieldsNeedNoMigrationAndAreNotWrittenUntilUsed() {
    assertThat(AFTER.read(BEFORE.write(new Before("", Colour.RED)))).isEqualTo(PLAIN);
    assertThat(BEFORE.read(AFTER.write(PLAIN))).isEqualTo(new Before("", Colour.RED));
  }

  @Test
  void aFieldOrConstantOfALaterReleaseIsNeverIgnored() {
    assertThatThrownBy(
            () ->
                BEFORE.read(AFTER.write(new After("", MoreColours.RED, 1, false, List.of(), null))))
        .isInstanceOf(UnknownFormatException.class)
        .hasMessageContaining("'count'");
    assertThatThrownBy(
            () ->
                BEFORE.read(
                    AFTER.write(new After("", MoreColours.BLUE, 0, false, List.of(), null))))
        .isInstanceOf(UnknownFormatException.class)
        .hasMessageContaining("'BLUE'");
  }

  @Test
  void strayBytesAreDamagedAndNotALaterVersion() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      byte[] junk = new byte[random.nextInt(200)];
      random.nextBytes(junk);
      if (junk.length > 0 && i % 2 == 0) {
        junk[0] = 1;
      }
      assertThatThrownBy(() -> CrawlRecord.FORMAT.read(junk))
          .isInstanceOf(DamagedValueException.class);
    }
  }

  @Test
  void reportsKeepJoinRowsWithRepeatedOrNoKeys() {
    byte[] key = {3, 'k', 'e', 'y'};
    List<Note> rows =
        List.of(
            new Note.JoinRow(key, new byte[] {1, 2, 3, 4}),
            new Note.JoinRow(null, key),
            new Note.JoinRow(key, new byte[] {1, 2, 3, 4}));
    ListWriter<Note> writer = Report.start(Events.tasks(0, "http://a.test/").get(0), Cookies.NONE);
    rows.forEach(writer::add);
    assertThat(((Report) CrawlRecord.of(writer.finish())).notes())
        .usingRecursiveComparison()
        .isEqualTo(rows);
  }

  @Test
  void reportsKeepEveryTextAndDigit() {
    Random random = new Random(1);
    List<String> texts = new ArrayList<>(List.of("", "a", "ab", "abc", "é€😀", "status", "keep"));
    for (int i = 0; i < 400; i++) {
      texts.add((i + (i % 2 == 0 ? "x" : "é😀")).repeat(random.nextInt(i % 20 == 0 ? 9000 : 9)));
    }
    Supplier<String> text = () -> texts.get(random.nextInt(texts.size()));
    Task task = Events.tasks(0, "http://a.test/").get(0);
    for (int round = 0; round < 30; round++) {
      ListWriter<Note> writer = Report.start(task, Cookies.NONE);
      List<Note> notes = new ArrayList<>();
      for (int i = random.nextInt(300); i >= 0; i--) {
        ObjectNode keep = random.nextBoolean() ? Json.object() : Json.object().put("k", text.get());
        JsonNode value =
            Json.read(
                List.of("null", "1.10", "-123456789012345678901234567890", "\"\\ud800\"")
                    .get(i % 4));
        List<Problem> problems =
            List.of(new Problem(text.get(), text.get(), Reason.DNS, text.get()));
        notes.add(
            new Note.Row(
                new Result(
                    text.get(), text.get(), text.get(), i, text.get(), value, keep, problems),
                i % 3 == 0 ? null : keep,
                null));
      }
      notes.forEach(writer::add);
      assertThat(CrawlRecord.FORMAT.read(writer.finish()))
          .isEqualTo(new Report(task.job(), 0, Cookies.NONE, notes));
    }
  }
}
