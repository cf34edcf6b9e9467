package dev.weir.learn.next;

import static dev.weir.learn.next.Pagers.LIST;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.learn.page.Samples;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A selector that is learned on the first page must be right on every other. */
class LaterPagesTest {
  private static final int LAST = 4;

  /** A menu and a headline that a careless selector would match, on all pages but the first. */
  private static final String DECOYS =
      """
      <ul class=menu><li class=active><a href=/shop/>Shop</a><li><a href=/about>About</a></ul>
      <h2><a href=/news/7>Next year's lamps</a></h2>
      """;

  /**
   * The parts of a pager, in which {@code @} is a link's address and {@code %} its number.
   *
   * @param frame holds the parts at its {@code *}
   */
  private record Pager(String frame, String previous, String number, String current, String next) {
    String on(int page) {
      StringBuilder parts = new StringBuilder(page > 1 ? fill(previous, page - 1) : "");
      for (int other = 1; other <= LAST; other++) {
        parts.append(fill(other == page ? current : number, other));
      }
      parts.append(page < LAST ? fill(next, page + 1) : "");
      return (page > 1 ? DECOYS : "") + frame.replace("*", parts);
    }

    private static String fill(String part, int page) {
      return part.replace("@", "'?page=" + page + "'").replace("%", "" + page);
    }
  }

  private static void assertLearns(String selector, Pager pager) {
    ObjectNode query = NextLink.find(Samples.html(LIST, pager.on(1)));
    assertThat(query).isNotNull();
    assertThat(query.elements().next().asText()).isEqualTo(selector);
    List<@Nullable String> links = new ArrayList<>();
    for (int page = 1; page <= LAST; page++) {
      String url = page == 1 ? LIST : LIST + "?page=" + page;
      links.add(Pagers.link(query, Samples.html(url, pager.on(page))));
    }
    assertThat(links).containsExactly("?page=2", "?page=3", "?page=4", null);
  }

  private static Pager withEnds(String previous, String next) {
    return new Pager("<div class=pager>*</div>", previous, "<a href=@>%</a>", "<b>%</b>", next);
  }

  private static Pager numbers(String frame, String number, String current) {
    return new Pager(frame, "", number, current, "");
  }

  @Test
  void takesRel() {
    assertLearns("a[rel=next]", withEnds("<a rel=prev href=@>‹</a>", "<a rel=next href=@>›</a>"));
  }

  @Test
  void takesTheClassThatSaysNext() {
    assertLearns(
        ".pager a.next",
        withEnds("<a class='step prev' href=@></a>", "<a class='step next' href=@></a>"));
  }

  @Test
  void takesTheClassOfTheLinksWrapper() {
    assertLearns(
        ".pager span.pnext a",
        withEnds(
            "<span class=pprev><a href=@>«</a></span>",
            "<span class=pnext><a href=@>»</a></span>"));
  }

  @Test
  void avoidsAClassThatPreviousShares() {
    assertLearns(
        "//*[has-class('pager')]//a[normalize-space()='Next']",
        withEnds("<a class=prevnext href=@>Previous</a>", "<a class=prevnext href=@>Next</a>"));
  }

  @Test
  void trustsTheLabelOverSwappedClasses() {
    assertLearns(
        ".pager a[aria-label='Next page']",
        withEnds(
            "<a class=item--next aria-label='Previous page' href=@></a>",
            "<a class=item--prev aria-label='Next page' href=@></a>"));
  }

  @Test
  void leavesThePagesNumberOutOfATitle() {
    assertLearns(
        ".pager a[title^='Next page:']",
        withEnds("<a title='Previous page: %' href=@></a>", "<a title='Next page: %' href=@></a>"));
  }

  @Test
  void leavesThePagesNumberOutOfAText() {
    assertLearns(
        "//*[has-class('pager')]//a[matches(normalize-space(), '^Weiter zu Seite \\d+$')]",
        withEnds("<a href=@>Zurück zu Seite %</a>", "<a href=@>Weiter zu Seite %</a>"));
  }

