package dev.weir.stage.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Reason;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A watched recipe's topic, once compacted, is a copy of the site. */
class WatchedRowsTest {
  private static final String QUERY =
      "'jsonpath': '$[*]', 'each': true, 'keep': {'shelf': {'jsonpath': '$.shelf'}}, 'fields': {'sku': {'jsonpath': '$.sku'}, 'price': {'jsonpath': '$.price', 'as': 'number'}}}";
  private static final String KEYED = "{'output': {'topic': 't', 'key': 'sku'}, " + QUERY;

  private final WatchRig rig = new WatchRig(1);

  @BeforeEach
  void recipe() {
    rig.recipe("shop", KEYED, "1");
  }

  /**
   * Runs a round of the list at this path, whose items are such as A=1. Returns what the topics
   * got.
   */
  private List<String> round(String path, String items, String watch) {
    rig.site.put(
        path,
        Stream.of(items.split(" "))
            .map(
                item ->
                    "{'sku': '%s', 'price': '%s', 'shelf': '%s'}"
                        .formatted((Object[]) (item + "=low").split("=", -1)))
            .toList()
            .toString());
    rig.rowLog.clear();
    rig.round(
        "{'url': 'http://shop.test%s', 'recipe': 'shop', 'watch': {'name': 'w'%s}}"
            .formatted(path, watch));
    return List.copyOf(rig.rowLog);
  }

  private List<String> round(String items) {
    return round("/", items, "");
  }

  @Test
  void onlyNewAndChangedRowsAreWrittenAndATombstoneForEachThatIsGone() {
    assertThat(round("A=1 B=2 C=3")).containsExactlyInAnyOrder("t A", "t B", "t C");
    assertThat(round("C=3.0 A=1 B=2")).isEmpty();
    assertThat(round("A=5 C=3 D=4")).containsExactlyInAnyOrder("t A", "-t B", "t D");

    assertThat(rig.rows.get("t A").get("price")).hasToString("5");
    assertThat(rig.changes).hasSize(3).allMatch(change -> change.has("recipeVersion"));
    assertThat(rig.done).hasSize(3).allMatch(done -> done.get("recipe").asText().equals("shop"));
  }

  @Test
  void aRowStaysWhileAnyWatchedListHasIt() {
    round("/new", "A=1 B=2", "");
    round("/sale", "A=1 C=3", "");

    assertThat(round("/sale", "B=2 C=3", "")).containsExactlyInAnyOrder("t A", "t B");
    assertThat(rig.rows.get("t A").get("url").asText()).endsWith("/new");
    assertThat(round("/new", "A=1", "")).isEmpty();
    assertThat(round("/sale", "C=3", "")).containsExactly("-t B");
  }

  @Test
  void aWatchThatWasReplacedOrForgottenBringsNoRowBack() {
    round("/", "A=1 B=2", ", 'variant': 'old'");
    round("/other", "B=2 C=3", "");
    rig.now += 60_000;
    round("/", "A=5 B=2 D=4", ", 'variant': 'new'");
    assertThat(round("/", "B=2 D=4", ", 'variant': 'new'")).containsExactly("-t A");
    rig.round("{'forget': 'w'}");
    assertThat(round("/", "D=4", ", 'variant': 'new'")).containsExactly("-t B");
    assertThat(round("/other", "B=2 C=3", "")).containsExactly("t B");
  }

  @Test
  void aRowOfAnEarlierLayoutIsNotWrittenAgain() {
    round("/new", "A=1 B=2", "");
    rig.recipe("shop", KEYED, "made anew");
    round("/sale", "A=1 C=3", "");
    assertThat(round("/sale", "C=3", "")).isEmpty();
    assertThat(round("/new", "A=1 B=2", "")).containsExactlyInAnyOrder("t A", "t B");
  }

  @Test
  void aRowThatIsWrittenAnewHasThePresentValuesOfIgnoredFields() {
    round("/", "A=1", ", 'ignore': ['price']");
    rig.recipe("shop", KEYED, "made anew");
    round("/", "A=2", ", 'ignore': ['price']");
    assertThat(rig.rows.get("t A").get("price")).hasToString("2");
  }

  @Test
  void aValueThatCannotBeConvertedIsNullAndAProblem() {
    round("A=1 B=2");
    assertThat(round("A=soon B=2=")).containsExactly("t A");
    assertThat(rig.rows.get("t A").get("price").isNull()).isTrue();
    assertThat(rig.rows.get("t A").get("problems")).hasSize(1);
    assertThat(round("A=soon B=2=")).isEmpty();
    assertThat(round("A=1 B=2=high")).containsExactlyInAnyOrder("t A", "t B");
    assertThat(rig.rows.get("t B").get("shelf").asText()).isEqualTo("high");
  }

  @Test
  void aFailureOfARoundIsTriedAgainAsARound() {
    rig.failing.put("/", Reason.TIMEOUT);
    round("A=1");
    rig.failing.clear();
    rig.round(rig.failures.get(0).get("event").toString());
    assertThat(round("B=2")).containsExactlyInAnyOrder("t B", "-t A");
  }

  @Test
  void aTopicThatIsNewToAWatchGetsItsUnchangedRowsToo() {
    rig.recipe("shop", "{" + QUERY, "");
    assertThat(round("/", "A=1 B=2", ", 'key': 'sku'")).isEmpty();

    rig.recipe("shop", KEYED, "1");
    assertThat(round("A=1 B=2")).containsExactlyInAnyOrder("t A", "t B");
    rig.recipe("shop", KEYED, "made anew");
    assertThat(round("A=1 B=2")).containsExactlyInAnyOrder("t A", "t B");
    assertThat(rig.changes).isEmpty();
  }

  @Test
  void whatWentWhileTheMemoryWasEmptyOrTheOutputOffIsDeletedToo() {
    round("A=1 B=2 C=3");
    rig.round("{'forget': 'w'}");
    assertThat(round("A=1 B=2")).containsExactly("-t C");

    rig.recipe("shop", "{" + QUERY, "");
    round("/", "A=1", ", 'key': 'sku'");
    rig.recipe("shop", KEYED, "1");
    assertThat(round("A=1")).containsExactly("-t B");
  }

  @Test
  void aRowWhoseKeyChangesLeavesNoCopyUnderTheOldOne() {
    rig.recipe("shop", KEYED.replace("'key': 'sku'", "'key': 'price'"), "1");
    round("/", "A=1 B=2.50", ", 'key': 'sku'");
    round("/", "A=2.5 B=3", ", 'key': 'sku'");
    assertThat(rig.rows).containsOnlyKeys("t 2.5", "t 3");

    rig.recipe("shop", KEYED.replace(", 'key': 'sku'", ""), "1");
    round("/", "A=4 B=3", ", 'key': 'sku'");
    round("/", "A=5", ", 'key': 'sku'");
    JsonNode row = rig.rows.values().iterator().next();
    assertThat(rig.rows).containsOnlyKeys("t " + row.get("resultId").asText());
    assertThat(row.get("price")).hasToString("5");
  }

  @Test
  void aResultWithoutItsKeyIsAFailureAndDeletesNothing() {
    round("A=1 B=2");

    assertThat(round("A=1 =2")).isEmpty();
    assertThat(rig.failures)
        .singleElement()
        .asString()
        .contains("check_failed", "the output's key 'sku' is missing");
  }
}
