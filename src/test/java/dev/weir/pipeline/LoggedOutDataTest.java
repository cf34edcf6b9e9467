package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a stranger gets in place of JSON, XML or text is no result either. */
class LoggedOutDataTest extends Scraping {
  private static final String JSON = "application/json";
  private final MemberSite members = new MemberSite();

  /** Every path under /api answers a member and a stranger with a 200. */
  private void given(String loggedIn, String type, String member, String stranger) {
    otherwise =
        peer -> {
          String cookies = String.valueOf(peer.request().header("Cookie"));
          if (peer.request().target().startsWith("/api")) {
            boolean in = members.sessions.stream().anyMatch(cookies::contains);
            peer.respond(200, in ? member : stranger, "Content-Type: " + type);
          } else {
            members.handle(peer);
          }
        };
    weir.environment = Map.of("PASSWORD", MemberSite.PASSWORD);
    weir.sites(
        "127.0.0.1: {allowHttp: true, perHost: 1, "
            + MemberSite.login(site.url("/login")).replace("{css: .account}", loggedIn)
            + "}");
  }

  private void lapse() {
    weir.send(site.url("/first")).finish().results.clear();
    members.sessions.clear();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "application/json | {\"n\": \"7\"} | {\"n\": \"0\"} | {jsonpath: $.n}",
        "application/xml | <n>7</n> | <n>0</n> | //n",
        "text/plain | n=7 | n=0 | {regex: 'n=(.)'}"
      })
  void anAnswerCountsOnlyIfItsSessionStillHolds(
      String type, String member, String stranger, String query) {
    given("{css: .account}", type, member, stranger);
    lapse();

    assertThat(crawl("/api", query).values()).containsExactly("'7'");
    assertThat(members.tries).hasValue(2);
  }

  @Test
  void aTestForJsonSavesTheExtraRequest() {
    given(
        "[{css: .account}, {jsonpath: $.user}]",
        JSON,
        "{\"user\": 1, \"n\": 7}",
        "{\"user\": null, \"n\": 0}");
    lapse();

    assertThat(crawl("/api", "{jsonpath: $.n}").values()).containsExactly("7");
    assertThat(requested()).endsWith("/api", "/login", "/login", "/home", "/api");
  }

  @Test
  void aPostIsNotSentAgain() {
    given("{css: .account}", JSON, "{\"n\": 7}", "{\"n\": 0}");
    lapse();
    String event =
        "{url: '" + site.url("/api") + "', request: {body: x}, extract: {jsonpath: $.n}}";

    assertThat(weir.send(event).finish().reasons()).containsExactly("login_failed");
    assertThat(requested()).containsOnlyOnce("/api");
    assertThat(weir.send(event).finish().values()).containsExactly("7");
  }

  @Test
  void aLargeAnswerToAPostIsNeverAStrangers(@TempDir Path folder) {
    String pad = "x".repeat(3 << 20);
    String member = "{\"n\": 7, \"member\": \"" + pad + "\"}";
    weir.files = folder;
    given("{css: .account}", JSON, member, "{\"n\": 0, \"pad\": \"" + pad + "\"}");
    String post = "{url: '" + site.url("/api") + "', request: {body: x}, extract: ";

    lapse();
    assertThat(weir.send(post + "{jsonpath: $.n}}").finish().reasons())
        .containsExactly("login_failed");
    lapse();
    weir.send(post + "{as: file}}").finish();
    assertThat(weir.results.get(0).at("/value/bytes").asInt()).isEqualTo(member.length());
  }

  @Test
  void aLargeFileIsAskedForAgainAfterTheCheck() {
    String pad = "<pad>" + "x".repeat(3 << 20) + "</pad>";
    given(
        "{css: .account}",
        "application/xml",
        "<all><n>7</n>" + pad + "</all>",
        "<all><n>0</n>" + pad + "</all>");
    lapse();

    assertThat(crawl("/api", "{xpath: /all/n, each: true}").values()).containsExactly("'7'");
  }

  @Test
  void manyAnswersShareTheirChecks() {
    given("{css: .account}", JSON, "{\"n\": 7}", "{\"n\": 0}");
    weir.sites("127.0.0.1: {allowHttp: true, " + MemberSite.login(site.url("/login")) + "}");
    members.forgetsAt = count -> count == 3;
    IntStream.range(0, 60)
        .forEach(i -> weir.send(site.url("/api/" + i), Scraper.yaml("{jsonpath: $.n}")));

    assertThat(weir.finish().values()).hasSize(60).containsOnly("7");
    assertThat(members.served.get()).isLessThan(60);
  }

  @Test
  void whereNoPageCanShowTheSessionANewLoginComesFirst() {
    given("{css: .account}", JSON, "{\"n\": 7}", "{\"n\": 0}");
    route("/", peer -> peer.respond(404, ""));
    page("/login", "<form method=post action=/enter><input type=password name=password></form>");
    route(
        "/enter",
        peer -> {
          members.sessions.add("sid=1");
          peer.respond(200, "<b class=account>", "Content-Type: text/html", "Set-Cookie: sid=1");
        });
    crawl("/api", "{jsonpath: $.n}");
    members.sessions.clear();

    assertThat(crawl("/api", "{jsonpath: $.n}").values()).containsExactly("7", "7");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/logout",
        "/users/sign_out",
        "/Logout.aspx?t=1",
        "/?do=logout&sectok=1",
        "/?title=Special:UserLogout"
      })
  void aCrawlLeavesTheLinkToLogOutAlone(String link) {
    given("{css: .account}", JSON, "", "");
    members.special.put(
        "/start",
        peer ->
            peer.respond(
                200,
                "<title>S</title><b class=account></b><a href='"
                    + link
                    + "'>x</a><a href=/logout-tips>x</a><a href=/?id=logout>x</a>",
                "Content-Type: text/html"));

    assertThat(crawl("/start", "{css: title, each: true, next: {css: a, all: true}}").values())
        .containsExactlyInAnyOrder("'S'", "'/logout-tips'", "'/?id=logout'");
    assertThat(requested()).doesNotContain(link);
  }
}
