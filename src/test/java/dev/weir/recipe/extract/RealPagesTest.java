package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.EXTRACTOR;
import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.WHOLE;
import static dev.weir.recipe.extract.Pages.answer;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.value;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Runs on the folder that {@code -Dweir.pages} names: gzipped UTF-8 pages, and an {@code
 * expected.jsonl} of lines such as {@code {"page": "a.html.gz", "answers": {"//title": "A"}}}.
 */
@EnabledIfSystemProperty(named = "weir.pages", matches = ".+")
class RealPagesTest {
  private static final List<String> FURTHER =
      List.of(
          "//p",
          "//div[@class]/a",
          "(//li)[3]",
          "//td",
          "{fields: {n: count(//p), links: {xpath: //a/@href, all: true}}}",
          "{css: 'li.menu-item', each: true, fields: {id: '@id', a: {css: a, as: link}}}",
          "{xpath: \"//div[contains(@class, 'content')]/p[1]\", all: true, as: html}",
          "{xpath: //script, all: true, as: exact}",
          "{css: 'script:containsData(var)', all: true, as: html}",
          "//*[@id]",
          "//div[contains(., 'the')]",
          "{css: 'article p'}",
          "{css: '.title, .headline', as: html}",
          "{css: 'ul > li + li a', as: link}",
          "{css: img, attr: alt}",
          "{css: nav, fields: {links: {css: 'li a', all: true}}}",
          "{fields: {t: //title, h: [//h1, //h2]}}");

  @Test
  void givesTheExpectedAnswersWithAndWithoutTheShortcuts() throws IOException {
    Path folder = Path.of(System.getProperty("weir.pages"));
    List<String> lines = Files.readAllLines(folder.resolve("expected.jsonl"));
    List<String> wrong = new ArrayList<>();
    for (String line : lines) {
      JsonNode expected = Json.read(line);
      String name = expected.get("page").asText();
      byte[] body;
      try (InputStream in = new GZIPInputStream(Files.newInputStream(folder.resolve(name)))) {
        body = in.readAllBytes();
      }
      expected
          .get("answers")
          .forEachEntry(
              (xpath, answer) -> {
                for (Extractor extractor : List.of(EXTRACTOR, WHOLE)) {
                  JsonNode got = value(answer(run(extractor, page(xpath, HTML), body)));
                  if (!got.equals(answer)) {
                    wrong.add(name + " " + xpath + ": " + got + ", not " + answer);
                  }
                }
              });
      for (String query : FURTHER) {
        if (!run(EXTRACTOR, page(query, HTML), body).equals(run(WHOLE, page(query, HTML), body))) {
          wrong.add(name + " " + query + " changes with the shortcuts");
        }
      }
    }
    assertThat(lines).isNotEmpty();
    assertThat(wrong).isEmpty();
  }
}
