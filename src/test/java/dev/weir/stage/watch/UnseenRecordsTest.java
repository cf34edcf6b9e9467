package dev.weir.stage.watch;

import static dev.weir.event.answer.RoundSummary.Outcome.COMPLETE;
import static dev.weir.event.answer.RoundSummary.Outcome.DOUBTED;
import static dev.weir.event.answer.RoundSummary.Outcome.INCOMPLETE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A record is gone only if the round has looked where it was. */
class UnseenRecordsTest {
  private static final String MAINTENANCE = "<h1>Back soon</h1>";
  private static final String LIST = watch("'css': 'p', 'each': true, 'fields': {'sku': '.'}");
  private static final String PAGED = LIST.replace("'each'", "'next': {'css': 'a'}, 'each'");
  private static final String CRAWL =
      watch("'each': true, 'next': {'css': 'a', 'all': true}, 'fields': {'h': '//h1'}")
          .replace(", 'key': 'sku'", "");

  private final WatchRig rig = new WatchRig(1);

  private static String watch(String query) {
    return "{'url': 'http://shop.test/1', 'extract': {%s}, 'watch': {'name': 'w', 'key': 'sku'}}"
        .formatted(query);
  }

  /** Each argument is a page, with a letter for each item. */
  private void publish(String... pages) {
    for (int i = 1; i <= pages.length; i++) {
      String next = i < pages.length ? "<a href=/" + (i + 1) + ">next</a>" : "";
      rig.site.put("/" + i, "<div>" + pages[i - 1].replaceAll("[A-Z]", "<p>$0</p>") + next);
    }
  }

  private void publishCrawl() {
    rig.site.put("/1", "<h1>Home</h1><a href=/a></a><a href=/b></a><a href=/c></a>");
    rig.site.put("/a", "<h1>A</h1><a href=/1></a><a href=/deep></a>");
    List.of("b", "c", "deep")
        .forEach(p -> rig.site.put("/" + p, "<h1>" + p + "</h1><a href=/1></a>"));
    assertThat(rig.round(CRAWL)).hasSize(5);
  }

  private void assertUnseen(String event, String why) {
    for (int round = 0; round < 3; round++) {
      assertThat(rig.round(event)).isEmpty();
      assertThat(rig.last().outcome()).isEqualTo(INCOMPLETE);
      assertThat(rig.last().unseen()).contains(why);
    }
  }

  @Test
  void aListWithNoMatchIsBelievedOnlyIfItMayBeEmpty() {
    publish("ABCDEFGH");
    rig.round(LIST);
    rig.site.put("/1", MAINTENANCE);
    assertUnseen(LIST, "http://shop.test/1 has no match");
    assertThat(rig.last().unmatchedPage()).isEqualTo("http://shop.test/1");
    rig.site.clear();
    assertUnseen(LIST, "gives 404");
    assertThat(rig.last().unmatchedPage()).isNull();

    String optional = LIST.replace("'each'", "'required': false, 'each'");
    assertUnseen(optional, "gives 404");
    rig.site.put("/1", MAINTENANCE);
    assertThat(rig.round(optional)).hasSize(8);
  }

  @Test
  void aMissingPageBehindANextLinkHidesItsRecordsAndThoseAfterIt() {
    publish("AB", "CD", "EF", "GH", "IJ");
    rig.round(PAGED);
    rig.site.remove("/4");
    assertUnseen(PAGED, "http://shop.test/4 gives 404");
    rig.redirects.put("/4", "/1");
    assertUnseen(PAGED, "http://shop.test/4 redirects to http://shop.test/1");
  }

  @Test
  void aFullFirstPageWithNoNextLinkIsARedesign() {
    publish("AB", "CD", "EF");
    rig.round(PAGED);
    publish("AB");
    assertUnseen(PAGED, "has no next link any more");

    publish("A");
    rig.round(PAGED);
    assertThat(rig.changes).hasSize(5);
  }

  @Test
  void aListThatEndsEarlyOnAFullPageIsBelievedOnlyIfItMayEndAnywhere() {
    publish("AB", "CD", "EF", "GH");
    rig.round(PAGED);
    publish("AB", "CD");
    assertUnseen(PAGED, "http://shop.test/2 has no next link any more");

    String optional = PAGED.replace("'each'", "'required': false, 'each'");
    assertThat(rig.round(optional)).isEmpty();
    assertThat(rig.round(optional)).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'param': 'n'}", "{'param': 'n', 'jsonpath': '$.next'}"})
  void aListThatIsPagedByAParameterDoesNotEndAfterAFullPageEither(String next) {
    String event = watch("'jsonpath': '$.items', 'each': true, 'next': " + next);
    String page = "{'items': [{'sku': %d1}, {'sku': %<d2}], 'next': %d}";
    rig.site.put("/1", "{}");
    rig.site.put("/1?", page.formatted(1, 2));
    List.of(2, 3, 4).forEach(n -> rig.site.put("/1?n=" + n, page.formatted(n, n + 1)));
    rig.round(event);
    String third = rig.site.remove("/1?n=3");
    assertUnseen(event, "n=3 has no match");

    rig.site.put("/1?n=3", third.replace(", {'sku': 32}", ""));
    rig.site.remove("/1?n=4");
    rig.round(event);
    assertThat(rig.round(event)).containsExactly("gone 32", "gone 41", "gone 42");
  }

  @Test
  void aHubThatIsANoticeHidesOnlyWhatWasBehindIt() {
    publishCrawl();
    rig.site.put("/a", MAINTENANCE);
    assertUnseen(CRAWL, "http://shop.test/a has lost all its links");

    rig.site.put("/1", "<h1>Home</h1><a href=/a></a><a href=/b></a>");
    assertThat(rig.round(CRAWL)).containsExactly("gone http://shop.test/c");
  }

