package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.shown;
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
    5 March 2024 10:00 IST ¦ ¦ names no single time zone
    March 5, 2024 10:00-11:00 ¦ ¦ not a date
          March 2024 at 5 ¦ ¦ not a date
          2024年3月5日 10:00 CST ¦ locale: zh ¦ names no single time zone
          5 มีนาคม 2567 ¦ locale: th ¦ 2024-03-05
          05/03/2024 10:00 BST ¦ format: dd/MM/yyyy HH:mm z ¦ names no single time zone
          05/03/2024 10:00 PST ¦ format: dd/MM/yyyy HH:mm z ¦ 2024-03-05T10:00:00-08:00
          5. März 2024, 10:00 Uhr ¦ locale: de ¦ 2024-03-05T10:00:00
          2023-02-29 ¦ ¦ not a date
    9 มีนาคม 2567 ¦ locale: th, format: d MMMM yyyy ¦ 2024-03-09
    9 มี.ค. 2567 ¦ locale: th, format: d MMM yyyy ¦ 2024-03-09
    9 มีนาคม พ.ศ. 2567 ¦ locale: th, format: d MMMM G yyyy ¦ 2024-03-09
    วันที่ 9 มีนาคม พ.ศ. 2567 เวลา 10:00 น. ¦ locale: th ¦ 2024-03-09T10:00:00
    9 มีนาคม 2024 ¦ locale: th, format: d MMMM yyyy ¦ 2024-03-09
    29/02/2567 ¦ locale: th, format: dd/MM/yyyy ¦ 2024-02-29
    25670309 ¦ locale: th, format: yyyyMMdd ¦ 2024-03-09
    มีนาคม 2567 ¦ locale: th, format: MMMM yyyy ¦ 2024-03
    2567-03-09 ¦ locale: th ¦ 2024-03-09
    2024-03-09 ¦ locale: th-u-ca-buddhist ¦ 2024-03-09
    09/03/67 ¦ locale: th-u-ca-buddhist, format: dd/MM/yy ¦ 2024-03-09
    09/03/24 ¦ locale: th-u-ca-gregory, format: dd/MM/yy ¦ 2024-03-09
    09/03/67 ¦ locale: th, format: dd/MM/yy ¦ another calendar
    09/03/2567 ¦ format: dd/MM/yyyy ¦ another calendar
    2567-03-09 ¦ ¦ another calendar
    2567-03 ¦ ¦ another calendar
    9 March 2567 ¦ ¦ another calendar
    9999-12-31 ¦ ¦ 9999-12-31
    2999-12-31 ¦ ¦ 2999-12-31
    ๙ มีนาคม ๒๕๖๗ ¦ locale: th ¦ 2024-03-09
    ٠٥/٠٣/٢٠٢٤ ¦ locale: ar, format: dd/MM/yyyy ¦ 2024-03-05
    2024-03-05T10:00:00Z ¦ locale: am ¦ 2024-03-05T10:00:00Z
    12/10/1492 ¦ format: dd/MM/yyyy ¦ 1492-10-12
    1402/12/19 ¦ locale: fa, format: yyyy/MM/dd ¦ another calendar
    1402/12/19 ¦ locale: fa-u-ca-persian, format: yyyy/MM/dd ¦ which Weir cannot read
    1445-08-28 ¦ locale: ar ¦ another calendar
    1445/09/01 ¦ locale: ar-u-ca-islamic-umalqura, format: yyyy/MM/dd ¦ 2024-03-11
    2080-11-26 ¦ locale: ne ¦ another calendar
    113/03/09 ¦ locale: zh-TW, format: y/MM/dd ¦ another calendar
    113/03/09 ¦ locale: zh-TW-u-ca-roc, format: y/MM/dd ¦ 2024-03-09
    民國113年3月9日 ¦ locale: zh-TW, format: 民國y年M月d日 ¦ 2024-03-09
    令和6年3月9日 ¦ locale: ja, format: Gy年M月d日 ¦ 2024-03-09
    平成31年3月9日 ¦ locale: ja ¦ 2019-03-09
    令和06年3月9日 ¦ locale: ja, format: 令和yy年M月d日 ¦ not a whole date
    05/03/99 ¦ format: dd/MM/yy ¦ 1999-03-05
    240305 ¦ format: yyMMdd ¦ 2024-03-05
    05/03/55 ¦ format: dd/MM/yy ¦ may be 1955 or 2055
    05/03/24 ¦ format: d/M/y ¦ another calendar
    2024-03-05 10:00 UTC+2 ¦ ¦ 2024-03-05T10:00:00+02:00
    2024-03-05 10:00 (GMT+5:30) ¦ ¦ 2024-03-05T10:00:00+05:30
    2024-03-05 10:00:00 UTC −3 ¦ ¦ 2024-03-05T10:00:00-03:00
    2024-03-05 10:00:00 +0100 CET ¦ ¦ 2024-03-05T10:00:00+01:00
    2024-07-05 10:00 CEST ¦ ¦ 2024-07-05T10:00:00+02:00
    2024-03-05 3:04 PM EST ¦ ¦ 2024-03-05T15:04:00-05:00
    2024-03-05 10:00 IST ¦ ¦ names no single time zone
    2024-03-05 10:00 CST ¦ locale: en-CN ¦ names no single time zone
    2024-03-05 10:00 UTC+25 ¦ ¦ not a date
    2024-03-05 10:00-12:00 ¦ ¦ may be a span of time
    2024-03-05 10:00-05:00 ¦ ¦ 2024-03-05T10:00:00-05:00
    2024-03-05 03:00:00-05:00 ¦ ¦ 2024-03-05T03:00:00-05:00
    2024-03-05 10:00 or so ¦ ¦ not a date
    March 5, 2024 10:00 GMT-0330 ¦ ¦ 2024-03-05T10:00:00-03:30
    March 5, 2024 10:00 (UTC +8) ¦ ¦ 2024-03-05T10:00:00+08:00
    Tue Mar 5 10:00:00 JST 2024 ¦ ¦ 2024-03-05T10:00:00+09:00
    10:00 MAR 5 2024 ¦ ¦ 2024-03-05T10:00:00
    5. Juli 2024, 10:00 Uhr MESZ ¦ locale: de ¦ 2024-07-05T10:00:00+02:00
    05.07.2024 10:00 CEST ¦ format: dd.MM.yyyy HH:mm z ¦ 2024-07-05T10:00:00+02:00
    05.07.2024 10:00 CET ¦ locale: de, format: dd.MM.yyyy HH:mm z ¦ 2024-07-05T10:00:00+01:00
    05-JUL-2024 10:00 UTC+2 ¦ format: dd-MMM-yyyy HH:mm z ¦ 2024-07-05T10:00:00+02:00
    05.07.2024 10:00 -05:00 ¦ format: dd.MM.yyyy HH:mm z ¦ 2024-07-05T10:00:00-05:00
    05.07.2024 10:00 +0530 (IST) ¦ format: dd.MM.yyyy HH:mm Z (z) ¦ 2024-07-05T10:00:00+05:30
    05.07.2024 10:00 GMT+2 ¦ format: dd.MM.yyyy HH:mm O ¦ 2024-07-05T10:00:00+02:00
    05.07.2024 10:00 Europe/Berlin ¦ format: dd.MM.yyyy HH:mm VV ¦ 2024-07-05T10:00:00+02:00
    27.10.2024 02:30 Europe/Berlin ¦ format: dd.MM.yyyy HH:mm VV ¦ in which the clocks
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
