package dev.weir.cli.demo;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The example site's XML and JSON. */
final class Feeds {
  private static final String SITEMAP = " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n";
  private static final int BOOKS_PER_CALL = 5;

  private Feeds() {}

  static DemoResponse sitemapIndex(String site) {
    return xml(
        "<sitemapindex"
            + SITEMAP
            + Library.join(
                List.of("authors", "books"),
                name -> "<sitemap><loc>" + site + "/sitemap-" + name + ".xml</loc></sitemap>")
            + "\n</sitemapindex>");
  }

  static DemoResponse sitemap(String site, Stream<String> paths) {
    return xml(
        "<urlset"
            + SITEMAP
            + Library.join(paths.toList(), path -> "<url><loc>" + site + path + "</loc></url>")
            + "\n</urlset>");
  }

  static DemoResponse rss(String site) {
    String items =
        Library.join(
            Library.BOOKS,
            book ->
                "<item><title>%s</title><link>%s</link><dc:creator>%s</dc:creator></item>"
                    .formatted(book.title(), site + book.path(), book.author().name()));
    return xml(
        """
        <rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
        <title>The Weir Library</title><link>%s/</link><description>New books</description>
        %s
        </channel></rss>"""
            .formatted(site, items));
  }

  /** A cursor is the path of the first book not yet given. */
  static DemoResponse api(@Nullable String cursor) {
    List<Library.Book> rest =
        Library.BOOKS.stream()
            .dropWhile(book -> cursor != null && !book.path().equals("/books/" + cursor))
            .toList();
    if (rest.isEmpty()) {
      return DemoResponse.notFound();
    }
    ObjectNode answer = Json.object();
    ArrayNode books = answer.putArray("books");
    for (Library.Book book : Library.page(rest, 1, BOOKS_PER_CALL)) {
      books
          .addObject()
          .put("title", book.title())
          .put("author", book.author().name())
          .put("year", book.year());
    }
    answer.put(
        "next",
        rest.size() > BOOKS_PER_CALL
            ? rest.get(BOOKS_PER_CALL).path().substring("/books/".length())
            : null);
    return DemoResponse.of("application/json", answer.toString());
  }

  static byte[] gzip(byte[] content) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  static DemoResponse artists() {
    DemoResponse plain =
        xml(
            """
          <artists>
          <artist id="1"><name>Johann Sebastian Bach</name></artist>
          <artist id="2"><name>Antonín Dvořák</name></artist>
          <artist id="3"><name>Erik Satie</name></artist>
          </artists>""");
    return new DemoResponse(200, Map.of("Content-Type", "application/gzip"), gzip(plain.body()));
  }

  /** One artist has no album, and one album has no artist. */
  static DemoResponse albums() {
    return xml(
        """
        <albums>
        <album artist="1"><title>Goldberg Variations</title></album>
        <album artist="2"><title>Slavonic Dances</title></album>
        <album artist="1"><title>Cello Suites</title></album>
        <album artist="9"><title>Greensleeves</title></album>
        </albums>""");
  }

  private static DemoResponse xml(String root) {
    return DemoResponse.of(
        "application/xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + root + "\n");
  }
}
