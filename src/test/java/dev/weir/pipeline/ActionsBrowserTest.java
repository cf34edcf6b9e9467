package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The actions of {@code render}. */
class ActionsBrowserTest extends Rendered {
  private static final String MORE =
      """
      let page = 0;
      const more = () => load('/api?page=' + ++page);
      more();
      """;
  private static final String SCROLLER =
      MORE
          + "new IntersectionObserver(([e]) => e.isIntersecting && more()).observe(document.querySelector('#end'))";
  private static final String TALL =
      "<style>li {height: 1000px} ul {min-height: 2000px}</style><p id=end>.</p><div style='height: 3000px'></div>";

  private static String doing(String actions) {
    return "render: {actions: [" + actions + "]}, " + ITEMS;
  }

  @Test
  void fillsAndSendsAFormWithTheUsersTextAsText() {
    String text = "'); add('run'); (\"</script>`${add(1)}`\\ ü";
    app(
        "/",
        "<form><input id=q value=old><select><option>a<option value=2>Two</select></form>",
        "document.forms[0].onsubmit = e => { e.preventDefault(); setTimeout(() => add(q.value, document.querySelector('select').value), 400) }");
    ObjectNode event = Json.object().put("url", site.url("/"));
    event.putObject("keep").put("word", text);
    event.set(
        "extract",
        Scraper.yaml(
            "{"
                + doing("{fill: select, with: Two}, {fill: '#q', with: '{word}'}, {press: Enter}")
                + "}"));

    weir.send(event.toString()).finish();

    assertThat(weir.results.get(0).get("value"))
        .containsExactly(event.textNode(text), event.textNode("2"));
  }

  @Test
  void aFormMayLoadAnotherPage() {
    app(
        "/",
        "<form method=post action=/search><input name=q><button>Go</button></form>",
        "add('start')");
    route(
        "/search",
        peer -> peer.respond(200, "<li>" + peer.request().body(), "Content-Type: text/html"));

    assertThat(value(doing("{fill: input, with: a b}, {click: 'button:contains(Go)'}")))
        .isEqualTo("['q=a+b']");
  }

  @ParameterizedTest
  @ValueSource(strings = {"b.remove()", "b.hidden = true", "b.disabled = true", "0"})
  void clicksForMoreUntilThereIsNone(String atTheEnd) {
    app(
        "/",
        "<button id=b>More</button>",
        MORE + "b.onclick = () => more().then(() => page == 3 && (" + atTheEnd + "))");
    pagedApi(3);

    assertThat(value(doing("{click: '#accept', optional: true}, {click: '#b', repeat: 20}")))
        .isEqualTo("['1a','1b','2a','2b','3a','3b']");
  }

