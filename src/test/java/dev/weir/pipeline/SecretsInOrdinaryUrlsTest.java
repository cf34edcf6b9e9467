package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A secret's value may also choose a page. No page is lost to that, and no wrong one is loaded. */
class SecretsInOrdinaryUrlsTest extends Scraping {
  private static final String CRAWL = "{css: title, each: true, next: {css: a, all: true}}";
  private static final String FOLLOW = "{css: a, each: true, follow: //title}";
  private static final String MEMBER = "<b class=account></b>";

  private static String links(String... targets) {
    return Stream.of(targets)
        .map(target -> "<a href='" + target + "'>x</a>")
        .collect(Collectors.joining("", "<title>List</title>" + MEMBER, ""));
  }

  private void given(String headers, String... targets) {
    otherwise = peer -> peer.respond(200, "<title>Page</title>");
    page("/", links(targets));
    weir.sites("127.0.0.1: {allowHttp: true, headers: {" + headers + "}}");
  }

  private List<String> urls() {
    return weir.results.stream()
        .map(result -> result.get("url").asText().replace(site.url(""), ""))
        .toList();
  }

  @Test
  void pagesThatDifferOnlyByAHeadersValueStayApart() {
    String[] targets = {"/list", "/list?cat=garden-furniture", "/list?cat=kitchen-knives"};
    given("X-Shelf: garden-furniture, X-Other: kitchen-knives", targets);

    crawl("/", CRAWL);

    assertThat(requested()).contains(targets);
    assertThat(urls())
        .containsExactlyInAnyOrder("/", "/list", "/list?cat=REDACTED", "/list?cat=REDACTED");
  }

  @Test
  void aPlainWordIsNoSecretWithinALongerOne() {
    given("Authorization: secret", "/secretary", "/?back=%2F%3Fp%3Dsecret");

    crawl("/", CRAWL);

    assertThat(urls()).containsExactlyInAnyOrder("/", "/secretary", "/?back=%2F%3Fp%3DREDACTED");
  }

  @Test
  void aTenantsNameReachesTheHostThatTheSiteLinksTo() {
    given("X-Tenant: acme-corp", on("cdn.test", "/acme-corp/terms"));

    assertThat(crawl("/", FOLLOW).values()).containsExactly("'Page'");
    assertThat(requested()).contains("/acme-corp/terms");
    assertThat(weir.results.toString()).doesNotContain("acme-corp");
  }

  @Test
  void aLinkThatWouldTakeAKeyToAnotherHostFailsAndNoOtherPageIsLoaded() {
    given("X-Key: Zk93xQ7rTb55mW1e", on("cdn.test", "/Zk93xQ7rTb55mW1e/terms"));

    assertThat(crawl("/", FOLLOW).reasons()).containsExactly("check_failed");
    assertThat(requested()).noneMatch(target -> target.contains("terms"));
  }

  @Test
  void aCookieThatNotesAProductIsNoSession() {
    MemberSite members = new MemberSite();
    otherwise = members;
    members.special.put("/start", peer -> peer.respond(200, links("/p1", "/p2", "/p3")));
    for (int i = 1; i <= 3; i++) {
      String sku = "SKU1000000" + i;
      members.special.put(
          "/p" + i,
          peer -> peer.respond(200, links("/reviews?sku=" + sku), "Set-Cookie: last=" + sku));
    }
    weir.environment = Map.of("PASSWORD", MemberSite.PASSWORD);
    weir.sites("127.0.0.1: {allowHttp: true, " + MemberSite.login(site.url("/login")) + "}");

    crawl("/start", CRAWL);

    assertThat(urls())
        .contains(
            "/reviews?sku=SKU10000001", "/reviews?sku=SKU10000002", "/reviews?sku=SKU10000003");
  }

  @Test
  void aJobsCookieThatNotesACategoryStaysInTheUrl() {
    String pair = "category=garden-furniture-sets";
    otherwise = peer -> peer.respond(200, links("/shelf?" + pair), "Set-Cookie: " + pair);

    assertThat(crawl("/", CRAWL).values()).hasSize(2);
    assertThat(urls()).containsExactly("/", "/shelf?" + pair);
  }
}