  @Test
  void takesAnIcon() {
    assertLearns(
        ".pager a:has(i.fa-angle-right)",
        withEnds(
            "<a href=@><i class='fa fa-angle-left'></i></a>",
            "<a href=@><i class='fa fa-angle-right'></i></a>"));
  }

  @Test
  void takesAnImagesFileName() {
    assertLearns(
        ".pager a:has(img[src*=btn_next])",
        withEnds(
            "<a href=@><img src=/i/btn_prev.gif></a>",
            "<a href=@><img src=/i/btn_next.gif?v=3></a>"));
  }

  @Test
  void takesTheLinkAfterTheActiveItem() {
    assertLearns(
        ".pagination .active + li a",
        numbers(
            "<ul class=pagination>*</ul>",
            "<li><a href=@>%</a>",
            "<li class=active><a href=@>% <span>(current)</span></a>"));
  }

  @Test
  void takesTheLinkAfterAriaCurrent() {
    assertLearns(
        "[aria-label=Pagination] li:has([aria-current=page]) + li a",
        numbers(
            "<nav aria-label=Pagination><ul>*</ul></nav>",
            "<li><a href=@>%</a>",
            "<li><a aria-current=page href=@>%</a>"));
  }

  @Test
  void takesTheLinkAfterABoldNumber() {
    assertLearns(
        "//*[has-class('pagelinks')]//strong[. > 0]/following-sibling::a[1]",
        numbers(
            "<div class=pagelinks>Pages: *</div>", "<a href=@>%</a> ", "[<strong>%</strong>] "));
  }

  @Test
  void takesTheLinkAfterTheBoldLink() {
    assertLearns(
        "//*[has-class('pages')]//a[.//b][. > 0]/following-sibling::a[1]",
        numbers("<p class=pages>*</p>", "<a href=@>%</a>", "<a href=@><b>%</b></a>"));
  }

  @Test
  void takesTheLinkAfterABareNumber() {
    assertLearns(
        "//*[@id='pages']//text()[matches(., '\\d\\P{L}*$')][last()]/following-sibling::a[1]",
        numbers("<p id=pages>Pages (4): *</p>", "<a href=@>%</a> | ", "% | "));
  }

  @Test
  void takesTheCellAfterTheOneWithNoLink() {
    assertLearns(
        "//*[@id='nav']//td[not(.//a/@href)][. > 0]/following-sibling::td[.//a][1]//a",
        numbers("<table id=nav><tr><td>…*</table>", "<td><a href=@><b>%</b></a>", "<td>%"));
  }

  @Test
  void countsOnFromTheUrlWhereNoNumberIsMarked() {
    assertLearns(
        "//*[has-class('pages')]//a[. = replace(concat('?page=1', $url), '.*[?&]page=(\\d+).*', '$1') + 1]",
        numbers("<p class=pages>*</p>", "<a href=@>%</a>", "<a href=@>%</a>"));
  }

  @Test
  void takesTheOptionAfterTheSelectedOne() {
    assertLearns(
        "#jump option[selected] + option",
        numbers(
            "<select id=jump>*</select>",
            "<option value=@>Page %",
            "<option selected value=@>Page %"));
  }

  @Test
  void prefersTheNumbersToADoubleArrowThatMayMeanLast() {
    String first =
        "<p class=pager><span class=current>1</span><a href=?page=2>2</a><a href=?page=2>»</a>";
    assertThat(Pagers.selector(LIST, first)).isEqualTo(".pager .current + a");
  }

  @Test
  void keepsOffADisabledLinkPastTheEnd() {
    String pager =
        "<ul class=pager><li class='%s'><a href=?page=%d>Previous</a><li class='next %s'><a href=?page=%d>Next</a></ul>";
    ObjectNode query = NextLink.find(Samples.html(LIST, pager.formatted("disabled", 0, "", 2)));
    assertThat(query).hasToString("{\"css\":\".pager li.next a:not(.disabled a)\"}");
    assertThat(Pagers.link(query, Samples.html(pager.formatted("", 1, "", 3))))
        .isEqualTo("?page=3");
    assertThat(Pagers.link(query, Samples.html(pager.formatted("", 2, "disabled", 4)))).isNull();
  }
}