  @Test
  void repeatIsTheMostClicksAndABannerDoesNotStopThem() {
    app(
        "/",
        "<button id=b>More</button><div style='position: fixed; inset: 0'></div>",
        MORE + "b.onclick = more");
    pagedApi(9);

    assertThat(problem(doing("{click: '#b', repeat: 2}"))).contains("has reached its repeat of 2");
    assertThat(weir.values()).containsExactly("['1a','1b','2a','2b','3a','3b']");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{scroll: end, repeat: 1}", "{press: Enter, repeat: 2}"})
  void scrollingOrPressingThatReachesRepeatWithMoreToComeIsAProblem(String action) {
    app(
        "/",
        "<style>li {height: 2000px}</style>",
        "let n = 1; add(n); onkeydown = () => add(++n); onscroll = () => scrollY + innerHeight + 50 > list.offsetHeight && add(++n)");

    assertThat(problem(doing(action))).contains("has reached its repeat");
  }

  @Test
  void aRepeatThatIsJustEnoughIsNoProblem() {
    app(
        "/",
        "<button id=b>More</button>",
        MORE + "b.onclick = () => more().then(() => page == 3 && b.remove())");
    pagedApi(3);

    assertThat(value(doing("{press: Tab, repeat: 2}, {click: '#b', repeat: 2}")))
        .isEqualTo("['1a','1b','2a','2b','3a','3b']");
  }

  @Test
  void clicksWithTheMouseInsideAShadowRoot() {
    app(
        "/",
        "<x-box></x-box>",
        "const root = document.querySelector('x-box').attachShadow({mode: 'open'}); root.innerHTML = '<button hidden></button><button>Go</button>';"
            + "root.lastChild.onpointerdown = e => add('trusted ' + e.isTrusted)");

    assertThat(value(doing("{click: x-box button}"))).isEqualTo("['trusted true']");
  }

  @Test
  void aTargetThatNeverComesFailsOnce() {
    weir.retries = 2;
    app("/", "", "add('a')");

    assertThat(failure(doing("{click: .nope}")))
        .startsWith("render_error: actions[0] (click '.nope') matched nothing");
    assertThat(requested()).containsExactly("/");
  }

  @Test
  void scrollsPastALongFooterToTheEndOfAList() {
    app("/", TALL, SCROLLER);
    pagedApi(3);

    assertThat(value(doing("{scroll: end}"))).isEqualTo("['1a','1b','2a','2b','3a','3b']");
  }

  @ParameterizedTest
  @CsvSource({"2000, 1000", "1000, 1500", "1000, 5000"})
  void scrollsToALoaderThatLiesAboveTheFooter(int item, int footer) {
    app(
        "/",
        "<style>li {height: %dpx} footer {height: %dpx}</style><p>.</p><footer></footer>"
            .formatted(item, footer),
        "let n = 0; add(n); new IntersectionObserver(([e]) => e.isIntersecting && n < 3 && setTimeout(() => add(++n), 200)).observe(list.parentNode.querySelector('p'))");

    assertThat(value(doing("{scroll: end}"))).isEqualTo("['0','1','2','3']");
  }

  @Test
  void scrollsAgainForAHandlerThatHasDroppedTheLastStep() {
    app(
        "/",
        "<style>li {height: 3000px}</style>",
        "let n = 0, last = 0; add(n); onscroll = () => { if (Date.now() - last < 200) return; last = Date.now(); scrollY + innerHeight + 50 > list.offsetHeight && n < 2 && add(++n) }");

    assertThat(value(doing("{scroll: end}"))).isEqualTo("['0','1','2']");
  }

  @ParameterizedTest
  @CsvSource({"403, answered 403", "200, failed with 'SyntaxError"})
  void aButtonForMoreThatFailsIsNotTheEndOfItsList(int status, String cause) {
    app("/", "<button onclick=\"load('/more')\">More</button>", "add('a', 'b')");
    route("/more", peer -> peer.respond(status, "<p>Are you a robot?"));

    assertThat(failure(doing("{click: button, repeat: 5}"))).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<input maxlength=2>",
        "<input type=number>",
        "<input readonly>",
        "<input type=date>"
      })
  void aFieldThatWouldTakeAnotherTextFails(String field) {
    app("/", field, "add('a')");

    assertThat(failure(doing("{fill: input, with: '1,5'}"))).contains("does not take this text");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<a id=go href=/new target=_blank>go</a>",
        "<b id=go onclick=\"if (confirm('Sure?')) location = '/new'\">go</b>"
      })
  void aClickHasItsEffectDespiteANewWindowOrAQuestion(String markup) {
    app("/", markup, "add('old')");
    page("/new", "<li>new");

    assertThat(value(doing("{click: '#go'}"))).isEqualTo("['new']");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      <form><input name=zip required><button>go</button></form> | field 'zip' is not valid
      <button onclick="window.open('/new')">go</button>         | another window
      """)
  void aClickThatTheBrowserThwartsIsAProblem(String markup, String cause) {
    app("/", markup, "add('old')");

    crawl("/", "{" + doing("{click: button}") + "}");

    assertThat(weir.results.get(0).at("/problems/0/message").asText()).contains(cause);
  }

  @Test
  void scrollsAPaneWithinThePage() {
    app(
        "/",
        "<style>ul {height: 300px; overflow: auto} li {height: 200px}</style>",
        MORE + "list.onscroll = () => list.scrollTop + 310 > list.scrollHeight && more()");
    pagedApi(3);

    assertThat(value(doing("{scroll: end}"))).isEqualTo("['1a','1b','2a','2b','3a','3b']");
  }

  @Test
  void endlessScrollingEndsAtTheTimeoutOrAtRepeat() {
    weir.timeout = Duration.ofSeconds(5);
    app(
        "/",
        "<style>li {height: 2000px}</style>",
        "let n = 1; add(n); onscroll = () => scrollY + innerHeight + 50 > list.offsetHeight && add(++n)");

    assertThat(failure(doing("{scroll: end}")))
        .contains("after the timeout of 5s", "if it has no end, add repeat");
    assertThat(crawl("/", "{" + doing("{scroll: end, repeat: 2}") + "}").values())
        .containsExactly("['1','2','3']");
  }

  @Test
  void aListThatDropsItsEarlierItemsIsNoSuccess() {
    app(
        "/",
        "<button id=b>Next</button>",
        MORE
            + "add('pinned'); b.onclick = () => { list.replaceChildren(list.firstChild); more().then(() => page == 3 && b.remove()) }");
    pagedApi(3);
    String clicks = "render: {actions: [{click: '#b', repeat: 5}]}, ";

    assertThat(failure(clicks + ITEMS)).contains("drop the items that it showed before");
    assertThat(crawl("/", "{" + clicks + "response: /api*, all: true}").values())
        .containsExactly("['1a','1b','2a','2b','3a','3b']");
  }

  @Test
  void aFailureDoesNotShowWhatWasFilledIn() {
    app("/", "", "");

    failure(doing("{fill: '#password', with: s3cret}"));

    assertThat(weir.failures.get(0).toString())
        .doesNotContain("s3cret")
        .contains("\"omitted\":[\"fill\"]");
  }
}
