package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Fault;
import org.junit.jupiter.api.Test;

class MarkdownMemoryTest {
  @Test
  void outputThatMultipliesItsPageIsTooLargeAndNeverEndsTheProcess() throws Exception {
    assertThat(SmallHeap.run(256, Multiplying.class))
        .containsExactly(
            "quotes TOO_LARGE",
            "items TOO_LARGE",
            "link TOO_LARGE",
            "base TOO_LARGE",
            "padding TOO_LARGE",
            "lines TOO_LARGE",
            "keys TOO_LARGE",
            "spans TOO_LARGE",
            "code fits");
  }

  /** Prints what becomes of each page. The euro sign makes every character take two bytes. */
  static final class Multiplying {
    private static final String MARKDOWN = "{css: body, as: markdown}";
    private static final String ROWS = "{table: table, all: true}";

    private Multiplying() {}

    public static void main(String[] args) {
      String code = "<pre>€" + "x\n".repeat(4_000_000);
      String address = "/" + "a".repeat(5_000) + "/";
      String wide = "<table><tr>" + "<th>a".repeat(1000) + "<tr><td>€".repeat(990) + "</table>";
      print("quotes", MARKDOWN, "<blockquote>".repeat(32) + code);
      print("items", MARKDOWN, "<ol start=99999999><li>" + code);
      print("link", MARKDOWN, "<a href=" + address + ">" + "<p>€</p>".repeat(60_000));
      print("base", MARKDOWN, "<base href=" + address + ">" + "<a href=b>€</a> ".repeat(60_000));
      print("padding", MARKDOWN, wide.repeat(100));
      print("lines", MARKDOWN, "<p style=white-space:pre-line>" + code.substring(5));
      print("keys", ROWS, "<table><tr><th>" + "k".repeat(1000) + "<tr><td>1".repeat(100_000));
      String cell = "<td rowspan=0>" + "x".repeat(1_000_000);
      print("spans", ROWS, "<table><tr><td>1" + cell + "<tr><td>1".repeat(1000));
      print("code", MARKDOWN, code);
    }

    private static void print(String name, String query, String html) {
      try {
        run(page(query, HTML), html);
        System.out.println(name + " fits");
      } catch (Fault e) {
        System.out.println(name + " " + e.reason());
      }
    }
  }
}
