package dev.weir.cli.demo;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The example site's pages that differ from one request to the next, for watches to notice. */
final class ChangingPages {
  private static final int OFFERS_PER_PAGE = 6;

  /** The requests that the stock list answers before its redesign. */
  private static final int BEFORE_REDESIGN = 2;

  static final String STYLE =
      """
      body { margin: 0 auto; max-width: 62rem; padding: 1.5rem; font: 16px/1.5 Georgia, serif;
        background: #fbf8f2; color: #33291d }
      nav a { margin-right: 1rem }
      a { color: #8a4b16 }
      .offers { display: grid; grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)); gap: 1.5rem;
        margin-bottom: 1.5rem }
      .offer { padding: 1.25rem; background: white; border: 1px solid #e6dcc9; border-radius: 6px }
      .offer h2 { margin: 0 0 .75rem; font-size: 1.15rem }
      .offer p { margin: .5rem 0 }
      .price { font-size: 1.3rem; font-weight: bold }
      """;

  private final AtomicInteger offerRounds = new AtomicInteger();
  private final AtomicInteger stockRounds = new AtomicInteger();

  /** Each time that its first page is loaded, another book is on sale. */
  DemoResponse offers(int page) {
    List<Library.Book> books = Library.page(Library.BOOKS, page, OFFERS_PER_PAGE);
    if (books.isEmpty()) {
      return DemoResponse.notFound();
    }
    int round = page == 1 ? offerRounds.incrementAndGet() : offerRounds.get();
    Library.Book onSale = Library.BOOKS.get(round % Library.BOOKS.size());
    String cards =
        Library.join(
            books,
            book ->
                """
                <article class="offer">
                <h2><a href="%s">%s</a></h2>
                <p class="author">%s</p>
                <p class="price">$%s</p>
                </article>"""
                    .formatted(
                        book.path(),
                        book.title(),
                        book.author().name(),
                        book.equals(onSale) ? "2.99" : book.price()));
    boolean more = page * OFFERS_PER_PAGE < Library.BOOKS.size();
    return DemoResponse.page(
        200,
        "Offers",
        "<link rel=\"stylesheet\" href=\"/offers.css\">\n<div class=\"offers\">\n%s\n</div>%s"
            .formatted(
                cards,
                more ? "\n<a rel=\"next\" href=\"?page=" + (page + 1) + "\">Next page</a>" : ""));
  }

  /** After a few requests the count of copies gets another class, which breaks a recipe for it. */
  DemoResponse stock() {
    String name = stockRounds.incrementAndGet() > BEFORE_REDESIGN ? "available" : "copies";
    return DemoResponse.page(
        200,
        "Stock",
        "<ul id=\"stock\">\n%s\n</ul>"
            .formatted(
                Library.join(
                    Library.BOOKS,
                    book ->
                        "<li><b>%s</b>, <span class=\"year\">%s</span>: <span class=\"%s\">%s</span></li>"
                            .formatted(book.title(), book.year(), name, book.year() % 97))));
  }
}
