package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.URL;
import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.answer;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.link;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.value;
import static dev.weir.recipe.extract.Pages.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Request;
import dev.weir.event.answer.Problem;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Link;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FollowTest {
  private static final String LIST =
      "<h1>Ann</h1><a href=/1#x>one</a><a href=mailto:a@b.test>two</a><a>three</a>";

  @Test
  void leadsOnwardOncePerMatchWithItsKeep() {
    List<Found> found =
        run("{css: a, each: true, keep: {by: //h1, t: .}, follow: {css: h2}}", LIST);
    assertThat(found.get(0))
        .isEqualTo(
            new Found.Onward(
                link("http://shop.test/1#x", Request.GET, "{css: h2}", "{by: 'Ann', t: 'one'}"),
                List.of()));
    assertThat(((Found.Miss) found.get(1)).message()).contains("mailto:a@b.test");
    assertThat(((Found.Miss) found.get(2)).keep()).isEqualTo(json("{by: 'Ann', t: 'three'}"));
  }

  @Test
  void givesNullWhereNoLinkMatches() {
    assertThat(value("{css: b, follow: //h1}", HTML, LIST)).isEqualTo(json("null"));
  }

  @Test
  void leavesHolesInsideAValue() {
    Found.Answer answer =
        answer(
            run(
                "{fields: {name: //h1, books: {css: a, all: true, keep: {t: .}, follow: //h2}}}",
                LIST));
    Map<String, Draft> fields = ((Draft.Fields) answer.value()).fields();
    assertThat(fields.get("name")).isEqualTo(new Draft.Known(json("'Ann'")));
    assertThat(((Draft.Items) fields.get("books")).items())
        .hasExactlyElementsOfTypes(Draft.Hole.class, Draft.Broken.class, Draft.Broken.class);
    assertThat(answer.holes())
        .containsExactly(List.of(link("http://shop.test/1#x", Request.GET, "//h2", "{t: 'one'}")));
    assertThat(answer.keep()).isEmpty();
  }

  @Test
  void triesFallbacksNoFurtherThanTheFirstKnownValue() {
    Found.Answer answer =
        answer(run("[//h9, {css: a, follow: //h2}, //h1, {css: a, follow: //h3}]", LIST));
    assertThat(answer.value())
        .isEqualTo(new Draft.FirstOf(List.of(new Draft.Hole(0), new Draft.Known(json("'Ann'")))));
    assertThat(answer.holes()).hasSize(1);
  }

  @Test
  void runsTheFirstEachThatMatches() {
    String query =
        "[{xpath: //sitemap/loc, each: true, follow: {xpath: //loc, each: true}}, {xpath: //url/loc, each: true}]";
    assertThat(values(run(page(query, XML), "<urlset><url><loc>a</loc></url></urlset>")))
        .isEqualTo(json("['a']"));
    assertThat(run(page(query, XML), "<i><sitemap><loc>a</loc></sitemap></i>"))
        .hasExactlyElementsOfTypes(Found.Onward.class);
  }

  @Test
  void reportsAFailedConversionInKeep() {
    Found.Answer answer = answer(run("{css: h1, keep: {price: {as: number}}}", LIST));
    assertThat(answer.keep()).isEqualTo(json("{price: null}"));
    assertThat(answer.problems()).extracting(Problem::path).containsExactly("keep.price");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
      /q/{s}?n={n}&s={s} ¦ http://shop.test/q/a%20b%2F%26%23?n=7&s=a%20b%2F%26%23
      {whole} ¦ http://b.test/x?y=1
      ?q={{n}} ¦ http://shop.test/forum/77?q={n}
      /{absent} ¦ {absent} has no value: keep.absent is missing
      /{none} ¦ {none} has no value: keep.none is null
      /a/{up}/b ¦ keep.up is '..', which cannot stand in a URL's path
      """)
  void fillsAUrlFromKeep(String template, String expected) {
    String keep = "{s: 'a b/&#', n: 7, whole: 'http://b.test/x?y=1', none: null, up: '..'}";
    Found found =
        run(page(link(URL, Request.GET, "{url: '" + template + "', follow: //h1}", keep), HTML), "")
            .get(0);
    assertThat(
            found instanceof Found.Miss miss
                ? miss.message()
                : ((Found.Onward) found).link().url().toString())
        .isEqualTo(expected);
  }

  @Test
  void postsAFormToItsAction() {
    String query =
        "{css: form, keep: {token: .//input/@value}, request: {form: {csrf: '{token}', user: ann}}, follow: //h1}";
    Link link =
        ((Found.Onward) run(query, "<form action=/login>Sign in<input value='a&b'></form>").get(0))
            .link();
    assertThat(link.url()).hasToString("http://shop.test/login");
    assertThat(link.request().toJson())
        .isEqualTo(json("{method: 'POST', form: {csrf: 'a&b', user: 'ann'}}"));
  }

  @Test
  void keepsPageTextAsTextInARequest() {
    String json =
        "{url: /, keep: {n: 1 + 1, s: //a/@id}, request: {json: {n: '{n}', q: ['n={n} {s}']}}, follow: //h1}";
    assertThat(((Found.Onward) run(json, "<a id='\"{n}'>").get(0)).link().request().json())
        .isEqualTo(json("{n: 2, q: ['n=2 \"{n}']}"));
    String header = "{url: /, keep: {s: //a/@id}, request: {headers: {X-Id: '{s}'}}, follow: //h1}";
    assertThat(((Found.Miss) run(header, "<a id='a\nEvil: 1'>").get(0)).message())
        .contains("X-Id")
        .doesNotContain("Evil");
  }
}
