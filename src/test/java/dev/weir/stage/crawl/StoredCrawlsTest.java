package dev.weir.stage.crawl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.Scraper;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.Stored;
import dev.weir.stage.store.Tables;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that a release left half done, in its tables and topics, end as if nothing had happened. */
class StoredCrawlsTest {
  static final Map<String, String> SITE =
      Map.of(
          "/0", "<h1>0</h1><a href=/1>1</a><a href=/2>2</a><a href=/9>9</a>",
          "/1", "<h1>1</h1><a href=/2>2</a><a href=/3>3</a>",
          "/2", "<h1>2</h1><a href=/0>0</a>",
          "/3", "<h1>3</h1>");

  static Simulation admitted(long seed) {
    Simulation simulation = new Simulation(SITE, seed);
    List<String> events =
        List.of(
            "extract: {css: a, each: true, keep: {n: .}, follow: {fields: {h: //h1, to: {css: a, all: true, follow: [//h2, //h1]}}}}",
            "extract: {css: h1, all: true, as: number, next: {css: a, all: true}}",
            "extract: {each: true, fields: {h: //h1}, next: {css: a, all: true}}",
            """
            extract: {css: a, each: true, fields: {k: ., h: {follow: //h1}}}
            joinKey: k
            join: {b: {url: 'http://b.test/1', joinKey: k, extract: {css: a, each: true, fields: {k: .}}}}
            """);
    for (int i = 0; i < events.size(); i++) {
      simulation.admit(i, Scraper.yaml("url: http://a.test/0\n" + events.get(i)).toString());
    }
    return simulation;
  }

  @ParameterizedTest
  @ValueSource(strings = {"crawl-v1.txt", "crawl-v2.txt"})
  void eachVersionResumes(String file) throws IOException {
    Simulation resumed = new Simulation(SITE, 0);
    for (Stored line : Stored.read(file)) {
      byte[] first = line.fields().get(0);
      switch (line.kind()) {
        case "table" -> resumed.table.put(first, line.fields().get(1));
        case "frontier" -> resumed.frontier.add(first);
        case "reports" -> resumed.reports.add(new ArrayDeque<>(line.fields()));
        default -> resumed.outputs.add(new String(first, UTF_8));
      }
    }
    assertThat(resumed.run(Integer.MAX_VALUE)).isEqualTo(admitted(0).run(Integer.MAX_VALUE));
    assertThat(resumed.answered).isEqualTo(4);
    assertThat(Tables.size(resumed.table)).isZero();
  }

  @Test
  void aLaterVersionIsRefused() {
    assertThatThrownBy(
            () -> FrontierRecord.of(new byte[] {99, (byte) 0xD9, (byte) 0xD9, (byte) 0xF7, 2}))
        .hasMessageContaining("format version 99");
  }
}
