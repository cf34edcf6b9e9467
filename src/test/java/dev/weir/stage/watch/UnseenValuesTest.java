package dev.weir.stage.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.stage.job.watched.FieldRules;
import dev.weir.stage.watch.compare.Comparison;
import dev.weir.stage.watch.compare.RememberedRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A value has changed only if the round could see what stands in its place. */
class UnseenValuesTest {
  private static final String FIELDS =
      "'fields': {'sku': {'css': 'h2'}, 'price': {'css': 'b'}, 'stock': {'css': 'i'}}";
  private static final String PRODUCTS =
      watch("{'css': 'li', 'each': true, " + FIELDS + "}").replace("'w'", "'w', 'key': 'sku'");
  private static final String PRODUCT = watch("{" + FIELDS + "}");
  private static final String FOLLOWED = watch("{'css': 'a', 'all': true, 'follow': '//h1'}");

  private final WatchRig rig = new WatchRig(1);

  private static String watch(String query) {
    return "{'url': 'http://shop.test/', 'extract': %s, 'watch': {'name': 'w'}}".formatted(query);
  }

  private List<String> round(String event, String page) {
    rig.site.put("/", page);
    return rig.round(event);
  }

  private static String shop(IntFunction<String> details) {
    return IntStream.range(0, 31)
        .mapToObj(n -> "<li><h2>" + n + "</h2>" + details.apply(n))
        .collect(Collectors.joining());
  }

  private String links(String letters) {
    letters.chars().forEach(c -> rig.site.putIfAbsent("/" + (char) c, "<h1>" + (char) c + "</h1>"));
    return letters.replaceAll("[A-Z]", "<a href=/$0></a>");
  }

  private String value() {
    assertThat(rig.changes).hasSize(1);
    return rig.changes.get(0).get("value").toString().replace("\"", "");
  }

  @Test
  void fieldsThatNoRecordHasAnyMoreKeepTheirValuesAndAreNamed() {
    round(PRODUCTS, shop(n -> "<b>5</b><i>yes</i>"));
    for (int round = 0; round < 3; round++) {
      assertThat(round(PRODUCTS, shop(n -> "<em>5</em>"))).isEmpty();
      assertThat(rig.done.get(rig.done.size() - 1).at("/round/vanished"))
          .hasToString("[\"price\",\"stock\"]");
    }
    assertThat(WatchStatus.warnings(List.copyOf(rig.status.values())))
        .singleElement()
        .asString()
        .contains("no longer finds price, stock");
    assertThat(WatchStatus.brokenPages(List.copyOf(rig.status.values()), Optional::of))
        .containsExactly("price");

    assertThat(round(PRODUCTS, shop(n -> "<b>5</b><i>yes</i>"))).isEmpty();
    assertThat(rig.last().warning()).isNull();
  }

  @Test
  void aFieldThatIsStillFoundChangesBesideOneThatHasVanished() {
    round(PRODUCTS, shop(n -> "<b>5</b><i>yes</i>"));
    round(PRODUCTS, shop(n -> n == 7 ? "<b>6</b>" : "<b>5</b>"));

    assertThat(value()).isEqualTo("{sku:7,price:6,stock:yes}");
  }

  @Test
  void aThemeThatHasMissedAPageIsStillATheme() {
    round(PRODUCTS, shop(n -> "<b>5</b>"));
    round(PRODUCTS, shop(n -> n == 7 ? "<b>6</b>" : "<em>5</em>"));

    assertThat(value()).isEqualTo("{sku:7,price:6,stock:null}");
  }

  @Test
  void anEditOrAnOptionalFieldIsBelieved() {
    round(PRODUCTS, shop(n -> "<b>5</b><i>yes</i>"));
    round(PRODUCTS, shop(n -> "<em>5</em>"));
    String mended = PRODUCTS.replace("'css': 'b'", "'css': 'em', 'required': false");

    assertThat(round(mended, shop(n -> "<em>5</em>"))).hasSize(31);
    assertThat(rig.changes.get(0).get("fields")).hasToString("[\"stock\"]");
    assertThat(round(mended, shop(n -> ""))).hasSize(31);
  }

