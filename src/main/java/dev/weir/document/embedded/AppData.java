package dev.weir.document.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.JsonText;
import dev.weir.document.Match;
import dev.weir.document.text.JsonNumbers;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.limit.HeapShare;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** The data that Next.js or Nuxt has put into a page for its scripts, as plain JSON. */
public final class AppData {
  private static final String PUSH = "self.__next_f.push(";
  private static final int TEXT_CHUNK = 1;
  private static final int BINARY_CHUNK = 3;

  private AppData() {}

  /** The framework whose data lies at or below this element; null if there is none. */
  public static @Nullable String frameworkOf(Element root) {
    List<Element> scripts = root.getElementsByTag("script");
    return scripts.stream().anyMatch(AppData::isNuxt)
        ? "Nuxt"
        : scripts.stream().anyMatch(script -> isPagesRouter(script) || isAppRouter(script))
            ? "Next.js"
            : null;
  }

  /** The data of each app at or below this element. {@code doubts} is told what that lacks. */
  public static List<Match> in(Element root, HeapShare heap, Consumer<String> doubts) {
    List<Match> found = new ArrayList<>();
    ByteArrayOutputStream flight = new ByteArrayOutputStream();
    for (Element script : root.getElementsByTag("script")) {
      if (isPagesRouter(script)) {
        JsonNode data = json(script.data(), heap);
        found.add(
            data.path("isFallback").asBoolean()
                ? new Match.Unreadable(
                    "Next.js has not built this page yet, and has sent a placeholder; load it again")
                : new Match.Value(data));
      } else if (isNuxt(script)) {
        found.add(nuxt(script, heap));
      } else if (isAppRouter(script)) {
        flight.writeBytes(chunk(script.data().strip(), heap));
      }
    }
    if (flight.size() > 0) {
      found.add(new Match.Value(FlightRows.read(flight.toByteArray(), heap, doubts)));
    }
    return found;
  }

  /** The data in a {@code _payload.json} of Nuxt's, which has so many bytes. */
  public static List<Match> inPayload(JsonNode json, long size) {
    return NuxtPayload.isOne(json)
        ? List.of(new Match.Value(NuxtPayload.read(json, size)))
        : List.of();
  }

  private static boolean isPagesRouter(Element script) {
    return script.id().equals("__NEXT_DATA__");
  }

  private static boolean isAppRouter(Element script) {
    return script.data().stripLeading().startsWith(PUSH);
  }

  private static boolean isNuxt(Element script) {
    return script.id().equals("__NUXT_DATA__") || script.hasAttr("data-nuxt-data");
  }

  private static Match nuxt(Element script, HeapShare heap) {
    String text = script.data();
    JsonNode data = NuxtPayload.read(json(text, heap), text.length());
    return script.hasAttr("data-src") && data.path("data").isEmpty()
        ? new Match.Unreadable(
            "Nuxt keeps this page's data in another file; select it with {css: \"#__NUXT_DATA__\", attr: data-src, follow: {appData: true}}")
        : new Match.Value(data);
  }

  private static byte[] chunk(String call, HeapShare heap) {
    JsonNode chunk =
        json(call.substring(PUSH.length(), Math.max(PUSH.length(), call.lastIndexOf(')'))), heap);
    String text = chunk.path(1).asText();
    try {
      return switch (chunk.path(0).asInt()) {
        case TEXT_CHUNK -> text.getBytes(UTF_8);
        case BINARY_CHUNK -> Base64.getDecoder().decode(text);
        default -> new byte[0];
      };
    } catch (IllegalArgumentException notBase64) {
      throw damaged();
    }
  }

  private static JsonNode json(String text, HeapShare heap) {
    if (JsonText.embedded(text, heap) instanceof Match.Value value) {
      return value.json();
    }
    throw damaged();
  }

  private static Fault damaged() {
    return new Fault(Reason.BAD_DOCUMENT, "the data of the page's app is damaged or cut short");
  }

  /** A JavaScript BigInt. */
  static JsonNode wholeNumber(String digits) {
    return digits.matches("-?\\d{1,400}")
        ? JsonNumbers.json(new BigDecimal(digits))
        : TextNode.valueOf(digits);
  }
}
