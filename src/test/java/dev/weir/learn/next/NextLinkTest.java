package dev.weir.learn.next;

import static dev.weir.learn.next.Pagers.LIST;
import static dev.weir.learn.next.Pagers.SAVED;
import static dev.weir.learn.next.Pagers.link;
import static dev.weir.learn.next.Pagers.selector;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NextLinkTest {
  private static final String CATEGORY =
      """
      <div id=mw-subcategories>%1$s<ul><li><a href=/wiki/Category:Oil>Oil</a></ul>%1$s</div>
      <div id=mw-pages>%2$s<ul><li><a href=/wiki/Arc>Arc</a><li><a href=/wiki/Bulb>Bulb</a></ul>%2$s</div>
      """;
  private static final String WIKI_PAGER =
      "(previous page) (<a href='/w/index.php?title=Category:Older_lamps&%s=C' title='Category:Older lamps'>next page</a>)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Next »",
        "NÄCHSTE SEITE",
        "Page suivante",
        "Próxima",
        "Następna",
        "След.",
        "Επόμενη",
        "Sonraki Sayfa",
        "التالي",
        "הבא",
        "अगला",
        "Trang sau",
        "หน้าถัดไป",
        "次の20件",
        "下一页",
        "다음 페이지",
        "Older posts",
        "Load more",
        "next 50"
      })
  void knowsTheWordsOfManyLanguages(String word) {
    assertThat(link(SAVED, "<a href=/about>About</a> <a href=?after=x7>" + word + "</a>"))
        .isEqualTo("?after=x7");
  }

  @ParameterizedTest
  @CsvSource({
    "/shop/,/shop/page/2/",
    "/shop/?p=7&sort=new,/shop/?sort=new&p=8",
    "/shop/?start=20,/shop/?start=40",
    "/shop/,/shop/index2.html",
    "/forum-9-3.html,/forum-9-4.html",
    "/list/20,/list/40",
    "/shop/,/shop/?PAGEN_1=2",
    "/news/,/news/11-20/"
  })
  void takesAnArrowWhoseUrlCountsOn(String page, String next) {
    assertThat(link("https://example.org" + page, "<a href='" + next + "'>›</a>")).isEqualTo(next);
  }

  @Test
  void takesAnUnknownWordOnlyWithTheVeryNextNumber() {
    String html = "<a href=?page=2>Ngaphambili</a> <a href=?page=4>Okulandelayo</a>";
    assertThat(link(LIST + "?page=3", html)).isEqualTo("?page=4");
    assertThat(link(SAVED, html)).isNull();
  }

  @Test
  void comparesWithTheCanonicalUrlOfASavedFile() {
    String html =
        "<link rel=canonical href=https://example.org/page/3/><a href=/page/4/>« Previous Entries</a><a href=/page/2/>Next Entries »</a>";
    assertThat(link(SAVED, html)).isEqualTo("/page/4/");
  }

  @Test
  void doubtsACanonicalUrlThatAllPagesMayShare() {
    assertThat(link(SAVED, "<link rel=canonical href=" + LIST + "><a href=?page=2>Previous</a>"))
        .isNull();
  }

  @Test
  void takesOlderPostsWhateverTheirClassSays() {
    String html =
        "<p class=nav-previous><a href=/page/3/>Older posts</a><p class=nav-next><a href=/>Newer posts</a>";
    assertThat(link(SAVED, html)).isEqualTo("/page/3/");
  }

  @Test
  void flipsArrowsInRightToLeftText() {
    String pager = "<p class=pager><a href=?page=3>→</a><a href=?page=5>←</a>";
    assertThat(link(SAVED, "<html dir=rtl>" + pager)).isEqualTo("?page=5");
    assertThat(link(SAVED, pager)).isEqualTo("?page=3");
  }

  @Test
  void passesOverANextThatSkipsToTheNextTenPages() {
    String html =
        "<p class=paging><b>1</b><a href=?page=2>2</a><a href=?page=3>3</a><a class=next href=?page=11>다음</a>";
    assertThat(link(SAVED, html)).isEqualTo("?page=2");
  }

  @Test
  void takesADoubleArrowOnlyWhereThereIsNoSingleOne() {
    assertThat(link(SAVED, "<p class=pager><a href=?page=4>»</a>")).isEqualTo("?page=4");
    assertThat(link(SAVED, "<p class=pager><a href=?page=4>›</a><a href=?page=9>»</a>"))
        .isEqualTo("?page=4");
  }

  @Test
  void doesNotTakeATableOfNumbersForTheCurrentPage() {
    assertThat(
            selector(
                LIST, "<p>" + "<span>7</span>".repeat(20) + "<span>1</span><a href=?n=2>2</a>"))
        .isNull();
  }

  @Test
  void readsRangesOfItemsAsNumbers() {
    assertThat(link(SAVED, "<p><b>1-25</b> <a href=?skip=25>26-50</a> <a href=?skip=50>51-75</a>"))
        .isEqualTo("?skip=25");
  }

  @Test
  void takesTheLinkInTheHeadIfPeopleSeeNone() {
    assertThat(selector(LIST, "<link rel=next href=?page=2><button>Load more</button>"))
        .isEqualTo("link[rel=next]");
  }

  @Test
  void keepsAPagesTextAsText() {
    assertThat(selector(LIST, "<a href=?page=2>\"Next\" '] | //*['</a>"))
        .isEqualTo("//a[normalize-space()=\"\"\"Next\"\" '] | //*['\"]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<a href=#>Next</a><a href=javascript:more()>Next page</a><a href=?>Next</a>",
        "<ul class=pager><li class=disabled><a href=?page=2>Next</a></ul>",
        "<a rel=next href=/2024/05/new-lamps/>Next</a>",
        "<a rel=next class=next href=/shop/18>Next product</a>",
        "<link rel=next title='New lamps' href=/?p=4711>",
        "<div class=carousel><a class=next href=?slide=2>Next</a></div>",
        "<a href=?month=6&year=2024>Next</a>",
        "<table><tr><td>1<td><a href=/2024/05/02/>2</a></table>",
        "<link rel=next href=?page=1098><a href=?page=1096>1,096</a><b>1,097</b>",
        "<a href=?view=next>next »</a>",
        "<a href=/a?p=5>More</a><a href=/b?p=6>More</a><a href=/c?p=2>More</a><a href=/d?p=8>More</a>",
        "<p class=pager><a href=?page=9>Last »</a>",
        "<link rel=next href=?page=3><p class=pager><a href=?page=1>1</a><b>2</b>"
      })
  void findsNoLinkToANextPageIn(String html) {
    assertThat(selector(LIST, html)).isNull();
  }

  @Test
  void takesThePagerOfTheGivenItems() {
    Sample page = category(WIKI_PAGER.formatted("subcatfrom"), WIKI_PAGER.formatted("pagefrom"));
    assertThat(NextLink.find(page, page.tree().select("#mw-pages li")))
        .hasToString("{\"xpath\":\"//*[@id='mw-pages']//a[normalize-space()='next page']\"}");
    assertThat(NextLink.find(page, page.tree().select("#mw-subcategories li")))
        .hasToString(
            "{\"xpath\":\"//*[@id='mw-subcategories']//a[normalize-space()='next page']\"}");
  }

  @Test
  void leavesThePagerOfAnotherList() {
    Sample page = category(WIKI_PAGER.formatted("subcatfrom"), "");
    assertThat(NextLink.find(page, page.tree().select("#mw-pages li"))).isNull();
  }

  @Test
  void readsAHugeAndDeepPage() {
    String html =
        "<div>".repeat(500)
            + "<a href=/item>Lamp</a><span>7</span>".repeat(5_000)
            + "<a href=?page=2>Next</a>";
    assertThat(link(LIST, html)).isEqualTo("?page=2");
  }

  private static Sample category(String subcategories, String pages) {
    return Samples.html(
        "https://example.org/wiki/Category:Older_lamps", CATEGORY.formatted(subcategories, pages));
  }
}
