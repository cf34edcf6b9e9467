package dev.weir.output.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RepairAdviceTest {
  @Test
  void noWordMeansAnythingToAShell() {
    RepairAdvice advice = new RepairAdvice("-my shop.yaml", List.of("--cache", "~pages"), true);

    assertThat(advice.lines(List.of("https://example.org/it's?a=$(b)&c")))
        .containsExactly(
            "If the site has changed, this proposes a mended recipe:",
            "  weir repair './-my shop.yaml' 'https://example.org/it'\\''s?a=$(b)&c' --cache '~pages'");
  }

  @Test
  void thePageToRepairIsTheFirstThatLackedTheField() {
    Tally tally = new Tally();
    for (String result :
        List.of(
            "'url':'a','value':{'offers':[1]}",
            "'url':'b','value':{'offers':[]}",
            "'url':'c','value':{'offers':[]}")) {
      tally.result(("{" + result + "}").replace('\'', '"').getBytes(UTF_8), List.of());
    }

    assertThat(tally.pageLacking("offers[].price")).hasValue("b");
    assertThat(tally.pageLacking("name")).isEmpty();
  }

  @Test
  void whatIsNotKnownStandsInCapitals() {
    assertThat(RepairAdvice.UNKNOWN.lines(List.of("https://example.org/?key=REDACTED")))
        .endsWith(
            "  weir repair RECIPE PAGE --before OLD",
            "  RECIPE is the recipe's file; PAGE is a page that lacks the values; OLD is a saved copy of the page, or results from before the change.");
    assertThat(RepairAdvice.UNKNOWN.lines(List.of())).isEmpty();
  }
}
