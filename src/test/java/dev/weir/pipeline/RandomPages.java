package dev.weir.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.util.Random;
import org.jsoup.nodes.Entities;

/** A site of HTML, XML, JSON and text, full of values at the edges of the types. */
final class RandomPages {
  private static final String[] TEXTS =
      """
      ;lamp;é😀;1;0;7;12.5;-3;$1,299.00;1e999;0.0000000000000000000123;9223372036854775807;\
      123456789012345678901234;Yes;false;2024-03-05;March 2024;2024-03-05 10:00;2024-03-31 02:30;\
      2024-03-05T10:00:00.123456+01:00;0001-01-01T00:00+14:00;9999-12-31;1709632800;[1, "x"];\
      {"a": 2, "b": [true]};null;<b>4</b>"""
          .split(";");

  private static final String[] TIMES = {
    "5 March 2024 10:00", "1709632800.5", "1969-12-31T23:59:59.9999Z", "9999-12-31T23:00-05:00"
  };

  private static final JsonNode SCALARS =
      Json.read(
          """
          [null, true, false, 0, 1, 19.90, 1e999, 1e-30, 1709632800123, 9223372036854775808,
           "a\\u0000b", "\\ud83d", [], {}]""");

  private final Random random;

  private RandomPages(String path) {
    random = new Random(path.hashCode() * 0x9E3779B97F4A7C15L);
  }

  static String link(Random random) {
    String[] kinds = {"html", "html", "html", "html", "xml", "json", "json", "text", "gone"};
    return "/" + kinds[random.nextInt(kinds.length)] + "/" + random.nextInt(1000);
  }

  /** A page depends only on its path. */
  static void serve(RawServer.Peer peer) throws IOException {
    String path = peer.request().target();
    RandomPages page = new RandomPages(path);
    String header = "V: " + page.random.nextInt(3);
    switch (path.replaceFirst("^/(\\w*).*", "$1")) {
      case "html" -> peer.respond(200, page.markup(true), type("text/html"), header);
      case "xml" -> peer.respond(200, "<r>" + page.markup(false) + "</r>", type("text/xml"));
      case "json" -> peer.respond(200, Json.bytes(page.json(3)), type("application/json"), header);
      case "text" -> peer.respond(200, page.text(), type("text/plain"));
      default -> peer.respond(404, "");
    }
  }

  private static String type(String name) {
    return "Content-Type: " + name + "; charset=utf-8";
  }

  private String markup(boolean html) {
    StringBuilder page = new StringBuilder();
    for (int i = random.nextInt(4); i > 0; i--) {
      page.append(
          random.nextBoolean()
              ? "<p>%s</p>".formatted(escaped())
              : "<p n=\"%s\"><b datetime=\"%s\">%s</b></p>"
                  .formatted(escaped(), escaped(), escaped()));
    }
    page.append("<a href='%s'>%s</a>".formatted(link(random), escaped()));
    page.append("<time>%s</time>".formatted(TIMES[random.nextInt(TIMES.length)]));
    page.append("<table><tr><th>a</th><th>b</th></tr>");
    for (int i = random.nextInt(3); i > 0; i--) {
      page.append("<tr><td>%s</td>".formatted(escaped()));
      page.append(random.nextInt(5) == 0 ? "</tr>" : "<td>%s</td></tr>".formatted(escaped()));
    }
    page.append("</table>");
    return page
        + (html
            ? "<script>" + (random.nextBoolean() ? "var v = " : "") + json(2) + "</script>"
            : "");
  }

  private JsonNode json(int depth) {
    if (depth > 0 && random.nextInt(4) < depth) {
      if (random.nextInt(3) > 0) {
        return Json.object().<ObjectNode>set("a", json(depth - 1)).set("b", json(depth - 1));
      }
      ArrayNode list = Json.array();
      for (int i = random.nextInt(4); i > 0; i--) {
        list.add(json(depth - 1));
      }
      return list;
    }
    return random.nextBoolean()
        ? SCALARS.get(random.nextInt(SCALARS.size()))
        : TextNode.valueOf(random.nextInt(8) == 0 ? link(random) : text());
  }

  private String escaped() {
    return Entities.escape(text());
  }

  private String text() {
    return TEXTS[random.nextInt(TEXTS.length)];
  }
}
