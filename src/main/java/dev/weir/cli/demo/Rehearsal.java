package dev.weir.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The work on which the launcher trains Java's ahead-of-time cache. Java remembers the classes that
 * it loads and the paths that it takes most, so this is meant to be like everyday scraping: a
 * crawl, and many gzipped pages of untidy markup, under both CSS and XPath.
 */
public final class Rehearsal {
  static final String PATH = "/rehearsal";

  private static final String FIELDS =
      """
      {"fields": {
        "title": "//title",
        "about": "//meta[@name='description']/@content",
        "heading": {"css": "article h1"},
        "images": "count(//img)",
        "menu": {"xpath": "//li/a/@href", "all": true},
        "prices": {"css": "td.price", "all": true, "as": "number"},
        "author": {"css": "a[rel=author]", "as": "link"}}}
      """;
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8"><title>Rivers &amp; mills | The Weir Library</title>
      <meta name="description" content="Where the water goes"><link rel=stylesheet href=/site.css>
      <style>.menu > li { display: inline }</style></head>
      <body class="news"><article><h1>Rivers <em>and</em> mills</h1><a rel="author" href="/authors">The library</a>
      """;
  private static final String PART =
      """
      <!-- Part %1$d --><section id="part-%1$d" class="part wide" data-position="%1$d">
      <script>if (width < %1$d) { show("<p>narrow</p>"); }</script>
      <ul class="menu"><li><a href="/authors?page=%1$d&amp;sort=name">Authors</a>
      <li class="last"><a href='https://example.org/%1$d' hidden><span>More</span></a></li></ul>
      <div class="text"><h2>Part %1$d</h2><p>The river runs over the weir&nbsp;— and on <b>past</b> the mill.<br>
      <img src="/cover.svg" alt="A cover"/><p>It has for many years.</div>
      <table><tr><th>Book</th><td class="price">£%1$d.50</td></tr></table>
      <form action=/shop><input type=hidden name=part value=%1$d><button><svg viewBox="0 0 9 9"><path d="M0 0h9"/></svg></button></form>
      <noscript><img src="/cover.svg"></noscript></section>
      """;
  private static final int PARTS = 40;

  private Rehearsal() {}

  /** One event on each line, for the site at this URL. */
  public static List<String> events(String site, int pages) {
    List<ObjectNode> events = new ArrayList<>();
    events.add(event(site + "/authors", DemoSite.authorsRecipe()));
    // The site has no TLS, so this one fails, but only after TLS has been loaded.
    ObjectNode secure = event(site.replace("http:", "https:"), TextNode.valueOf("//title"));
    secure.putObject("request").put("timeout", "1s");
    events.add(secure);
    List<JsonNode> queries = List.of(Json.read(FIELDS), TextNode.valueOf("//title"));
    for (int n = 0; n < pages; n++) {
      events.add(event(site + PATH + "?page=" + n, queries.get(n % queries.size())));
    }
    return events.stream().map(ObjectNode::toString).toList();
  }

  /** Commands that learn a recipe in both ways and repair it. They write to the working folder. */
  public static List<List<String>> learning(String site) {
    String shop = site + "/shop";
    return Stream.of(
            "learn " + shop + " -o shop.yaml",
            "learn " + site + PATH + " --example author=/authors --example price=7.50 -o page.yaml",
            "repair shop.yaml " + site + PATH + " --before " + shop + " -o mended.yaml")
        .map(command -> List.of(command.split(" ")))
        .toList();
  }

  private static ObjectNode event(String url, JsonNode query) {
    return Json.object().put("url", url).set("extract", query);
  }

  static DemoResponse page() {
    return Page.PACKED;
  }

  /** Made when it is first asked for. */
  private static final class Page {
    static final DemoResponse PACKED =
        new DemoResponse(
            200,
            Map.of("Content-Type", "text/html", "Content-Encoding", "gzip"),
            Feeds.gzip(
                IntStream.range(0, PARTS)
                    .mapToObj(PART::formatted)
                    .collect(Collectors.joining("", HEAD, "</article></body></html>"))
                    .getBytes(StandardCharsets.UTF_8)));
  }
}
