package dev.weir.learn.list;

import static dev.weir.learn.list.Pages.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import dev.weir.limit.Deadline;
import java.util.List;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

class ListsTest {
  private static final String CARD = "<div class=card><a href=/{n}>{thing}</a> <b>${n}</b></div>";

  @Test
  void prefersTheContentToALongerMenuAndFooter() {
    String links = "<ul>" + times(7, "<li><a href=/c{n}>All about the {thing}</a>") + "</ul>";
    assertThat(main("<nav>" + links + "</nav>" + times(4, CARD) + "<footer>" + links + "</footer>"))
        .containsExactly("Lamp $1", "Desk $2", "Chair $3", "Sofa $4");
  }

  @Test
  void poolsTheCardsOfAGrid() {
    assertThat(main(times(3, "<div class=row>" + times(2, CARD) + "</div>")))
        .hasSize(6)
        .startsWith("Lamp $1");
  }

  @Test
  void passesOverAdvertsAndStateClasses() {
    String page =
        times(
            4,
            n ->
                CARD.replace("card", n % 2 == 0 ? "'card even'" : "'card odd'")
                    + (n == 2 ? "<div class=ad><img src=ad.png></div>" : ""));
    assertThat(main(page)).containsExactly("Lamp $1", "Desk $2", "Chair $3", "Sofa $4");
  }

  @Test
  void leavesOutHeaderRowsOfEitherKindOfCell() {
    String rows = times(3, "<tr><td>{thing}<td>{n}<td>kg");
    assertThat(main("<table><tr><th>Name<th>Weight<th>Unit" + rows))
        .containsExactly("Lamp 1 kg", "Desk 2 kg", "Chair 3 kg");
    assertThat(main("<table><tr><td>Name<td>Weight<td>Unit" + rows))
        .containsExactly("Lamp 1 kg", "Desk 2 kg", "Chair 3 kg");
  }

  @Test
  void takesTheFirstSiblingOfARecordOfSeveral() {
    assertThat(
            main("<dl>" + times(3, "<dt><a href=/{n}>{thing}</a><dd><b>{n} kg</b> <i>of oak</i>")))
        .containsExactly("Lamp", "Desk", "Chair");
  }

  @Test
  void prefersAShownListToAHiddenOne() {
    assertThat(
            main(
                "<div hidden>"
                    + times(7, CARD.replace("card", "tip"))
                    + "</div><main>"
                    + times(3, CARD)))
        .hasSize(3);
  }

  @Test
  void findsTheListsAroundAnElementFromTheInside() {
    Sample page =
        Samples.html(
            times(
                3,
                "<div class=post><h2>{thing}</h2><ul><li><a href=/a>a</a><li><a href=/b>b</a></ul></div>"));
    assertThat(Lists.around(page.tree().selectFirst("a")))
        .extracting(list -> list.items().size() + " " + list.items().get(0).tagName())
        .containsExactly("6 li", "3 div");
  }

  @Test
  void findsTheListAroundALaterSiblingOfARecord() {
    Sample page = Samples.html("<dl>" + times(3, "<dt>{thing}<dd>{n} kg"));
    assertThat(Lists.around(page.tree().selectFirst("dd")).get(0).items())
        .isEqualTo(page.tree().select("dt"));
  }

  @Test
  void survivesDeepPages() {
    assertThat(main("<div>".repeat(500) + times(3, CARD))).hasSize(3);
    assertThat(Lists.find(Samples.html(""))).isEmpty();
  }

  @Test
  void takesLinearWorkForManySiblings() {
    Sample page = Samples.html("<ul>" + times(5000, "<li><a href=/{n}>{thing} {n}</a>"));
    try (Deadline ignored = Deadline.afterTicks(500_000)) {
      assertThat(Lists.find(page).get(0).items()).hasSize(5000);
    }
  }

  private static List<String> main(String html) {
    return Lists.find(Samples.html(html)).get(0).items().stream().map(Element::text).toList();
  }
}
