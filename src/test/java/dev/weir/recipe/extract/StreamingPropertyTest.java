package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.query;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.stream;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StreamingPropertyTest {
  private static final String[] NAMES = {"a", "b", "c", "p:a"};
  private static final String[] STEPS = {
    "a",
    "b",
    "c",
    "p:a",
    "*",
    "a[@k='1']",
    "*[@k]",
    "b[c]",
    "a[not(b)]",
    "a[2]",
    "b[last()]",
    "(a|b)",
    "c[contains(., 'x')]",
    "a[@k][b]",
    "b[count(*)]",
    "a[../@k]",
    "*[name()='b']",
    "a[number(@k)]",
    "b[position() < 3]",
    "descendant::c",
    "descendant-or-self::a",
    "."
  };
  private static final String[] ENDS = {
    "",
    "",
    "",
    "",
    "/@k",
    "/text()",
    "//text()",
    "//@k",
    "/text()[. = 'x']",
    " | //c",
    " | //c/@k",
    "/node()"
  };
  private static final String[] FIELDS = {
    ".",
    "@k",
    "b",
    ".//c",
    "count(.//*)",
    "../@k",
    "../../@k",
    "ancestor::a/@k",
    "ancestor::*[2]/@k",
    "name(..)",
    "count(ancestor::*)",
    "/a/@k",
    "..",
    "../b",
    "//b",
    "count(preceding-sibling::*)",
    "b/following-sibling::*",
    "b/../following::a",
    "string(..)",
    "../string()",
    "../normalize-space()",
    "ancestor::*[b]/@k",
    "ancestor::*[. = 'x']/@k",
    "for $p in .. return $p/b",
    "let $b := b return $b/..",
    "count(root()//a)",
    "position()",
    "path()",
    "(.. | b)/*",
    "boolean(../c)",
    "has-children(..)",
    "for-each(., function($n) { $n/../b })",
    "string#0()",
    "head(b)/../../c",
    "{css: 'a b'}",
    "{css: 'a + b c'}",
    "{css: 'b:first-child'}",
    "{css: ':is(a + b) c'}",
    "{css: 'c:not(a:last-child *)'}",
    "{as: json}",
    "{as: html}",
    "{xpath: .., attr: k}",
    "{xpath: '@k', fields: {up: ../..}}",
    "{xpath: b, fields: {s: following-sibling::*}}"
  };
  private static final String[] SELECTORS = {
    "a", "a b", "a > b", "[k='1']", "a[k] c, b", "p|a", "b:first-child", "a ~ b", "> a"
  };

  @Test
  void givesTheSameAnswersStreamedAndWhole() throws IOException {
    Random random = new Random(5);
    int streamed = 0;
    for (int round = 0; round < Integer.getInteger("weir.rounds", 1500); round++) {
      String path =
          pick(random, "/", "//", "//", "")
              + pick(random, STEPS)
              + (random.nextBoolean() ? "" : pick(random, "/", "//") + pick(random, STEPS))
              + pick(random, ENDS);
      String select =
          random.nextInt(6) == 0 ? "css: \"" + pick(random, SELECTORS) : "xpath: \"" + path;
      String field = random.nextInt(3) == 0 ? "." : pick(random, FIELDS);
      String query =
          "{"
              + select
              + "\", each: true, fields: {f: "
              + (field.startsWith("{") ? field : '"' + field + '"')
              + "}}";
      if (query(query).streams()) {
        for (int i = 0; i < 6; i++) {
          String xml = element(random, 0);
          List<Found> whole = run(page(query, XML), xml);
          assertThat(stream(page(query, XML), xml)).as("%s on %s", query, xml).isEqualTo(whole);
          streamed += whole.size();
        }
      }
    }
    assertThat(streamed).isGreaterThan(2000);
  }

  static String element(Random random, int depth) {
    String name = pick(random, NAMES);
    StringBuilder xml = new StringBuilder("<" + name + pick(random, "", " k='1'", " k='2'") + ">");
    for (int i = depth > 3 ? 0 : 1 + random.nextInt(4); i > 0; i--) {
      xml.append(
          random.nextInt(3) > 0
              ? element(random, depth + 1)
              : pick(random, "x", " y ", "<![CDATA[z]]>", "<!--c-->", "<?pi d?>", "&amp;"));
    }
    return xml + "</" + name + ">";
  }

  static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
