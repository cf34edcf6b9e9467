package dev.weir.page.site.secret;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.event.FormData;
import dev.weir.event.Json;
import dev.weir.url.Percent;
import dev.weir.url.Url;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Takes secrets out of the URLs and form fields that a site has put them in, and puts them back.
 * What is stored in between is the redacted text, and beside it a template that names each secret
 * by its source:
 *
 * <pre>["https://example.org/a?key=", {"source": "example.org.headers.X-Key", ...}, "&amp;page=2"]
 * </pre>
 *
 * <p>The template is no part of the text, so neither an event nor a page can write one, and have a
 * secret sent where it could be read. It is filled with the secrets of that moment, so a link
 * outlasts a new key and a new login.
 */
public final class Redaction {
  private static final int MOST_ESCAPES = 3;

  /** A shorter secret may be a user's name or a number that also chooses what the page shows. */
  private static final int SHORTEST_KEY = 12;

  /** Such a secret may occur by chance within a longer word or number. */
  private static final Pattern PLAIN = Pattern.compile("\\p{L}{1,11}|\\d{1,11}");

  /** Stands for a key or a session while its parameter is being removed. */
  private static final String KEY = Url.REDACTED + "-KEY";

  /** What stands before a parameter's value, or before the session of ASP.NET. */
  private static final Pattern PARAMETER = Pattern.compile("(?:[?&;]([^?&;/=]*+)=|/\\(S\\()$");

  /** A parameter of the path, as in Java's and ASP.NET's sessions. */
  private static final Pattern KEY_IN_PATH =
      Pattern.compile(";[^=;/]*+=%1$s(?=[;/]|$)|/\\(S\\(%1$s\\)\\)(?=/)".formatted(KEY));

  private Redaction() {}

  /** The URL without these secrets. It is the same object if it has none. */
  public static Url of(Url url, SecretSearch secrets) {
    if (secrets.isEmpty() || url.isFile() || url.template() != null) {
      return url;
    }
    String text = url.toString();
    List<SecretSearch.Occurrence> hits =
        secrets.find(text).stream().filter(hit -> counts(hit, text)).toList();
    if (hits.isEmpty()) {
      return url;
    }
    String template = template(text, hits, true);
    return Objects.requireNonNull(fillUrl(template, List.of())).withTemplate(template);
  }

  /**
   * The host stays as it is. A password such as "admin" counts only as a value, not as a folder.
   */
  private static boolean counts(SecretSearch.Occurrence hit, String url) {
    int authority = url.indexOf("//") + 2;
    int path = url.indexOf('/', authority);
    if (hit.start() <= path) {
      return hit.start() >= authority && hit.end() <= url.lastIndexOf('@', path);
    }
    if (PLAIN.matcher(url).region(hit.start(), hit.end()).matches() && isInAWord(hit, url)) {
      return false;
    }
    return hit.end() - hit.start() >= SecretSearch.SHORTEST_IN_A_WORD
        || url.charAt(hit.start() - 1) == '='
        || url.regionMatches(true, hit.start() - 3, "%3D", 0, 3);
  }

  private static boolean isInAWord(SecretSearch.Occurrence hit, String url) {
    String before = url.substring(Math.max(0, hit.start() - 7), hit.start());
    return hit.encoding() == SecretEncoding.PLAIN
        && (SecretSearch.isWord(url, hit.end())
            || (SecretSearch.isWord(url, hit.start() - 1) && !before.matches(".*%(25)*..")));
  }

  /** Puts back those secrets of the URL that are among these, and leaves the others out. */
  public static Url undo(Url url, List<Secret> secrets) {
    String template = url.template();
    Url whole = template == null ? null : fillUrl(template, secrets);
    return whole != null && whole.origin().equals(url.origin()) ? whole.shownAs(url.shown()) : url;
  }

  public static FormData of(FormData form, SecretSearch secrets) {
    return form.with(form.fields().stream().map(field -> of(field, secrets)).toList());
  }

