package dev.weir.learn.list;

import static dev.weir.learn.list.Pages.json;
import static dev.weir.learn.list.Pages.rows;
import static dev.weir.learn.list.Pages.times;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import org.junit.jupiter.api.Test;

class DataListsTest {
  @Test
  void readsAFeedWithOneItem() {
    assertThat(
            rows(
                page(
                    "application/rss+xml",
                    """
                <rss xmlns:dc='d'><channel><title>News</title><item><title>Lamp</title>
                <dc:creator>Ann</dc:creator><category>a</category><category>b</category>
                <pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate></item></channel></rss>""")))
        .containsExactly(
            "{`title`:`Lamp`,`creator`:`Ann`,`category`:[`a`,`b`],`pub_date`:`2024-03-05T10:00:00Z`}");
  }

  @Test
  void tellsTheLinksOfAnAtomEntryApart() {
    assertThat(
            rows(
                page(
                    "application/atom+xml",
                    "<feed><entry><link rel='edit' href='/e'/><link href='/1'/></entry></feed>")))
        .containsExactly("{`edit_link`:`https://example.org/e`,`link`:`https://example.org/1`}");
  }

  @Test
  void readsTheAttributesOfRepeatedElements() {
    assertThat(
            rows(
                page(
                    "text/xml",
                    "<r><note>x</note><Rows>"
                        + times(3, "<Row Name='{thing}' Size='{n}'/>")
                        + "</Rows></r>")))
        .hasSize(3)
        .startsWith("{`name`:`Lamp`,`size`:1}");
  }

  @Test
  void typesTheMainArrayOfJson() {
    String item =
        "{`id`: 1, `unit price`: 2, `inStock`: true, `zip`: `123`, `owner`: {`name`: `A`}}";
    assertThat(
            ListRecipe.of(
                page(
                    "application/json",
                    "{`links`: [{`a`: 1}], `shop`: {`goods`: [%1$s, %1$s]}}".formatted(item)),
                false))
        .isEqualTo(
            json(
                """
            {`jsonpath`: `$.shop.goods[*]`, `each`: true, `fields`: {
              `item_id`: {`jsonpath`: `$.id`, `as`: `integer`},
              `unit_price`: {`jsonpath`: `$['unit price']`, `as`: `number`},
              `in_stock`: {`jsonpath`: `$.inStock`, `as`: `boolean`},
              `zip`: {`jsonpath`: `$.zip`, `as`: `text`},
              `owner_name`: {`jsonpath`: `$.owner.name`, `as`: `text`}}}"""));
  }

  @Test
  void readsRecordsUnderTheirIds() {
    assertThat(
            rows(
                page(
                    "application/json",
                    "{`a`: {`x`: 1, `y`: 2}, `b`: {`x`: 3, `y`: 4}, `c`: {`x`: 5, `y`: 6}}")))
        .containsExactly("{`x`:1,`y`:2}", "{`x`:3,`y`:4}", "{`x`:5,`y`:6}");
  }

  @Test
  void findsNoListInOneRecordWithASmallArray() {
    assertThat(
            ListRecipe.of(
                page(
                    "application/json", "{`a`: 1, `b`: 2, `c`: 3, `images`: [{`w`: 1}, {`w`: 2}]}"),
                false))
        .isNull();
  }

  @Test
  void readsCsvWithGaps() {
    assertThat(rows(page("text/csv", "Town,People 2024,Area code\nA,120,1\nB,,2\nC,5,3\n")))
        .startsWith(
            "{`town`:`A`,`people_2024`:120,`area_code`:`1`}",
            "{`town`:`B`,`people_2024`:null,`area_code`:`2`}");
  }

  @Test
  void findsNoListInPlainText() {
    assertThat(ListRecipe.of(page("text/plain", "Hello, world\nGoodbye, moon\n"), false)).isNull();
  }

  private static Sample page(String type, String text) {
    return Samples.of("https://example.org/", type, text.replace('`', '"').getBytes(UTF_8));
  }
}