  @Test
  void theLastFewValuesOfARareFieldMayGo() {
    round(PRODUCTS, shop(n -> n < 4 ? "<b>5</b><i>sale</i>" : "<b>5</b>"));

    assertThat(round(PRODUCTS, shop(n -> n == 9 ? "" : "<b>5</b>"))).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"<p>Back soon", "<h2>Back soon</h2>", "<h2>Lamp</h2><em>5</em>"})
  void onePageThatLosesMostOfItsFieldsHasNotChanged(String page) {
    round(PRODUCT, "<h2>Lamp</h2><b>5</b><i>sale</i>");

    assertThat(round(PRODUCT, page)).isEmpty();
    assertThat(rig.last().warning()).isNotNull();
    assertThat(round(PRODUCT, "<h2>Lamp</h2><b>5</b>")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'css': 'li'}",
        "{'css': 'li', 'all': true}",
        "{'fields': {'title': '//h1', 'items': {'css': 'li', 'all': true}}}"
      })
  void aValueOrListWithNoMatchIsBelievedOnlyIfItMayBeEmpty(String query) {
    String optional = watch(query.replace("'li'", "'li', 'required': false"));
    round(watch(query), "<h1>Shop</h1><li>A");
    assertThat(round(watch(query), "<h1>Shop</h1>")).isEmpty();

    round(optional, "<h1>Shop</h1><li>A");
    assertThat(round(optional, "<h1>Shop</h1>")).hasSize(1);
  }

  @Test
  void aNoticeInPlaceOfSomeRecordsPagesChangesNeitherThemNorTheOthers() {
    String event = watch("{'css': 'a', 'each': true, 'follow': {" + FIELDS + "}}");
    List.of("A", "B", "C", "D")
        .forEach(p -> rig.site.put("/" + p, "<h2>" + p + "</h2><b>5</b><i>yes</i>"));
    round(event, links("ABCD"));
    rig.site.put("/A", "<h2>Back soon</h2>");
    rig.site.put("/B", "<h2>B</h2><b>6</b><i>yes</i>");

    assertThat(round(event, links("ABC")))
        .containsExactly("changed http://shop.test/B", "gone http://shop.test/D");
    assertThat(rig.last().unseen()).startsWith("the record http://shop.test/A has lost most");
  }

  @Test
  void aFewRecordsMayLoseTheirLists() {
    String event = PRODUCTS.replace("'css': 'i'", "'css': 'i', 'all': true");
    round(event, shop(n -> n < 4 ? "<b>5</b><i>sale</i>" : "<b>5</b>"));

    assertThat(round(event, shop(n -> "<b>5</b>"))).hasSize(4);
  }

  @Test
  void aFieldVanishesWithinAListToo() {
    String event = watch("{'css': 'li', 'all': true, " + FIELDS + "}");
    round(event, shop(n -> "<b>" + n + "</b><i>yes</i>"));

    assertThat(round(event, shop(n -> "<i>yes</i>"))).isEmpty();
    assertThat(rig.last().vanished()).containsExactly("[].price");
  }

  @Test
  void aNullInTheSitesOwnJsonIsAValue() {
    String event = watch("{'jsonpath': '$'}");
    round(event, "{'id': 1, 'a': 1, 'b': 2, 'c': 3}");

    assertThat(round(event, "{'id': 1, 'a': null, 'b': null, 'c': null}")).hasSize(1);
  }

  @Test
  void aMemberWhosePageFailsIsKnownByItsLink() {
    round(FOLLOWED, links("ABC"));
    rig.failing.put("/A", Reason.HTTP_STATUS);
    round(FOLLOWED, links("CAB"));
    assertThat(value()).isEqualTo("[C,A,B]");

    round(FOLLOWED, links("BA"));
    assertThat(value()).isEqualTo("[B,A]");
  }

  @Test
  void aNewMemberThatFailsWaitsForASecondLook() {
    round(FOLLOWED, links("AB"));
    rig.failing.put("/C", Reason.HTTP_STATUS);

    assertThat(round(FOLLOWED, links("CAB"))).isEmpty();
    round(FOLLOWED, links("CAB"));
    assertThat(value()).isEqualTo("[null,A,B]");
  }

  @Test
  void aMemberWithAProblemInsideIsKnownByItsFirstField() {
    String event =
        watch(
            "{'css': 'li', 'all': true, 'fields': {'sku': {'css': 'h2'}, 'price': {'css': 'b', 'as': 'number'}}}");
    round(event, "<li><h2>A</h2><b>1</b><li><h2>B</h2><b>2</b>");
    round(event, "<li><h2>B</h2><b>Sold out</b><li><h2>A</h2><b>1</b>");

    assertThat(value()).isEqualTo("[{sku:B,price:2},{sku:A,price:1}]");
  }

  @Test
  void aMemberThatSlipsBetweenThePagesOfAListIsNoChange() {
    String event = watch("{'css': 'p', 'all': true, 'next': {'css': 'a'}}");
    String first = "<p>A<p>B</p><a href=/2></a>";
    rig.site.put("/2", "<p>C<p>D<p>E");
    round(event, first);
    rig.site.put("/2", "<p>D<p>E");
    assertThat(round(event, first)).isEmpty();
    assertThat(round(event, "<p>B<p>C</p><a href=/2></a>")).isEmpty();

    round(event, "<p>C</p><a href=/2></a>");
    assertThat(value()).isEqualTo("[B,C,D,E]");
    round(event, "<p>C</p><a href=/2></a>");
    assertThat(value()).isEqualTo("[C,D,E]");
  }

  @Test
  void whatAStepHasMadeOfANewProblemIsNoChange() {
    Comparison afterSteps =
        new Comparison(FieldRules.NONE, List.of(), List.of(), true, false, false);
    RememberedRecord before =
        new RememberedRecord(
            Json.read("1"), "u", Json.read("{\"gross\": 12}"), Json.object(), null, List.of());
    Result result =
        new Result(
            "id", "u", "u", 200, "then", Json.read("{\"gross\": 0}"), Json.object(), List.of());
    Problem problem = new Problem("net", "u", Reason.TIMEOUT, "no answer");

    assertThat(afterSteps.between(before, result).fields()).containsExactly("gross");
    assertThat(afterSteps.between(before, result.with(result.value(), List.of(problem)))).isNull();
  }
}
