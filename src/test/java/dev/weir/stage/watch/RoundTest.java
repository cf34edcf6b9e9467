package dev.weir.stage.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.Tables;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTest {
  private static final String LIST =
      "{'id': 'shop', 'url': 'http://shop.test/', 'extract': {'jsonpath': '$[*]', 'each': true}, 'watch': {'name': 'prices', 'key': 'sku', 'ignore': ['views']}}";
  private static final String PAGE =
      "{'url': 'http://shop.test/', 'extract': '//h1', 'watch': {'name': 'title'}}";

  private final WatchRig rig = new WatchRig(1);

  private List<String> round(String items) {
    rig.site.put("/", "[" + items + "]");
    return rig.round(LIST);
  }

  private static String items(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> "{'sku': " + n + "}")
        .collect(Collectors.joining(","));
  }

  private String outcome() {
    return rig.done.get(rig.done.size() - 1).at("/round/outcome").asText();
  }

  @Test
  void aChangeNamesItsFieldsAndNeitherIgnoredOnesNorTheSpellingOfNumbersCount() {
    assertThat(round("{'sku': 'A1', 'price': 12, 'views': 1}")).containsExactly("new A1");
    assertThat(round("{'views': 2, 'price': 12.0, 'sku': 'A1'}")).isEmpty();
    round("{'sku': 'A1', 'price': 9, 'views': 3}");

    assertThat(rig.changes)
        .singleElement()
        .hasToString(
            ("{'id':'shop','watch':'prices','change':'changed','key':'A1','url':'http://shop.test/','source':'http://shop.test/','fetchedAt':'then',"
                    + "'value':{'sku':'A1','price':9,'views':3},'before':{'sku':'A1','price':12,'views':1},'fields':['price']}")
                .replace('\'', '"'));
  }

  @Test
  void onePageIsGoneAfterA404AndAfterNoOtherFailure() {
    rig.site.put("/", "<h1>One</h1>");
    assertThat(rig.round(PAGE)).containsExactly("new http://shop.test/");
    rig.failing.put("/", Reason.HTTP_STATUS);
    assertThat(rig.round(PAGE)).isEmpty();
    rig.failing.clear();
    rig.site.clear();

    assertThat(rig.round(PAGE)).containsExactly("gone http://shop.test/");
    assertThat(rig.done).isEmpty();
    assertThat(rig.failures).hasSize(2).noneMatch(failure -> failure.get("event").has("watch"));
  }

  @Test
  void aLinksTrackingParameterMakesNoNewRecord() {
    String event = PAGE.replace("'//h1'", "{'css': 'a', 'each': true, 'follow': '//h1'}");
    for (String day : List.of("mon", "tue")) {
      rig.site.put("/", "<a href=/p?utm_source=" + day + ">x</a>");
      rig.site.put("/p", "<h1>" + day + "</h1>");
      rig.site.put("/p?utm_source=" + day, "<h1>" + day + "</h1>");
      assertThat(rig.round(event))
          .containsExactly(
              (day.equals("mon") ? "new" : "changed") + " http://shop.test/p?utm_source=mon");
    }
  }

  @Test
  void aDeadLinkInAListHidesNoChangeBesideIt() {
    String event = PAGE.replace("'//h1'", "{'css': 'a', 'all': true, 'follow': '//h1'}");
    rig.site.put("/", "<a href=/a>x</a><a href=/b>x</a>");
    rig.site.put("/a", "<h1>One</h1>");
    rig.site.put("/b", "<h1>Two</h1>");
    rig.round(event);
    rig.site.remove("/b");
    assertThat(rig.round(event)).isEmpty();
    rig.site.put("/a", "<h1>Uno</h1>");
    rig.round(event);

    assertThat(rig.changes.get(0).get("value")).hasToString("[\"Uno\",\"Two\"]");
    assertThat(rig.changes.get(0).at("/problems/0/path").asText()).isEqualTo("[1]");
  }

  @Test
  void anEmptyObjectIsAValueLikeAnyOther() {
    String event = PAGE.replace("'//h1'", "{'jsonpath': '$.a'}");
    rig.site.put("/", "{'a': {}}");
    rig.round(event);

    assertThat(rig.changes)
        .singleElement()
        .extracting(change -> change.get("value"))
        .hasToString("{}");
    assertThat(rig.round(event)).isEmpty();
  }

  @Test
  void aRepeatedOrMissingKeyIsAFailureAndChangesNothing() {
    round("{'sku': 'A', 'price': 1}, {'sku': 'B'}");

    assertThat(
            round("{'sku': 'A', 'price': 2}, {'sku': 'A', 'price': 3}, {'price': 4}, {'sku': 'C'}"))
        .containsExactly("new C");
    assertThat(rig.failures)
        .extracting(f -> f.get("reason").asText() + " " + f.get("message").asText())
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .startsWith("check_failed the watch's key 'A' occurs more than once"),
            second ->
                assertThat(second).startsWith("check_failed the watch's key 'sku' is missing"));
    assertThat(outcome()).isEqualTo("incomplete");
  }

  @Test
  void aLargeLossCountsOnlyWhereTwoRoundsAgree() {
    round(items(0, 20));
    assertThat(round(items(0, 3))).isEmpty();
    assertThat(outcome()).isEqualTo("doubted");
    assertThat(round(items(0, 20))).isEmpty();
    assertThat(round(items(0, 3))).isEmpty();

    assertThat(round(items(1, 4))).hasSize(16).doesNotContain("gone 0", "gone 3");
    assertThat(round(items(1, 4))).containsExactly("gone 0");
  }

  @Test
  void aRoundOfManyPiecesReportsEachRecordOnce() {
    assertThat(round(items(0, 1200))).hasSize(1200).doesNotHaveDuplicates();
    assertThat(round(items(550, 1201))).hasSize(551).contains("gone 549", "new 1200");
  }

  @Test
  void changesSayThatTheRecipeChangedUntilARoundIsComplete() {
    rig.site.put("/", "<h1>One</h1><h2>Two</h2>");
    rig.round(PAGE);
    rig.round(PAGE.replace("h1", "h2"));
    assertThat(rig.changes).singleElement().matches(change -> change.has("recipeChanged"));

    rig.site.put("/", "<h2>Three</h2>");
    rig.round(PAGE.replace("h1", "h2"));
    assertThat(rig.changes).singleElement().matches(change -> !change.has("recipeChanged"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", {'price': 'an item without a key makes the round incomplete'}"})
  void anOlderRoundNeverUndoesANewerOne(String more) {
    round("{'sku': 'A', 'price': 1}, {'sku': 'B'}");
    rig.send(LIST);
    rig.send(LIST);
    rig.site.put("/", "[{'sku': 'A', 'price': 1}, {'sku': 'C'}" + more + "]");
    rig.load(1);
    rig.settle();
    rig.site.put("/", "[{'sku': 'A', 'price': 0}, {'sku': 'B'}]");

    assertThat(rig.finish()).isEmpty();
  }

  @Test
  void aCancelledRoundLeavesItsChangesToTheNext() {
    round("{'sku': 'A'}");
    rig.site.put("/", "[{'sku': 'B'}]");
    rig.send(LIST);
    rig.send("{'cancel': 'shop'}");

    assertThat(rig.finish()).isEmpty();
    assertThat(outcome()).isEqualTo("incomplete");
    assertThat(rig.round(LIST)).containsExactly("gone A", "new B");
  }

  @Test
  void aJoinIsComparedOnceItsRowsAreMatched() {
    String rows = "'extract': {'jsonpath': '$[*]', 'each': true}, 'joinKey': 'sku'";
    String event =
        "{'url': 'http://shop.test/', %s, 'join': {'stock': {'url': 'http://shop.test/stock', %s}}, 'watch': {'name': 'j', 'key': 'sku'}}"
            .formatted(rows, rows);
    rig.site.put("/", "[" + items(0, 2) + "]");
    rig.site.put("/stock", "[]");
    assertThat(rig.round(event)).containsExactly("new 0", "new 1");
    rig.site.put("/stock", "[" + items(1, 2) + "]");
    assertThat(rig.round(event)).containsExactly("changed 1");
    rig.site.remove("/stock");

    assertThat(rig.round(event)).isEmpty();
    assertThat(rig.failures).singleElement().matches(failure -> !failure.get("event").has("watch"));
  }

  @Test
  void aChangeThatIsTooLargeLeavesOutTheOldValue() {
    rig.limits = new RecordLimits(RecordLimits.SMALLEST, RecordLimits.SMALLEST);
    rig.kill();
    round("{'sku': 'A', 'text': '" + "a".repeat(5000) + "'}");
    round("{'sku': 'A', 'text': '" + "b".repeat(5000) + "'}");

    assertThat(rig.changes.get(0).get("omitted")).hasToString("[\"before\"]");
    assertThat(rig.changes.get(0).at("/value/text").asText()).startsWith("b");
  }

  @Test
  void forgettingDeletesTheMemoryAlsoDuringARound() {
    round(items(0, 600));
    rig.send(LIST);

    assertThat(rig.round("{'forget': 'prices'}")).isEmpty();
    assertThat(rig.status).isEmpty();
    assertThat(Tables.size(rig.table)).as("only the epoch is left").isEqualTo(1);
    assertThat(round(items(0, 1))).containsExactly("new 0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      'prices'                       | watch: must be an object
      {}                             | watch.name: must be a name
      {'name': 'a', 'evry': '1h'}    | did you mean
      {'name': 'a', 'every': '5ms'}  | must be 1s or longer
      {'name': 'a', 'every': 'soon'} | is not a duration
      {'name': 'a', 'ignore': 'x'}   | must be a list
      {'name': 'a', 'key': 'skus'}   | the query has no such field
      """)
  void aWrongWatchIsRefused(String watch, String message) {
    rig.round(
        "{'url': 'http://shop.test/', 'extract': {'fields': {'sku': '//h1'}}, 'watch': "
            + watch
            + "}");

    assertThat(rig.failures)
        .singleElement()
        .extracting(f -> f.get("message").asText())
        .asString()
        .contains(message);
  }
}
