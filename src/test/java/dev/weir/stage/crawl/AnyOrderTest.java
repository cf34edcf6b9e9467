package dev.weir.stage.crawl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.Scraper;
import dev.weir.stage.store.Tables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnyOrderTest {
  private static final int PAGES = 14;

  /** Pages that link at random, some to pages that are not there. */
  static Map<String, String> site(long seed) {
    Random random = new Random(seed);
    Map<String, String> site = new HashMap<>();
    for (int page = 0; page < PAGES; page++) {
      StringBuilder html = new StringBuilder("<h1>" + page + "</h1>");
      for (String kind : List.of("a", "a", "b", "b", "n", "n")) {
        if (page == 0 || random.nextInt(4) > 0) {
          int target = random.nextInt(PAGES + 2);
          html.append("<a class=%s href=/%d>%d</a>".formatted(kind, target, target));
        }
      }
      site.put("/" + page, html.toString());
    }
    return site;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "extract: {each: true, fields: {h: //h1}, next: {css: a, all: true}}",
        "extract: {css: h1, all: true, next: {css: a, all: true}}",
        "extract: {css: .a, each: true, next: {css: .n}, follow: {fields: {h: //h1, b: {css: .b, all: true, follow: //h1}}}}",
        "extract: {css: .a, each: true, follow: {css: .b, each: true, keep: {up: //h1}, follow: //h1}}",
        "extract: {css: .a, all: true, follow: {css: .b, all: true, next: {css: .n, all: true}, follow: [{css: .n, follow: //h1}, //h1]}}",
        "extract: {css: .a, each: true, keep: {k: {xpath: ../a, all: true, follow: //h1}}, follow: {css: .b, each: true, keep: {m: {follow: //h1}}}}",
        """
        extract: {css: a, each: true, fields: {k: "1"}}
        joinKey: k
        join:
          linked: {url: 'http://b.test/0', joinKey: k, extract: {css: "a[href='/1'], a[href='/2'], a[href='/3'], a[href='/4'], a[href='/5'], a[href='/6']", each: true, follow: {fields: {k: "1", h: //h1}}}}
        """,
        """
        extract: {css: a, each: true, fields: {to: ., h: {follow: //h1}}}
        joinKey: to
        join:
          same: {url: 'http://b.test/0', joinKey: to, extract: {css: a, each: true, fields: {to: ., h: {follow: //h1}}}}
        """
      })
  void anyOrderOfCompletionsGivesTheSameRecordsAndLeavesNothing(String query) {
    String event = Scraper.yaml("url: http://a.test/0\n" + query).toString();
    for (int siteSeed = 0; siteSeed < 6; siteSeed++) {
      List<String> expected = null;
      for (int orderSeed = 0; orderSeed < 8; orderSeed++) {
        Simulation simulation = new Simulation(site(siteSeed), orderSeed);
        simulation.admit(0, event);
        List<String> outputs = simulation.run(Integer.MAX_VALUE);
        expected = expected == null ? outputs : expected;
        assertThat(outputs)
            .as("site %d, order %d", siteSeed, orderSeed)
            .isNotEmpty()
            .isEqualTo(expected);
        assertThat(simulation.answered).isOne();
        assertThat(Tables.size(simulation.table)).isZero();
      }
    }
  }
}
