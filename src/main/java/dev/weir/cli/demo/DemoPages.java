package dev.weir.cli.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.math.BigDecimal;
import java.util.List;

/** The example site's HTML. */
final class DemoPages {
  private static final int AUTHORS_PER_PAGE = 4;
  private static final int BOOKS_PER_PAGE = 5;

  private DemoPages() {}

  static DemoResponse home() {
    return DemoResponse.page(
        200,
        "Welcome",
        """
        <p>A small site to practise on. Besides these pages it has /sitemap.xml, /feed.xml,
        /api/books, /artists.xml.gz, /albums.xml, /help/, /catalogue and /covers.</p>
        <p><a href="/login">Log in</a> to see your shelf.</p>""");
  }

  static DemoResponse authors(int page) {
    List<Library.Author> authors = Library.page(Library.AUTHORS, page, AUTHORS_PER_PAGE);
    if (authors.isEmpty()) {
      return DemoResponse.notFound();
    }
    String items =
        Library.join(authors, a -> "<li><a href=\"" + a.path() + "\">" + a.name() + "</a></li>");
    boolean more = page * AUTHORS_PER_PAGE < Library.AUTHORS.size();
    String next = more ? "\n<a rel=\"next\" href=\"?page=" + (page + 1) + "\">Next page</a>" : "";
    return DemoResponse.page(200, "Authors", "<ul id=\"authors\">\n" + items + "\n</ul>" + next);
  }

  static DemoResponse author(Library.Author author) {
    String books =
        Library.join(
            Library.BOOKS.stream().filter(book -> book.author().equals(author)).toList(),
            book ->
                "<li><a class=\"book\" href=\"" + book.path() + "\">" + book.title() + "</a></li>");
    return DemoResponse.page(
        200,
        author.name(),
        """
        <dl id="author-data">
        <dt>Born in</dt><dd class="country">%s</dd>
        <dt>Lived to</dt><dd class="age">%s</dd>
        </dl>
        <ul>
        %s
        </ul>"""
            .formatted(author.country(), author.age(), books));
  }

  static DemoResponse book(Library.Book book) {
    ObjectNode data =
        Json.object()
            .put("@context", "https://schema.org")
            .put("@type", "Book")
            .put("name", book.title());
    data.putObject("author").put("@type", "Person").put("name", book.author().name());
    data.putObject("offers")
        .put("@type", "Offer")
        .put("price", new BigDecimal(book.price().replace(",", "")))
        .put("priceCurrency", "USD");
    return DemoResponse.page(
        200,
        book.title(),
        """
        <p>By <a class="author" href="%s">%s</a>, <span class="year">%s</span>.</p>
        <p class="price">$%s</p>
        <script type="application/ld+json">%s</script>"""
            .formatted(
                book.author().path(), book.author().name(), book.year(), book.price(), data));
  }

  /** Like many shops, it has no link to the next page, and a page past the end is just empty. */
  static DemoResponse shop(int page) {
    return DemoResponse.page(
        200,
        "Shop",
        Library.join(
            Library.page(Library.BOOKS, page, BOOKS_PER_PAGE),
            book ->
                """
            <div class="product">
            <h2><a href="%s">%s</a></h2> <span class="price">$%s</span>
            </div>"""
                    .formatted(book.path(), book.title(), book.price())));
  }
}
