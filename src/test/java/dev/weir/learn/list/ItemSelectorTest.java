package dev.weir.learn.list;

import static dev.weir.learn.list.Pages.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import dev.weir.learn.selector.Candidate;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

class ItemSelectorTest {
  @Test
  void takesTheClassThatSaysWhatTheItemsAre() {
    assertThat(
            selector(
                times(3, "<div class='col-4 product hot css-1x2y3z post-10{n}'>x</div>"), "div"))
        .isEqualTo(".product");
  }

  @Test
  void namesTheParentOfBareItems() {
    assertThat(selector("<ul><li>a</ul><ul id=results><li>b<li>c</ul>", "#results li"))
        .isEqualTo("#results > li");
  }

  @Test
  void leavesOutAHeaderRow() {
    assertThat(selector("<table class=wikitable><tr><th>a<tr><td>b<tr><td>c", "tr:has(td)"))
        .isEqualTo("table.wikitable > tbody > tr:has(> td)");
  }

  @Test
  void leavesOutAnAdvertByItsClass() {
    assertThat(selector("<p class=hit>a<p class='hit sponsored'>b<p class=hit>c", "[class=hit]"))
        .isEqualTo(".hit:not(.sponsored)");
  }

  @Test
  void tellsLikeContainersApartAcrossTheirGroups() {
    String groups = times(2, "<div class=letter-group><h3>A</h3><ul><li>a<li>b</ul></div>");
    assertThat(
            selector(
                "<div id=subcategories>" + groups + "</div><div id=pages>" + groups, "#pages li"))
        .isEqualTo("#pages li");
  }

  @Test
  void usesAPositionOnlyWhereNothingElseDiffers() {
    assertThat(selector(times(2, "<ul><li>a<li>b</ul>"), "ul + ul li"))
        .isEqualTo("ul:nth-of-type(2) > li");
  }

  @Test
  void givesNothingForItemsThatNoRuleSetsApart() {
    assertThat(selector("<ul>" + times(6, "<li>a"), "li:nth-child(2), li:nth-child(5)")).isNull();
  }

  @Test
  void startsFromAnItem() {
    Sample page =
        Samples.html(times(2, "<div class=post><a class=tag>a</a><a class=tag>b</a></div>"));
    Element post = page.tree().selectFirst(".post");
    assertThat(ItemSelector.of(post.children(), page.whole().at(post)).query().get("css").asText())
        .isEqualTo(".tag");
  }

  private static String selector(String html, String items) {
    Sample page = Samples.html(html);
    Candidate found = ItemSelector.of(page.tree().select(items), page.whole());
    return found == null ? null : found.query().get("css").asText();
  }
}