  @Test
  void pagesThatHaveMovedForGoodToOneNewPageAreBelieved() {
    publishCrawl();
    rig.permanent = true;
    rig.site.put("/both", "<h1>Both</h1><a href=/1></a>");
    List.of("/b", "/c").forEach(path -> rig.redirects.put(path, "/both"));

    assertThat(rig.round(CRAWL)).singleElement().asString().startsWith("changed");
  }

  @Test
  void onAPagedListALossNeedsASecondLook() {
    publish("AB", "CD", "EF");
    rig.round(PAGED);
    rig.afterLoad = path -> publish("BC", "DE", "F");

    assertThat(rig.round(PAGED)).as("C has slipped to a page that was read").isEmpty();
    assertThat(rig.last().outcome()).isEqualTo(DOUBTED);
    assertThat(rig.round(PAGED)).isEmpty();
    assertThat(rig.round(PAGED)).containsExactly("gone A");
    assertThat(rig.last().outcome()).isEqualTo(COMPLETE);
  }

  @Test
  void twoRoundsThatOverlapAreOneLook() {
    publish("AB", "CD");
    rig.round(PAGED);
    publish("AB", "D");
    rig.send(PAGED);

    assertThat(rig.round(PAGED)).isEmpty();
    assertThat(rig.round(PAGED)).containsExactly("gone C");
  }

  @ParameterizedTest
  @ValueSource(strings = {"AB", ""})
  void aRenderedListThatMayBeIncompleteLosesNothing(String items) {
    publish("ABC");
    rig.round(LIST);
    publish(items);
    rig.doubted.add("/1");

    assertThat(rig.round(LIST)).isEmpty();
    assertThat(rig.last().outcome()).isEqualTo(INCOMPLETE);
    assertThat(rig.failures).hasSize(items.isEmpty() ? 1 : 0);
  }

  @Test
  void aSublistHidesRecordsOnlyIfItHadSome() {
    String event =
        watch(
            "'css': 'a', 'each': true, 'follow': {'css': 'p', 'each': true, 'fields': {'sku': '.'}}");
    rig.site.put("/1", "<a href=/x></a><a href=/y></a><a href=/empty></a><a href=/dead></a>");
    rig.site.put("/x", "<p>A<p>B");
    rig.site.put("/y", "<p>C");
    rig.site.put("/empty", "<h1>Nothing yet</h1>");
    rig.round(event);
    rig.site.put("/x", "<p>A");
    assertThat(rig.round(event)).containsExactly("gone B");

    rig.site.remove("/y");
    assertUnseen(event, "http://shop.test/y gives 404");
    rig.site.put("/y", MAINTENANCE);
    assertUnseen(event, "http://shop.test/y has no match");
    assertUnseen(event.replace("'css': 'p'", "'css': 'body p'"), "http://shop.test/y has no match");
    rig.site.put("/x", "<p>D");
    assertThat(rig.round(event))
        .as("A was seen without that page")
        .containsExactly("gone A", "new D");
    rig.site.put("/1", "<a href=/x></a>");
    assertThat(rig.round(event)).containsExactly("gone C");
  }

  @Test
  void aMissingLinkOnTheWayToAListHidesIt() {
    String event =
        watch("'css': 'a', 'follow': {'css': 'a', 'each': true, 'follow': '//h1'}")
            .replace(", 'key': 'sku'", "");
    rig.site.put("/1", "<a href=/list></a>");
    rig.site.put("/list", "<a href=/x></a>");
    rig.site.put("/x", "<h1>X</h1>");
    rig.round(event);
    rig.site.put("/1", MAINTENANCE);

    assertUnseen(event, "has no match");
  }

  @Test
  void pagesOfACrawlThatRedirectToANoticeAreNotGone() {
    publishCrawl();
    List.of("/a", "/b").forEach(path -> rig.redirects.put(path, "http://status.test/"));
    assertUnseen(CRAWL, "redirects to another site");

    rig.site.put("/sorry", MAINTENANCE);
    List.of("/a", "/b").forEach(path -> rig.redirects.put(path, "/sorry"));
    assertUnseen(CRAWL, "http://shop.test/sorry");

    rig.redirects.clear();
    rig.site.put("/1", MAINTENANCE);
    assertUnseen(CRAWL, "has lost all its links");
  }

  @Test
  void aCrawlBelievesADeletedOrMergedPageDespiteLinksThatAlwaysLeftTheSite() {
    rig.redirects.put("/out", "http://elsewhere.test/");
    publishCrawl();
    rig.site.merge("/1", "<a href=/out></a><a href=/dead></a>", String::concat);
    rig.site.remove("/a");
    assertThat(rig.round(CRAWL)).containsExactly("gone http://shop.test/a");
    assertThat(rig.round(CRAWL)).containsExactly("gone http://shop.test/deep");

    rig.redirects.put("/b", "/c");
    assertThat(rig.round(CRAWL)).isEmpty();
    assertThat(rig.round(CRAWL)).containsExactly("gone http://shop.test/b");
  }

  @Test
  void aJoinedFileThatHasLostAllItsRowsChangesNothing() {
    String rows = "'extract': {'jsonpath': '$.rows[*]', 'each': true}, 'joinKey': 'sku'";
    String event =
        "{'url': 'http://shop.test/', %s, 'join': {'stock': {'url': 'http://shop.test/stock', %s}}, 'watch': {'name': 'j', 'key': 'sku'}}"
            .formatted(rows, rows);
    List.of("/", "/stock").forEach(path -> rig.site.put(path, "{'rows': [{'sku': 1}]}"));
    rig.round(event);
    rig.site.put("/stock", "{'error': 'try later'}");

    assertUnseen(event, "/stock has no match");
  }
}
