package dev.weir.cli.demo;

import java.util.List;

/** The example site's manual, table and gallery. */
final class DemoExtras {
  private DemoExtras() {}

  static DemoResponse help(String path) {
    return switch (path) {
      case "/help/lending" ->
          DemoResponse.page(
              200,
              "Lending",
              """
          <p>A member may borrow up to five books at a time, for <strong>three weeks</strong> each.</p>
          <h2>Renewing</h2>
          <ol><li>Open <a href="/shelf">your shelf</a>.</li><li>Choose the book that you want to keep.</li></ol>""");
      case "/help/api" ->
          DemoResponse.page(
              200,
              "The API",
              """
          <p>Programs can list the books at <code>/api/books</code>, a few at a time.</p>
          <pre><code class="language-json">{
            "next": "5"
          }</code></pre>""");
      default ->
          DemoResponse.page(
              200,
              "Help",
              """
          <p>These pages explain <a href="lending">how to borrow a book</a>, and what <a href="api">the API</a> offers to programs.</p>""");
    };
  }

  /** Each author's name spans the rows of their books. */
  static DemoResponse catalogue() {
    String rows =
        Library.join(
            Library.AUTHORS,
            author -> {
              List<Library.Book> books =
                  Library.BOOKS.stream().filter(book -> book.author().equals(author)).toList();
              String name = "<td rowspan=\"" + books.size() + "\">" + author.name() + "</td>";
              return Library.join(
                  books,
                  book ->
                      "<tr>%s<td>%s</td><td>$%s</td><td>%d March 2024</td></tr>"
                          .formatted(
                              book.equals(books.get(0)) ? name : "",
                              book.title(),
                              book.price(),
                              Library.BOOKS.indexOf(book) + 1));
            });
    return DemoResponse.page(
        200,
        "Catalogue",
        "<table id=\"books\">\n<tr><th>Author</th><th>Title</th><th>Price</th><th>Added</th></tr>\n"
            + rows
            + "\n</table>");
  }

  static DemoResponse gallery() {
    return DemoResponse.page(
        200,
        "Covers",
        Library.join(
            Library.BOOKS,
            book ->
                "<img class=\"cover\" src=\"/cover.svg?page="
                    + (Library.BOOKS.indexOf(book) + 1)
                    + "\" alt=\""
                    + book.title()
                    + "\">"));
  }

  static DemoResponse cover(int number) {
    return Library.page(Library.BOOKS, number, 1).stream()
        .map(
            book ->
                DemoResponse.of(
                    "image/svg+xml",
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"300\" height=\"400\"><text x=\"20\" y=\"60\">%s</text></svg>"
                        .formatted(book.title())))
        .findFirst()
        .orElseGet(DemoResponse::notFound);
  }
}
