package dev.weir.recipe.extract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.document.HtmlReader;
import dev.weir.document.PageBody;
import dev.weir.document.WholeTree;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.event.answer.Problem;
import dev.weir.limit.HeapShare;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.jsoup.nodes.Document;

/** Runs queries, written in YAML, on pages written in line. */
public final class Pages {
  public static final FileCopier NO_COPIES =
      in -> {
        throw new AssertionError("only a workbook is copied");
      };

  static final String URL = "http://shop.test/forum/77";
  public static final String HTML = "text/html; charset=utf-8";
  static final String XML = "application/xml";
  static final String JSON = "application/json";
  static final Extractor EXTRACTOR = new Extractor(Duration.ofSeconds(30), HtmlReader::read);
  static final Extractor WHOLE = new Extractor(Duration.ofSeconds(30), new WholeTree());
  private static final YAMLMapper YAML = new YAMLMapper();

  private Pages() {}

  static JsonNode yaml(String text) {
    try {
      return YAML.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** JSON with single quotes and bare keys. */
  static JsonNode json(String text) {
    try {
      return Json.MAPPER
          .reader()
          .withFeatures(
              JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Text that starts with a brace or a bracket is YAML; any other is an XPath. */
  static Query query(String text) {
    boolean structured = text.startsWith("{") || text.startsWith("[");
    return Query.compile(
        structured ? yaml(text) : JsonNodeFactory.instance.textNode(text), "extract");
  }

  static Link link(String url, Request request, String query, String keep) {
    return new Link(Url.parse(url), request, query(query).text(), (ObjectNode) json(keep), null);
  }

  static Page page(Link link, String type) {
    return new Page(link, link.url(), type);
  }

  static Page page(String query, String type) {
    return page(link(URL, Request.GET, query, "{}"), type);
  }

  static List<Found> run(Extractor extractor, Page page, byte[] body) {
    List<Found> found = new ArrayList<>();
    extractor.run(page, body, found::add);
    return found;
  }

  static List<Found> run(Page page, String body) {
    return run(EXTRACTOR, page, body.getBytes(UTF_8));
  }

  static List<Found> run(String query, String html) {
    return run(page(query, HTML), html);
  }

  static List<Found> stream(Page page, String xml) throws IOException {
    List<Found> found = new ArrayList<>();
    EXTRACTOR.stream(
        page, PageFormat.XML, new ByteArrayInputStream(xml.getBytes(UTF_8)), NO_COPIES, found::add);
    return found;
  }

  /** The tree on which the query runs. */
  static Document tree(String query, String html) {
    try (HeapShare heap = new HeapShare()) {
      PageBody.Needs needs =
          query(query)
              .parsePlan()
              .needs(new PageContext(page(query, HTML), heap), HtmlReader::read);
      return new PageBody(html.getBytes(UTF_8), HTML, needs, heap).tree();
    }
  }

  static Found.Answer answer(List<Found> found) {
    assertThat(found).hasSize(1);
    return (Found.Answer) found.get(0);
  }

  public static JsonNode value(Found found) {
    return ((Draft.Known) ((Found.Answer) found).value()).value();
  }

  public static JsonNode value(String query, String type, String body) {
    return value(answer(run(page(query, type), body)));
  }

  /** The value as JSON with single quotes, and then the message of each problem. */
  static String shown(String query, String type, String body) {
    List<Problem> problems = new ArrayList<>();
    JsonNode value = Drafts.finish(answer(run(page(query, type), body)).value(), "", URL, problems);
    return value.toString().replace('"', '\'')
        + problems.stream().map(problem -> " ! " + problem.message()).collect(Collectors.joining());
  }

  static JsonNode values(List<Found> found) {
    return Json.MAPPER
        .createArrayNode()
        .addAll(found.stream().filter(Found.Answer.class::isInstance).map(Pages::value).toList());
  }

  static void assertFault(
      Reason reason, String message, org.assertj.core.api.ThrowableAssert.ThrowingCallable work) {
    assertThatThrownBy(work)
        .isInstanceOfSatisfying(
            Fault.class,
            fault -> assertThat(fault.reason()).as(fault.getMessage()).isEqualTo(reason))
        .hasMessageContaining(message);
  }

  /**
   * All that a query finds in a file, with single quotes, and with each problem in place of its
   * value.
   */
  static String read(String query, String type, byte[] file) {
    return shown(run(EXTRACTOR, page(query, type), file));
  }

  static String shown(List<Found> found) {
    return found.stream().map(Pages::shown).collect(Collectors.joining(" "));
  }

  private static String shown(Found found) {
    if (!(found instanceof Found.Answer answer)) {
      return found instanceof Found.Doubt doubt ? "?" + doubt.message() : found.toString();
    }
    List<Problem> problems = new ArrayList<>();
    String value = Drafts.finish(answer.value(), "", URL, problems).toString().replace('"', '\'');
    return value
        + problems.stream().map(problem -> "!" + problem.message()).collect(Collectors.joining());
  }

  /**
   * Damages a file in many seeded ways. Each must give an answer or a {@link Fault} that blames the
   * file.
   */
  static void fuzz(String query, String type, byte[] file, String alphabet, int rounds) {
    Random random = new Random(file.length);
    int answers = 0;
    for (int round = 0; round < rounds; round++) {
      StringBuilder text = new StringBuilder(new String(file, ISO_8859_1));
      for (int edits = random.nextInt(4); edits > 0 && text.length() > 0; edits--) {
        int at = random.nextInt(text.length());
        String letter =
            String.valueOf(
                alphabet.isEmpty()
                    ? (char) random.nextInt(256)
                    : alphabet.charAt(random.nextInt(alphabet.length())));
        switch (random.nextInt(4)) {
          case 0 -> text.insert(at, letter);
          case 1 -> text.delete(at, at + 1 + random.nextInt(8));
          default -> text.replace(at, at + 1, letter);
        }
      }
      try {
        answers += run(EXTRACTOR, page(query, type), text.toString().getBytes(ISO_8859_1)).size();
      } catch (Fault fault) {
        assertThat(fault.reason())
            .as("%s: %s", text, fault.getMessage())
            .isIn(Reason.BAD_DOCUMENT, Reason.TOO_LARGE);
      }
    }
    assertThat(answers).isPositive();
  }
}
