package dev.weir.stage.crawl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.stage.store.Tables;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * An internal record with a part that cannot be read fails its own job, and leaves nothing behind.
 */
class DamagedRecordsTest {
  private static final String EVENT =
      "{\"id\": \"job\", \"url\": \"http://a.test/0\", \"extract\": {\"css\": \"a\", \"%s\": true, \"follow\": \"//h1\"}}";

  private final Simulation weir = new Simulation(StoredCrawlsTest.SITE, 1);

  private static byte[] spoil(byte[] record, String text, String spoilt) {
    String bytes = new String(record, StandardCharsets.ISO_8859_1);
    assertThat(bytes).contains(text);
    return bytes.replace(text, spoilt).getBytes(StandardCharsets.ISO_8859_1);
  }

  @ParameterizedTest
  @CsvSource({"all, 1", "each, 2"})
  void aTask(String shape, int records) {
    weir.admit(0, EVENT.formatted(shape));
    weir.frontier.replaceAll(task -> spoil(task, "http://a.test/0", "nope://a.test/0"));
    assertFailed(records);
  }

  @ParameterizedTest
  @CsvSource({
    "all, http://a.test/1, nope://a.test/1, 1",
    "each, http://a.test/1, nope://a.test/1, 2"
  })
  void aNote(String shape, String text, String spoilt, int records) {
    weir.admit(0, EVENT.formatted(shape));
    weir.run(1);
    weir.reports.get(0).add(spoil(weir.reports.get(0).remove(), text, spoilt));
    assertFailed(records);
  }

  @Test
  void aPartThatIsReadOnlyWhenItsResultIsPutTogether() {
    weir.admit(0, EVENT.formatted("all"));
    weir.run(1);
    weir.reports
        .get(0)
        .add(spoil(weir.reports.get(0).remove(), "firstHole\u0001", "firstHole\u00ff"));
    assertFailed(1);
  }

  private void assertFailed(int records) {
    assertThat(weir.run(Integer.MAX_VALUE))
        .hasSize(records)
        .filteredOn(r -> r.contains("extract_error"))
        .singleElement()
        .asString()
        .contains("\"id\":\"job\"", "cannot be read");
    assertThat(weir.answered).isOne();
    assertThat(Tables.size(weir.table)).isZero();
  }
}
