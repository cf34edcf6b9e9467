package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.HTML;
import static dev.weir.recipe.extract.Pages.shown;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeenTableTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      <span style="display:none">0000870</span>870 ¦ 870
      <span class=sortkey>Kafka, Franz</span>Franz Kafka ¦ Franz Kafka
      <span style=visibility:hidden>00</span>5 ¦ 5
      <img alt=Yes> ¦ Yes
      <i class="fa fa-check"></i> ¦ ✓
      <i class="bi bi-x-circle-fill"></i> ¦ ✗
      <i class="fa fa-check" title=Included></i> ¦ Included
      <a href=/x><img src=/no.png alt=No></a> ¦ No
      <img alt=Germany> Germany ¦ Germany
      <svg><title>Yes</title></svg> ¦ Yes
      <i class=tick aria-hidden=true></i><span class=sr-only>Yes</span> ¦ Yes
      <i class=tick title=Yes></i> ¦ Yes
      <span aria-hidden=true>✓</span><span class=sr-only>Yes</span> ¦ ✓
      Lamp <a href=/e aria-label=Edit></a> ¦ Lamp
      <input type=checkbox checked> ¦ [x]
      <input value=3> ¦ 3
      <progress value=7 max=10></progress> ¦ 7/10
      2<sup>31</sup> ¦ 2³¹
      10<sup>-3</sup> m<sup>2</sup> ¦ 10⁻³ m2
      2<sup>n+1</sup>, 1<sup>st</sup>, 5<sup>[2]</sup> ¦ 2^(n+1), 1st, 5[2]
      <span class=stars>4.5</span><span class=count>120</span> ¦ 4.5 120
      <sup>1</sup>25 ¦ 1 25
      <del>20</del><ins>15</ins> ¦ 20 15
      <math><mfrac><mn>3</mn><mn>4</mn></mfrac></math> ¦ $\\\\frac{3}{4}$
      """)
  void aCellSaysWhatAPersonReads(String cell, String expected) {
    assertThat(shown("{table: table}", HTML, "<table><tr><th>A<tr><td>" + cell + "</table>"))
        .isEqualTo("{'A':'" + expected + "'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      <thead><tr><th>A<th>B<tbody><tr><td>1<td>2<thead><tr><th>A<th>B
      <thead><tr><th>A<th>B<thead><tr><td>Fruit<td>B<tbody><tr><td>1<td>2
      <tr><th>A<th>B<tr><td colspan=2>Section<tr><td>1<td>2<tr><td colspan=99>
      <tr><td colspan=2>Title<tr><th>A<th>B<tr><td>1<td>2
      <tr><th>A<th>B<tr hidden><td>x<td>y<tr><td>1<td>2<tbody style=display:none><tr><td>x<td>y
      <tr><th>A<th class=d-none>Id<th>B<tr><td>1<td hidden>9<td>2
      <thead class=sr-only><tr><th>A<th class=sr-only>B<tbody><tr><td>1<td>2
      <tr><th>A<span class=sr-only>: sort</span><th><img alt=B><tr><td>1<td>2
      <tr><th>A<th>B<tr class=collapse hidden><td>1<td>2
      <thead><tr><th>A<th>B<tbody><!--$?--><template id=B:0></template><tr><td>…<td>…</tr><!--/$--></table><table hidden><tbody id=S:0><tr><td>1<td>2
      """)
  void onlyDataRowsInSightAreRows(String rows) {
    assertThat(shown("{table: '#t', all: true}", HTML, "<table id=t>" + rows + "</table>"))
        .isEqualTo("[{'A':'1','B':'2'}]");
  }

  @Test
  void aRowWhoseOtherCellsComeFromAboveIsData() {
    String table = "<table><tr><th>A<th>B<tr><td>1<th rowspan=2>2<tr><th>3</table>";
    assertThat(shown("{table: table, all: true}", HTML, table))
        .isEqualTo("[{'A':'1','B':'2'},{'A':'3','B':'2'}]");
  }

  @Test
  void aHiddenTwinOfATableAddsNoRows() {
    String table = "<table><tr><th>A<tr><td>1</table>";
    String twin = "<div class=d-md-none>" + table + "</div>";
    assertThat(shown("{table: main, all: true}", HTML, "<main>" + table + twin))
        .isEqualTo("[{'A':'1'}]");
    assertThat(shown("{table: main, all: true}", HTML, "<main>" + twin)).isEqualTo("[{'A':'1'}]");
  }

  @Test
  void stackedHeadersCannotMultiplyIntoHugeKeys() {
    String head = ("<tr><th colspan=500>" + "x".repeat(900)).repeat(50);
    assertThat(shown("{table: table}", HTML, "<table><thead>" + head + "<tbody><tr><td>1<td>2"))
        .contains("a header longer than the limit");
  }
}