  private static FormData.Field of(FormData.Field field, SecretSearch secrets) {
    List<SecretSearch.Occurrence> hits =
        field.template() == null ? secrets.find(field.value()) : List.of();
    if (hits.isEmpty()) {
      return field;
    }
    String template = template(field.value(), hits, false);
    return field.with(fill(template, List.of()), template);
  }

  public static FormData undo(FormData form, List<Secret> secrets) {
    return form.with(form.fields().stream().map(field -> undo(field, secrets)).toList());
  }

  private static FormData.Field undo(FormData.Field field, List<Secret> secrets) {
    return field.template() == null ? field : field.with(fill(field.template(), secrets), null);
  }

  private static String template(String text, List<SecretSearch.Occurrence> hits, boolean inUrl) {
    ArrayNode parts = Json.array();
    int done = 0;
    for (SecretSearch.Occurrence hit : hits) {
      String spelled = hit.encoding().of(hit.secret().value());
      parts
          .add(text.substring(done, hit.start()))
          .addObject()
          .put("source", hit.secret().source())
          .put("spelling", hit.encoding().name())
          .put("key", inUrl && isKey(hit, text))
          .put("escapes", escapes(text.substring(hit.start(), hit.end()), spelled, inUrl));
      done = hit.end();
    }
    return parts.add(text.substring(done)).toString();
  }

  /** Whether it is a whole parameter that only opens the page, and does not also choose it. */
  private static boolean isKey(SecretSearch.Occurrence hit, String url) {
    String value = hit.secret().value();
    Matcher parameter = PARAMETER.matcher(url).region(0, hit.start());
    return value.length() >= SHORTEST_KEY
        && !value.contains("@")
        && (hit.end() == url.length() || "&;/?#)".indexOf(url.charAt(hit.end())) >= 0)
        && parameter.find()
        && (parameter.group(1) == null
            || Secret.isCredential(parameter.group(1))
            || hit.secret().isCredential());
  }

  /** How often the site has percent-encoded the secret. */
  private static int escapes(String found, String secret, boolean inUrl) {
    if (found.equals(secret)) {
      // If this value needs no escapes, the next one may.
      return inUrl && escape(secret, 1).equals(secret) ? 1 : 0;
    }
    int times = 1;
    String percent = "%25";
    for (; times < MOST_ESCAPES && found.contains(percent); percent += "25") {
      times++;
    }
    return secret.contains("%") ? Math.max(1, times - 1) : times;
  }

  private static String escape(String text, int times) {
    return times == 0 ? text : escape(Percent.encode(text), times - 1);
  }

  /** A parameter that only held a key goes too, so that the URL is the page's usual one. */
  private static @Nullable Url fillUrl(String template, List<Secret> secrets) {
    HttpUrl url = HttpUrl.parse(fill(template, secrets));
    if (url == null) {
      return null;
    }
    String query =
        Stream.of(Objects.requireNonNullElse(url.encodedQuery(), "").split("&", -1))
            .filter(pair -> !pair.substring(pair.indexOf('=') + 1).equals(KEY))
            .collect(Collectors.joining("&"));
    return Url.parse(
        url.newBuilder()
            .encodedPath(KEY_IN_PATH.matcher(url.encodedPath()).replaceAll(""))
            .encodedQuery(query.isEmpty() ? null : query)
            .toString()
            .replace(KEY, Url.REDACTED));
  }

  private static String fill(String template, List<Secret> secrets) {
    return Json.read(template)
        .valueStream()
        .map(part -> part.isTextual() ? part.textValue() : fill(part, secrets))
        .collect(Collectors.joining());
  }

  private static String fill(JsonNode place, List<Secret> secrets) {
    for (Secret secret : secrets) {
      if (secret.source().equals(place.path("source").asText())) {
        SecretEncoding encoding = SecretEncoding.valueOf(place.path("spelling").asText());
        return escape(encoding.of(secret.value()), place.path("escapes").asInt());
      }
    }
    return place.path("key").asBoolean() ? KEY : Url.REDACTED;
  }
}
