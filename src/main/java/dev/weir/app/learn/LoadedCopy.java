package dev.weir.app.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.learn.page.Sample;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.extract.FilledFields;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has come of loading one page. The engine's threads fill it in, one after the other. */
final class LoadedCopy {
  private record Body(Page page, byte[] bytes, SecretSearch secrets) {}

  private final Url url;
  private final List<String> notes = new ArrayList<>();
  private volatile @Nullable Body body;
  private boolean whole = true;
  private String fetchedAt = "";

  LoadedCopy(Url url) {
    this.url = url;
  }

  void arrived(Page page, byte[] bytes, SecretSearch secrets) {
    body = new Body(page, bytes, secrets);
  }

  /**
   * Takes the result of the {@link LoadQuery}, whose problems say what the page may lack. They are
   * only notes, since that query is more wary than a recipe, which knows what it needs.
   */
  void answered(JsonNode result) {
    fetchedAt = result.path("fetchedAt").asText();
    for (JsonNode problem : result.path("problems")) {
      String message = problem.path("message").asText();
      if (problem.path("path").asText().isEmpty() && !message.contains(LoadQuery.NO_EXAMPLE_YET)) {
        notes.add(name() + " " + message);
      }
    }
  }

  void failed(String line) {
    body = null;
    doubt(line);
  }

  void doubt(String line) {
    whole = false;
    notes.add(line);
  }

  /** The page, parsed. Null if it could not be loaded or read, which the notes then say. */
  @Nullable Sample parse() {
    return parseAs(null);
  }

  /** The same for a saved page that has come from this URL. */
  @Nullable Sample parseAs(@Nullable Url from) {
    Body held = body;
    if (held == null) {
      return null;
    }
    try {
      Page page = held.page();
      return Sample.of(from == null ? page : page.at(page.link(), from), held.bytes());
    } catch (Fault fault) {
      doubt("failed: %s: %s (%s)".formatted(name(), fault.getMessage(), fault.reason().json()));
      return null;
    }
  }

  /** How many parts of the query have a value on the page. */
  int fieldsFilled(Query query, Extractor extractor) {
    Body held = body;
    FilledFields fields = new FilledFields(query);
    if (held != null) {
      Url at = held.page().finalUrl();
      Link link = new Link(at, Request.GET, query.text(), Json.object(), null);
      try {
        extractor.run(held.page().at(link, at), held.bytes(), fields);
      } catch (Fault unreadable) {
        return 0;
      }
    }
    return fields.filled().size();
  }

  long size() {
    Body held = body;
    return held == null ? 0 : held.bytes().length;
  }

  Url url() {
    return url;
  }

  /** What to call it in a note. */
  String name() {
    return UserObject.shorten(
        url.isFile() ? String.valueOf(url.file().getFileName()) : url.shown());
  }

  String fetchedAt() {
    return fetchedAt;
  }

  /** Why it failed, or what it may lack. */
  List<String> notes() {
    return notes;
  }

  boolean isWhole() {
    return whole;
  }

  Stream<SecretSearch> secrets() {
    return Stream.ofNullable(body).map(Body::secrets);
  }
}
