package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.fuzz;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.read;
import static dev.weir.recipe.extract.Pages.shown;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.event.Reason;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The key {@code appData}. The CI step {@code frameworks} runs it on real builds. */
class AppDataTest {
  private static final String ALL = "{appData: true}";
  private static final String NUXT =
      "[['ShallowReactive',1],{'data':2},{'items':3,'on':8,'set':9,'map':10,'big':11,'none':-1,'zero':12},[4,7],{'name':5,'price':6},'Lamp',24.50,{'name':5,'price':-6},"
          + "['Date','2024-03-05T10:00:00.000Z'],['Set',5,6],['Map',5,6],['BigInt','12345678901234567890'],['EmptyRef',13],'0']";
  private static final String FLIGHT =
      """
      1:'$Sreact.fragment'
      2:I[12,[],'']
      :HL['/a.css','style']
      0:{'f':['$','$L2',null,{'page':'$L4','same':'$4:props:items:0'}]}
      5:T7,$größ4:['$','div',null,{'items':[{'name':'$5','price':'$$5','on':'$D2024-03-05','big':'$n12','no':'$undefined'}],'map':'$Q6'}]
      6:[['k',1]]
      """;

  private static String nuxt(String values) {
    return "<script type=application/json id=__NUXT_DATA__>"
        + values.replace('\'', '"')
        + "</script>";
  }

  /** A row may be cut anywhere between two scripts. */
  private static String next(String rows) {
    String text = rows.replace('\'', '"');
    return Stream.of(text.substring(0, text.length() / 2), text.substring(text.length() / 2))
        .map(part -> "<script>self.__next_f.push(" + Json.array().add(1).add(part) + ")</script>")
        .collect(
            Collectors.joining(
                "", "<script>(self.__next_f=self.__next_f||[]).push([0])</script>", ""));
  }

  @Test
  void nuxtsIndexesBecomeValues() {
    String data =
        "{'data':{'items':[{'name':'Lamp','price':24.50},{'name':'Lamp','price':0}],'on':'2024-03-05T10:00:00.000Z','set':['Lamp',24.50],'map':{'Lamp':24.50},"
            + "'big':12345678901234567890,'none':null,'zero':0}}";

    assertThat(shown(ALL, HTML, nuxt(NUXT))).isEqualTo(data);
    assertThat(shown(ALL, Pages.JSON, NUXT.replace('\'', '"'))).isEqualTo(data);
    assertThat(
            shown(
                ALL,
                HTML,
                nuxt("[{'state':1},{}]").replace(" id=", " data-src=/_payload.json id=")))
        .contains("null ! ", "attr: data-src");
  }

  @Test
  void theRowsOfTheAppRouterBecomeOneValue() {
    String item = "{'name':'$größ','price':'$5','on':'2024-03-05','big':12,'no':null}";

    assertThat(shown(ALL, HTML, next(FLIGHT)))
        .isEqualTo(
            "{'f':['$',null,null,{'page':['$','div',null,{'items':[%s],'map':{'k':1}}],'same':%s}]}"
                .formatted(item, item));
    assertThat(
            shown("{appData: true, jsonpath: '$..items[*].price', all: true}", HTML, next(FLIGHT)))
        .isEqualTo("['$5']");
  }

  @Test
  void aListThatTwoComponentsGetCountsOnceAndAFailedPartIsADoubt() {
    String twice =
        "0:[{'items':[{'n':1},{'n':1}]},{'items':'$0:0:items'},'$L1']\n1:E{'digest':'%s'}\n";
    String query = "{appData: true, jsonpath: '$..items[*]', each: true}";

    assertThat(
            read(
                query,
                HTML,
                next(twice.formatted("BAILOUT_TO_CLIENT_SIDE_RENDERING")).getBytes(UTF_8)))
        .isEqualTo("{'n':1} {'n':1}");
    assertThat(read(query, HTML, next(twice.formatted("123")).getBytes(UTF_8)))
        .startsWith("?may be incomplete: a part of");
  }

  @Test
  void thePagesRouterHasPlainJson() {
    String page =
        "<script id=__NEXT_DATA__ type=application/json>{\"props\":{\"a\":1},\"isFallback\":%s}</script>";

    assertThat(shown("{appData: true, jsonpath: $.props.a}", HTML, page.formatted(false)))
        .isEqualTo("1");
    assertThat(shown(ALL, HTML, page.formatted(true))).contains("null ! ", "placeholder");
    assertThat(shown(ALL, HTML, "<p>none")).isEqualTo("null");
    assertThat(Pages.EXTRACTOR.explain(page("//h1", HTML), page.formatted(false).getBytes(UTF_8)))
        .anyMatch(hint -> hint.contains("Next.js app, which appData"));
  }

  private static String series(String format, String last) {
    return IntStream.range(0, 1000)
            .mapToObj(
                i ->
                    format
                        .replace("I", Integer.toHexString(i))
                        .replace("N", Integer.toHexString(i + 1))
                        .replace("D", "" + (i + 1)))
            .collect(Collectors.joining())
        + last;
  }

  @Test
  void referencesThatLoopMultiplyOrLeadNowhereFail() {
    assertFault(Reason.BAD_DOCUMENT, "form a loop", () -> shown(ALL, HTML, nuxt("[{'a':1},[0]]")));
    assertFault(
        Reason.BAD_DOCUMENT,
        "form a loop",
        () -> shown(ALL, HTML, next("0:{'a':'$1'}\n1:['$0']\n")));
    assertFault(
        Reason.BAD_DOCUMENT, "form a loop", () -> shown(ALL, HTML, next("0:'$1'\n1:'$0'\n")));
    assertFault(Reason.BAD_DOCUMENT, "does not have", () -> shown(ALL, HTML, nuxt("[{'a':7}]")));
    assertFault(Reason.BAD_DOCUMENT, "cut short", () -> shown(ALL, HTML, next("0:{'a':'$L1'}\n")));
    assertFault(
        Reason.TOO_LARGE, "nests deeper", () -> shown(ALL, HTML, nuxt("[" + series("[D],", "1]"))));
    assertFault(
        Reason.TOO_LARGE,
        "nests deeper",
        () -> shown(ALL, HTML, next(series("I:'$N'\n", "3e8:1\n"))));
    String doubling =
        IntStream.rangeClosed(1, 60)
            .mapToObj(i -> "[%d,%d],".formatted(i, i))
            .collect(Collectors.joining("", "[", "1]"));
    assertFault(Reason.TOO_LARGE, "expand past", () -> shown(ALL, HTML, nuxt(doubling)));
  }

  @Test
  void damagedPagesNeverCrash() {
    fuzz(ALL, HTML, nuxt(NUXT).getBytes(UTF_8), "0123456789-,[]", 1500);
    fuzz(ALL, HTML, next(FLIGHT).getBytes(UTF_8), "0123456$:,TLQIn[]", 1500);
  }
}
