package dev.weir.page.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.event.Units;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.Uncheck;

/**
 * A loaded page as the value of a result, for an event with {@link Job#COPY_HEADER}.
 *
 * @param bytes the body, or for a rendered page its DOM
 */
public record PageCopy(Page page, byte[] bytes) {
  /** The headers that learning reads. Others may hold cookies. */
  private static final List<String> HEADERS = List.of("Link", "Content-Language");

  /** The finding with this copy in place of its value. No topic may hold a site's secrets. */
  Found into(Found found, SecretSearch secrets) {
    return found instanceof Found.Answer answer
        ? new Found.Answer(
            new Draft.Known(toJson(secrets)), answer.keep(), answer.problems(), List.of())
        : found;
  }

  private ObjectNode toJson(SecretSearch secrets) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(secrets.redactBytes(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ObjectNode json =
        Json.object()
            .put("type", page.contentType())
            .put("rendered", page.loaded() != null)
            .put("gzip", Base64.getEncoder().encodeToString(packed.toByteArray()));
    HEADERS.forEach(
        name ->
            page.headers().apply(name).stream()
                .map(secrets::redact)
                .forEach(json.withArrayProperty(name)::add));
    return json;
  }

  /** The copy that a result holds. Unpacked, it may take so many bytes. */
  public static PageCopy of(JsonNode result, int most) {
    JsonNode json = result.path("value");
    Url url = Objects.requireNonNull(Url.parse(result.path("finalUrl").asText()));
    byte[] packed = Base64.getDecoder().decode(json.path("gzip").asText());
    byte[] bytes =
        Uncheck.get(
            () -> new GZIPInputStream(new ByteArrayInputStream(packed)).readNBytes(most + 1));
    if (bytes.length > most) {
      throw new Fault(Reason.TOO_LARGE, "the page is larger than " + Units.showSize(most));
    }
    return new PageCopy(
        new Page(
            new Link(url, Request.GET, "\"/\"", Json.object(), null),
            url,
            json.path("type").textValue(),
            result.path("status").asInt(),
            name -> Json.texts(json.path(spelled(name))),
            null,
            json.path("rendered").asBoolean() ? List.of() : null),
        bytes);
  }

  private static String spelled(String header) {
    return HEADERS.stream().filter(header::equalsIgnoreCase).findFirst().orElse("");
  }
}
