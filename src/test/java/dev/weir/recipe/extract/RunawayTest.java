package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.EXTRACTOR;
import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.JSON;
import static dev.weir.recipe.extract.Pages.answer;
import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.document.HtmlReader;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.recipe.value.Page;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;

@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RunawayTest {
  private static final Extractor HASTY = new Extractor(Duration.ofMillis(100), HtmlReader::read);
  private static final String TEN = "(1,2,3,4,5,6,7,8,9,10)";
  private static final String AS = "a".repeat(60) + "!b";

  static final List<String> XPATHS =
      List.of(
          "sum(for $i in 1 to 1000000000 return $i mod 7)",
          "count(reverse(1 to 1000000000) ! string())",
          "some $a in 1 to 99999, $b in 1 to 99999 satisfies $a * $b lt 0",
          "sum(" + TEN + " ! (.,.,.,.,.,.,.,.,.,.)".repeat(11) + ")",
          "count(" + TEN + "[. lt sum((.,.,.,.,.,.,.,.,.,.)".repeat(12) + ")]".repeat(12) + ")",
          "(1 to 900000) ! (. * 2) = (1 to 900000) ! (. * 2 + 1)",
          "matches('" + AS + "', '^(.*a){20}b')",
          "replace(//p, '(a|aa)+\\1b', '')",
          "let $f := function($f, $n) { if ($n = 0) then 1 else $f($f, $n - 1) + $f($f, $n - 1) } return $f($f, 60)",
          "let $f := function($f) { $f($f) } return $f($f)",
          "fold-left(1 to 60, 'x', function($a, $b) { $a || $a })",
          "let $a := 'xx'" + ", $a := $a || $a".repeat(40) + " return $a",
          "let $a := 99 cast as xs:integer"
              + ", $a := xs:integer($a || $a)".repeat(40)
              + " return $a",
          "count(//*[count(.//*[count(.//*[count(.//*) > 1]) > 1]) > 0])");

  private static final byte[] PAGE = ("<p>" + AS + "</p>" + "<div>".repeat(500)).getBytes(UTF_8);

  static List<String> runaways() {
    List<String> all = new ArrayList<>(XPATHS);
    all.add("{css: p, regex: '^(.*a){20}b'}");

    all.add("{css: 'div:has(div:has(div:has(div:has(div:has(b)))))'}");
    return all;
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.MethodSource("runaways")
  void endsARunawayQuery(String query) {
    Page page = page(query, HTML);
    assertFault(Reason.EXTRACT_ERROR, "", () -> run(HASTY, page, PAGE));
  }

  @Test
  void endsARunawayJsonPath() {
    byte[] nested = ("{\"a\":".repeat(400) + "1" + "}".repeat(400)).getBytes(UTF_8);
    assertFault(
        Reason.EXTRACT_ERROR,
        "deadline",
        () -> run(HASTY, page("{jsonpath: $..a..a..a..a..a..b}", JSON), nested));
  }

  @Test
  void refusesToCastAPageOfDigits() {
    assertFault(
        Reason.EXTRACT_ERROR,
        "1,000 digits",
        () -> run("xs:integer(//p)", "<p>" + "7".repeat(3_000_000)));
  }

  @Test
  void endsWhenItsThreadIsInterrupted() {
    Page page = page("{css: div, each: true}", HTML);
    assertFault(
        Reason.EXTRACT_ERROR,
        "interrupted",
        () -> EXTRACTOR.run(page, PAGE, found -> Thread.currentThread().interrupt()));
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void reportsADynamicError() {
    assertFault(
        Reason.EXTRACT_ERROR,
        "the XPath 'xs:date(//p)' failed",
        () -> run("xs:date(//p)", "<p>soon"));
  }

  @Test
  void bigPagesTakeTurnsInASmallHeap() throws Exception {
    assertThat(SmallHeap.run(128, Crowd.class))
        .containsExactly(
            "40000", "40000", "40000", "40000", "TOO_LARGE", "TOO_LARGE", "TOO_LARGE", "TOO_LARGE");
  }

  @Test
  void aPageForJsoupStartsOverWhenItsTreeMustWait() throws Exception {
    assertThat(SmallHeap.run(128, IrregularCrowd.class)).hasSize(4).containsOnly("30000");
  }

  /**
   * Runs, all at once, pages that the direct parser refuses and whose trees outgrow their share.
   */
  static final class IrregularCrowd {
    private IrregularCrowd() {}

    public static void main(String[] args) {
      String html =
          "<table>stray</table>" + "<div a=1><p>x</p><a href=/x>y</a></div>".repeat(30_000);
      for (int i = 0; i < 4; i++) {
        new Thread(() -> System.out.println(value("count(//p)", HTML, html))).start();
      }
    }
  }

  /** Runs, all at once, pages whose trees fit one at a time, and pages whose trees never would. */
  static final class Crowd {
    private Crowd() {}

    public static void main(String[] args) throws Exception {
      byte[] big =
          "<div class=row><p>Some words of text</p><a href=/x>and a link</a></div>\n"
              .repeat(40_000)
              .getBytes(UTF_8);
      byte[] dense = "<p>x".repeat(1_500_000).getBytes(UTF_8);
      String attributes =
          IntStream.range(0, 400).mapToObj(i -> " a" + i).collect(Collectors.joining());
      byte[] cloning = ("<p><b" + attributes + ">" + "<p>x".repeat(90_000)).getBytes(UTF_8);
      byte[] json = ("[" + "{},".repeat(2_000_000) + "1]").getBytes(UTF_8);
      byte[] xml = ("<rss>" + "<p a=''/>".repeat(800_000) + "</rss>").getBytes(UTF_8);
      ExecutorService workers = Executors.newCachedThreadPool();
      List<Future<Object>> outcomes = new ArrayList<>();
      for (byte[] body : List.of(big, big, big, big, dense, cloning, json, xml)) {
        // A comment could be anywhere, so the whole tree is built.
        Page page = page(body == json ? "{jsonpath: $.a}" : "count(//p | //comment())", HTML);
        outcomes.add(
            workers.submit(
                () -> {
                  try {
                    return value(answer(run(EXTRACTOR, page, body)));
                  } catch (Fault e) {
                    return e.reason();
                  }
                }));
      }
      workers.shutdown();
      for (Future<Object> outcome : outcomes) {
        System.out.println(outcome.get());
      }
    }
  }
}
