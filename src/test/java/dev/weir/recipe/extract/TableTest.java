package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.query;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.shown;
import static dev.weir.recipe.extract.Pages.values;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
    <tr><th>A<th>B<tr><td>1<td> <b>2</b> x ¦ [{'A':'1','B':'2 x'}]
    <tr><th>A<th>B<tr><td rowspan=2>1<td>2<tr><td>3 ¦ [{'A':'1','B':'2'},{'A':'1','B':'3'}]
    <tr><th>A<th>B<th>C<tr><td colspan=2>4<td>5 ¦ [{'A':'4','B':'4','C':'5'}]
    <tr><th>A<th>B<tr><td>1<td rowspan=0>2<tr><td>3<tbody><tr><td>4<td>5 ¦ [{'A':'1','B':'2'},{'A':'3','B':'2'},{'A':'4','B':'5'}]
    <tr><th rowspan=2>N<th colspan=2>Price<tr><th>net<th>gross<tr><th>x<td>1<td>2 ¦ [{'N':'x','Price net':'1','Price gross':'2'}]
    <thead><tr><td>A<td><td>A</thead><tr><td>1<td>2<td>3<tfoot><tr><td>sum<td><td> ¦ [{'A':'1','2':'2','A 2':'3'}]
    <tr><td>a<td>b<tr><td>c<td>d ¦ [{'1':'a','2':'b'},{'1':'c','2':'d'}]
    <tr><th>A<th>B<tr><th colspan=99>Part<tr><td>1<td colspan=99>2<tr><th>A<th>B<tr> ¦ [{'A':'1','B':'2'}]
    <tr><th>A<th>B<tr><td>1<td><table class=in><tr><td>x<td>y</table> ¦ [{'A':'1','B':'x y'}]
    <tr><th>A<th>B<tr><td>1<tr><td>2<td>3 ¦ [null,{'A':'2','B':'3'}] ! row 1 of the table is ragged: it has 1 cells, and the table has 2 columns
    <tr><th>A<th>B<tr><td>1<td>2<tr><td>3<td>4<td>5 ¦ [{'A':'1','B':'2'},null] ! row 2 of the table is ragged: it has 3 cells, and the table has 2 columns
    <tr><th>A<tr><td colspan=99999999999>1 ¦ [null] ! the table has a colspan above the limit of 1,000
    <tr><th>F<th>Pro<td><tr><th>SSO<td><td><tr><th>U<td>1<td> ¦ [{'F':'SSO','Pro':'','3':''},{'F':'U','Pro':'1','3':''}]
          <tr><td>1<thead><tr><th>A<tr><td><select><option>All</select> ¦ [{'A':'1'}]
          <tr><th>A<th>B<tr><td>1<td>2<tr><th>B<th>A<tr><td>4<td>3 ¦ [{'A':'1','B':'2'},null] ! the table repeats its header in another order, so the rows below that are left out
          <tr><th>A ¦ []
    """)
  void rowsAreObjectsUnderTheirHeaders(String rows, String expected) {
    assertThat(shown("{table: '#t', all: true}", HTML, "<table id=t>" + rows + "</table>"))
        .isEqualTo(expected);
  }

  @Test
  void spansThatWouldFillTheHeapAreRefused() {
    String table = "<table><tr><td colspan=1000 rowspan=0>x" + "<tr>".repeat(2000);
    assertThat(shown("{table: table}", HTML, table))
        .contains("null ! the table has spans that fill more than the limit");
  }

  @Test
  void itComposesWithFieldsWithoutEachAndFallbacks() {
    String html =
        "<div class=w><table><tr><th>Unit price<sup>a</sup><th>N<tr><td>1,299<sup>[2]</sup><td>x<tr><td>5<td>y</table></div>";
    assertThat(
            shown(
                "[{table: '#none'}, {table: .w, without: sup, fields: {p: {jsonpath: \"$['Unit price']\", as: number}, note: //sup}}]",
                HTML,
                html))
        .isEqualTo("{'p':1299,'note':'a'}");
    assertThat(values(run("{table: table, each: true, jsonpath: $.N}", html)))
        .isEqualTo(json("['x', 'y']"));
    assertThat(
            Stream.of(
                    "{table: t, each: true}",
                    "{css: a, follow: {table: t}}",
                    "{table: t, all: true}",
                    "{css: t}")
                .map(text -> query(text).givesRows()))
        .containsExactly(true, true, false, false);
  }
}
