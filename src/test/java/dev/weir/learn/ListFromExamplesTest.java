package dev.weir.learn;

import static dev.weir.learn.FromExamplesTest.json;
import static dev.weir.learn.FromExamplesTest.jsonPage;
import static dev.weir.learn.FromExamplesTest.learn;
import static dev.weir.learn.FromExamplesTest.line;
import static dev.weir.learn.FromExamplesTest.typedIn;
import static dev.weir.learn.page.Samples.html;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import dev.weir.learn.example.Example;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListFromExamplesTest {
  private static final String LAMP = "{`name`:`Lamp`,`price`:`24.50`}";
  private static final String CARD =
      "<li class=product><h3><a href=/p>%s</a></h3><span class=price>%s</span></li>";

  /** The item's markup, once for each of four products. */
  private static String shop(String item) {
    return item.formatted("Desk", "120.00")
        + item.formatted("Lamp", "24.50")
        + item.formatted("Sofa", "799.00")
        + item.formatted("Rug", "65.90");
  }

  private static String rows(Sample page, Learned learned) {
    return page.results(learned.recipe()).stream()
        .map(
            row ->
                row.valueStream()
                    .map(
                        value ->
                            value.isNumber()
                                ? value.decimalValue().stripTrailingZeros().toPlainString()
                                : value.asText())
                    .collect(Collectors.joining(" ")))
        .collect(Collectors.joining(", "));
  }

  @Test
  void oneItemGivesAllAndTheNextPage() {
    Sample page = html("<ul>" + shop(CARD) + "</ul><a rel=next href=?page=2>Next</a>");

    Learned learned = learn(typedIn(page, LAMP));

    assertThat(learned.recipe())
        .hasToString(
            json("{`css`:`.product`,`each`:true,`next`:{`css`:`a[rel=next]`},`fields`:{`name`:{`css`:`h3`},`price`:{`css`:`.price`,`as`:`number`}}}")
                .toString());
    assertThat(learned.comments()).containsEntry(JsonPointer.compile("/fields/name"), "\"Desk\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          <table><tr><th>Name<th>Price ¦ <tr><td>%s<td>%s
          <table> ¦ <tr><td>%s<td>%s
          <dl> ¦ <dt>%s<dd>%s
          <ul> ¦ <li>%s – %s €
          <main> ¦ <div data-name=%s><b>$%s</b></div>
          <table> ¦ <tr class=head><td><a href=x>%s</a><tr><td class=sub>for <b>%s</b><tr class=gap><td>
          """)
  void learnsItemsOfManyForms(String start, String item) {
    Sample page = html(start + shop(item));

    assertThat(rows(page, learn(typedIn(page, LAMP))))
        .isEqualTo("Desk 120, Lamp 24.5, Sofa 799, Rug 65.9");
  }

  @Test
  void aTableIsReadByItsHeaders() {
    Sample page = html("<table id=stock><tr><th>Name<th>Unit price" + shop("<tr><td>%s<td>%s"));

    assertThat(learn(typedIn(page, LAMP)).recipe())
        .isEqualTo(
            json(
                "{`table`:`#stock`,`each`:true,`fields`:{`name`:{`jsonpath`:`$.Name`,`as`:`text`},`price`:{`jsonpath`:`$['Unit price']`,`as`:`number`}}}"));
  }

  @Test
  void learnsJsonXmlAndCsv() {
    for (Sample page :
        List.of(
            jsonPage(
                "{`data`:{`items`:["
                    + shop("{`title`:`%s`,`offer`:{`eur`:%s}},").replaceFirst(",$", "")
                    + "]}}"),
            Samples.of(
                "https://example.org/a",
                "application/xml",
                ("<shop xmlns:g='g'>"
                        + shop("<item><Title>%s</Title><g:price>%s</g:price></item>")
                        + "</shop>")
                    .getBytes(UTF_8)),
            Samples.of(
                "https://example.org/a",
                "text/csv",
                ("name,price\n" + shop("%s,%s\n")).getBytes(UTF_8)))) {
      assertThat(rows(page, learn(typedIn(page, LAMP))))
          .isEqualTo("Desk 120, Lamp 24.5, Sofa 799, Rug 65.9");
    }
  }

  @Test
  void aProductAboveAStripOfOthersIsOneRecord() {
    Sample page = html("<h1>Lamp</h1><p id=price>24.50</p><ul>" + shop(CARD) + "</ul>");

    assertThat(rows(page, learn(typedIn(page, LAMP)))).isEqualTo("Lamp 24.5");
  }

  @Test
  void theShapeCanBeNamed() {
    Sample page = html("<ul>" + shop(CARD) + "</ul>");

    assertThat(rows(page, Learner.fromExamples(List.of(typedIn(page, LAMP)), Learner.Shape.ONE)))
        .isEqualTo("Lamp 24.5");
  }

  @Test
  void itemsMayShareAValueOfTheirPage() {
    Sample page = html("<h1>Home</h1><ul>" + shop(CARD) + "</ul>");

    Learned learned =
        learn(
            line("1", page, "{`name`:`Lamp`,`room`:`Home`}"),
            line("2", page, "{`name`:`Rug`,`room`:`Home`}"));

    assertThat(rows(page, learned)).isEqualTo("Desk Home, Lamp Home, Sofa Home, Rug Home");
  }

  @Test
  void valuesOfDifferentItemsContradictEachOther() {
    Sample page = html("<ul>" + shop(CARD) + "</ul>");

    Learned learned =
        learn(
            line("line 1", page, "{`name`:`Lamp`,`price`:24.5}"),
            line("line 2", page, "{`name`:`Rug`,`price`:120}"));

    assertThat(learned.complete()).isFalse();
    assertThat(learned.notes())
        .anyMatch(note -> note.contains("contradict") && note.contains("line 2"));
  }

  @Test
  void everyExampleCountsAlthoughOnlySomeAreStudied() {
    StringBuilder list = new StringBuilder("<ul>");
    for (int i = 0; i < 60; i++) {
      list.append(
          "<li class=product><h3>Item %d</h3><b class=%s>%d</b><b>9</b>"
              .formatted(i, i == 31 ? "deal" : "price", 100 + i));
    }
    Sample page = html(list.toString());

    Learned learned =
        learn(
            IntStream.range(0, 60)
                .mapToObj(
                    i ->
                        line(
                            "line " + i,
                            page,
                            "{`name`:`Item %d`,`price`:%d}".formatted(i, 100 + i)))
                .toArray(Example[]::new));

    assertThat(rows(page, learned)).contains("Item 30 130, Item 31 131");
    assertThat(learned.complete()).isTrue();
  }
}
