package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.JSON;
import static dev.weir.recipe.extract.Pages.URL;
import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.answer;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.link;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.query;
import static dev.weir.recipe.extract.Pages.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Request;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.recipe.value.Paging;
import dev.weir.url.Url;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagerTest {
  private static Link next(List<Found> found) {
    return ((Found.Next) found.get(found.size() - 1)).link();
  }

  @Test
  void takesEachLinkOnTheHostOnce() {
    String query = "{each: true, keep: {k: '1'}, fields: {t: //h1}, next: {css: a, all: true}}";
    List<Found> found =
        run(
            page(link(URL, Request.GET, query, "{b: 7}"), HTML),
            "<a href=/a#1></a><a href=/a#2></a><a href=//other.test/></a><a href=tel:1></a><a></a>");
    assertThat(found).hasSize(2);
    assertThat(next(found))
        .usingRecursiveComparison()
        .ignoringFields("paging.previousMatches", "paging.firstMatches")
        .isEqualTo(
            new Link(
                Url.parse("http://shop.test/a"),
                Request.GET,
                query(query).text(),
                (ObjectNode) json("{b: 7}"),
                new Paging(Paging.Kind.LINK, "shop.test", 0, 0, false, 0, 0, 0)));
  }

  @Test
  void staysOnTheFirstPagesHostAfterARedirect() {
    Link second = next(run("{css: p, each: true, next: //a}", "<a href=/2>"));
    assertThat(run(new Page(second, Url.parse("http://other.test/"), HTML), "<a href=/3>"))
        .isEmpty();
  }

  @Test
  void pagesAListInsideFields() {
    Found.Answer first =
        answer(
            run(
                page("{parse: html, fields: {rows: {css: p, all: true, next: //a}}}", XML),
                "<p>a<a href=/2>"));
    assertThat(((Draft.Fields) first.value()).fields())
        .containsEntry("rows", new Draft.Paged(List.of(new Draft.Known(json("'a'"))), 0));
    Found.Answer last = answer(run(page(first.holes().get(0).get(0), XML), "<p>b"));
    assertThat(last.value()).isEqualTo(new Draft.Paged(List.of(new Draft.Known(json("'b'"))), 0));
    assertThat(last.holes()).containsExactly(List.of());
  }

  @Test
  void countsUntilAPageIsEmptyOrRepeats() {
    Link second = next(run("{css: a, each: true, next: {param: page}}", "<a href=1>more</a>"));
    assertThat(second.url()).hasToString(URL + "?page=2");
    assertThat(next(run(page(second, HTML), "<a href=2>more</a>")).url())
        .hasToString(URL + "?page=3");
    assertThat(run(page(second, HTML), "<h1>2</h1><a href=1>more</a>")).isEmpty();
    assertThat(run(page(second, HTML), "none")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      p ¦ ?p=0&q=a+b ¦ {} ¦ ?q=a+b&p=1 ¦ {}
      p ¦ ?q ¦ {form: {a: 'b'}} ¦ ?q ¦ {form: {a: 'b', p: '2'}}
      p ¦ ?p=4 ¦ {form: {a: 'b'}} ¦ ?p=5 ¦ {form: {a: 'b'}}
      p ¦ ?q ¦ {json: {p: 4}, headers: {A: 'b'}} ¦ ?q ¦ {json: {p: 5}, headers: {A: 'b'}}
      v.p ¦ ?q ¦ {json: {v: {p: '4'}}} ¦ ?q ¦ {json: {v: {p: '5'}}}
      """)
  void changesTheParameterWhereItLives(
      String param, String url, String request, String nextUrl, String nextRequest) {
    Link link =
        link(
            URL + url,
            Request.parse(json(request), ""),
            "{each: true, next: {param: " + param + "}}",
            "{}");
    Link next = next(run(page(link, JSON), "[1]"));
    assertThat(next.url()).hasToString(URL + nextUrl);
    assertThat(next.request()).isEqualTo(Request.parse(json(nextRequest), ""));
  }

  @Test
  void followsACursorUntilItIsEmptyOrStuck() {
    Link second =
        next(
            run(
                page(
                    "{jsonpath: $.rows, each: true, next: {param: after, jsonpath: $.next}}", JSON),
                "{\"rows\": [], \"next\": \"a+b&\"}"));
    assertThat(second.url()).hasToString(URL + "?after=a%2Bb%26");
    for (String end : List.of("null", "\"\"", "false", "\"a+b&\"")) {
      assertThat(run(page(second, JSON), "{\"rows\": [1], \"next\": " + end + "}"))
          .hasExactlyElementsOfTypes(Found.Answer.class);
    }
  }
}
