package dev.weir.extract;

import static dev.weir.extract.Pages.HTML;
import static dev.weir.extract.Pages.shown;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
    2024-03-05 ¦ ¦ 2024-03-05
    2024-03-05 10:00 ¦ ¦ 2024-03-05T10:00:00
    2024-03-05T10:00:01.250+0100 ¦ ¦ 2024-03-05T10:00:01.25+01:00
    20240305T100000Z ¦ ¦ 2024-03-05T10:00:00Z
    Tue, 05 Mar 2024 10:00:00 GMT ¦ locale: de ¦ 2024-03-05T10:00:00Z
    5 Mar 99 23:59 EST ¦ ¦ 1999-03-05T23:59:00-05:00
    Tue, 5 Mar 2024 10:00:00 -0330 (NST) ¦ ¦ 2024-03-05T10:00:00-03:30
    March 5, 2024 ¦ ¦ 2024-03-05
    Tuesday, the 5th ¦ ¦ not a date
    Sept. 1st, 2024 at 12:05 a.m. ¦ ¦ 2024-09-01T00:05:00
    05-MAR-2024 3:04 PM ¦ ¦ 2024-03-05T15:04:00
    March 2024 ¦ ¦ 2024-03
    Dienstag, 5. März 2024 ¦ locale: de ¦ 2024-03-05
    1er août 2024 à 14:30 ¦ locale: fr ¦ 2024-08-01T14:30:00
    5. März 2024 um 14:30 ¦ locale: de ¦ 2024-03-05T14:30:00
    5 de março de 2024 às 14:30 ¦ locale: pt-BR ¦ 2024-03-05T14:30:00
    5 de març de 2024 a les 14:30 ¦ locale: ca ¦ 2024-03-05T14:30:00
    5 березня 2024 р. о 14:30 ¦ locale: uk ¦ 2024-03-05T14:30:00
    mar, 5 de mar de 2024 ¦ locale: es ¦ 2024-03-05
    terça-feira, 5 de março de 2024 ¦ locale: pt-BR ¦ 2024-03-05
    5 марта 2024 г. ¦ locale: ru ¦ 2024-03-05
    2024年3月5日 ¦ locale: ja ¦ 2024-03-05
    05/03/2024 ¦ format: dd/MM/yyyy ¦ 2024-03-05
    05/03/24 1:02 pm +0100 ¦ format: M/d/yy h:mm a Z ¦ 2024-05-03T13:02:00+01:00
    05/03/2024 ¦ ¦ whose order Weir does not guess
    25.12.2024 ¦ locale: de ¦ whose order Weir does not guess
    5. März 2024 ¦ ¦ not a date in the locale en
    Item 12 in stock ¦ ¦ not a date
    Posted March 5, 2024 ¦ ¦ not a date
    March 5 ¦ ¦ not a date
    5 March 24 ¦ ¦ not a date
    March 5-7, 2024 ¦ ¦ not a date
    Monday, 5 March 2024 ¦ ¦ not a date
    5 March 2024 10:00 IST ¦ ¦ not a date
    March 5, 2024 10:00-11:00 ¦ ¦ not a date
          March 2024 at 5 ¦ ¦ not a date
          2024年3月5日 10:00 CST ¦ locale: zh ¦ not a date
          5 มีนาคม 2567 ¦ locale: th ¦ not a date
          05/03/2024 10:00 BST ¦ format: dd/MM/yyyy HH:mm z ¦ not a whole date
          05/03/2024 10:00 PST ¦ format: dd/MM/yyyy HH:mm z ¦ 2024-03-05T10:00:00-08:00
          5. März 2024, 10:00 Uhr ¦ locale: de ¦ 2024-03-05T10:00:00
          2023-02-29 ¦ ¦ not a date
    31/02/2024 ¦ format: dd/MM/yyyy ¦ not a whole date in the format
    2024-03-05 ¦ format: yyyy-mm-dd ¦ not a whole date in the format
    05/03/2024 01:00 ¦ format: dd/MM/yyyy hh:mm ¦ not a whole date in the format
    """)
  void aDateIsIsoOrAProblem(String text, String keys, String expected) {
    String found =
        shown("{css: p, as: date, " + (keys == null ? "" : keys) + "}", HTML, "<p>" + text);
    if (Character.isDigit(expected.charAt(0))) {
      assertThat(found).isEqualTo("'" + expected + "'");
    } else {
      assertThat(found).startsWith("null ! ").contains(expected);
    }
  }

  @Test
  void itTakesATimeElementsAttributeAndComposesWithRegex() {
    String html =
        "<time datetime=2024-03-05T10:00Z>yesterday</time><p>Posted on 6 March 2024 by Ann";
    assertThat(
            shown(
                "{fields: {a: {css: time, as: date, format: dd/MM/yyyy}, b: {css: p, regex: 'on (.*) by', as: date}}}",
                HTML,
                html))
        .isEqualTo("{'a':'2024-03-05T10:00:00Z','b':'2024-03-06'}");
  }
}
