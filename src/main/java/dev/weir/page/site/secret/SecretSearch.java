package dev.weir.page.site.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.url.Url;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds secrets where a site repeats them, in any {@link SecretEncoding} and under any escapes.
 * Making one costs nothing until it is used. Thread-safe.
 */
public final class SecretSearch {

  /** Any page holds a shorter text by chance. */
  private static final int SHORTEST = 4;

  /** A shorter secret, such as a PIN, counts only as a whole word. */
  static final int SHORTEST_IN_A_WORD = 6;

  private static final int SHORTEST_BASE64 = 8;

  /** How many characters one byte may take when it is escaped several times. */
  private static final int MOST_ESCAPED = 24;

  /** A message quotes 200 characters of a text, and marks the cut. */
  private static final Pattern CUT_QUOTE = Pattern.compile("(?s)(.{1,200}?)(…|\\.{3})");

  private static final int CHUNK = 64 * 1024;

  /** In which pages and their links may spell a secret that is not ASCII. */
  private static final List<String> CHARSETS =
      List.of(
          "UTF-8",
          "windows-1250",
          "windows-1251",
          "windows-1252",
          "windows-1253",
          "windows-1254",
          "windows-1255",
          "windows-1256",
          "ISO-8859-2",
          "KOI8-R",
          "Shift_JIS",
          "EUC-JP",
          "EUC-KR",
          "GBK",
          "Big5");

  private final List<Secret> secrets;
  private volatile @Nullable List<Needle> needles;

  /** A place in a text that spells a secret. */
  record Occurrence(int start, int end, Secret secret, SecretEncoding encoding) {}

  private record Needle(String text, Secret secret, SecretEncoding encoding) {}

  /** Where two sources have the same value, the first counts. */
  public SecretSearch(Collection<Secret> secrets) {
    this.secrets = List.copyOf(secrets);
  }

  public boolean isEmpty() {
    return secrets.isEmpty();
  }

  /** Whether the text repeats a secret that is more than a name, which any selector might hold. */
  public boolean isPlainlyIn(String text) {
    return find(text).stream().anyMatch(hit -> !hit.secret.mayBeAName());
  }

  /** For a text with one character for each byte, such as a header. */
  public boolean isIn(String bytes) {
    return !find(bytes, true).isEmpty();
  }

  public boolean isIn(InputStream body) throws IOException {
    int overlap =
        MOST_ESCAPED * needles().stream().mapToInt(needle -> needle.text.length()).max().orElse(0);
    StringBuilder text = new StringBuilder();
    while (overlap > 0) {
      byte[] chunk = body.readNBytes(CHUNK + overlap);
      if (chunk.length == 0) {
        break;
      }
      text.delete(0, Math.max(0, text.length() - overlap)).append(new String(chunk, ISO_8859_1));
      if (isIn(text.toString())) {
        return true;
      }
    }
    return false;
  }

  /** The message with {@link Url#REDACTED} for each secret, also where a quote ends within one. */
  public String redact(String message) {
    return isEmpty()
        ? message
        : CUT_QUOTE
            .matcher(withoutWhole(message, false))
            .replaceAll(cut -> Matcher.quoteReplacement(withoutStart(cut.group(1)) + cut.group(2)));
  }

  /** The same for a body in any charset that extends ASCII. */
  public byte[] redactBytes(byte[] body) {
    return isEmpty() ? body : withoutWhole(new String(body, ISO_8859_1), true).getBytes(ISO_8859_1);
  }

  /** The text without the start of a secret at its end. */
  private String withoutStart(String text) {
    UnescapedText plain = new UnescapedText(text.replaceFirst("%\\p{XDigit}?$", ""), false);
    String end = plain.text();
    for (int at = 0; at <= end.length() - SHORTEST_IN_A_WORD; at++) {
      String rest = end.substring(at);
      if (needles().stream().anyMatch(needle -> needle.text.startsWith(rest))) {
        return text.substring(0, plain.origin(at)) + Url.REDACTED;
      }
    }
    return text;
  }

  private String withoutWhole(String text, boolean bytes) {
    StringBuilder clean = new StringBuilder(text);
    List<Occurrence> hits = apart(find(text, bytes));
    for (int i = hits.size() - 1; i >= 0; i--) {
      clean.replace(hits.get(i).start, hits.get(i).end, Url.REDACTED);
    }
    return hits.isEmpty() ? text : clean.toString();
  }

  /** In their order, and none within another. */
  List<Occurrence> find(String text) {
    return apart(find(text, false));
  }

  private static List<Occurrence> apart(List<Occurrence> all) {
    all.sort(Comparator.comparingInt(Occurrence::start).thenComparingInt(hit -> -hit.end));
    List<Occurrence> apart = new ArrayList<>();
    for (Occurrence hit : all) {
      if (apart.isEmpty() || apart.get(apart.size() - 1).end <= hit.start) {
        apart.add(hit);
      }
    }
    return apart;
  }

  private List<Occurrence> find(String text, boolean bytes) {
    List<Occurrence> found = new ArrayList<>();
    if (!isEmpty()) {
      UnescapedText plain = new UnescapedText(text, bytes);
      String unescaped = plain.text();
      collect(unescaped, plain::origin, found);
      // A secret may seem to form an escape with the text beside it, as after "100%".
      if (unescaped.length() != text.length()) {
        collect(text, index -> index, found);
      }
    }
    return found;
  }

  private void collect(String text, IntUnaryOperator origin, List<Occurrence> found) {
    for (Needle needle : needles()) {
      int length = needle.text.length();
      for (int at = text.indexOf(needle.text);
          at >= 0;
          at = text.indexOf(needle.text, at + length)) {
        if (length >= SHORTEST_IN_A_WORD || !(isWord(text, at - 1) || isWord(text, at + length))) {
          found.add(
              new Occurrence(
                  origin.applyAsInt(at),
                  origin.applyAsInt(at + length),
                  needle.secret,
                  needle.encoding));
        }
      }
    }
  }

  static boolean isWord(String text, int index) {
    return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
  }

  private List<Needle> needles() {
    List<Needle> made = needles;
    if (made == null) {
      Map<String, Needle> all = new LinkedHashMap<>();
      for (SecretEncoding encoding : SecretEncoding.values()) {
        int shortest = encoding == SecretEncoding.PLAIN ? SHORTEST : SHORTEST_BASE64;
        for (Secret secret : secrets) {
          asBytes(encoding.of(secret.value()))
              .flatMap(bytes -> Stream.of(bytes, unescaped(bytes)))
              .filter(text -> text.length() >= shortest)
              .forEach(text -> all.putIfAbsent(text, new Needle(text, secret, encoding)));
        }
      }
      made = List.copyOf(all.values());
      needles = made;
    }
    return made;
  }

  /** A last backslash would have joined the character after the secret. */
  private static String unescaped(String bytes) {
    String text = new UnescapedText(bytes, true).text();
    return text.endsWith("\\") ? text.substring(0, text.length() - 1) : text;
  }

  private static Stream<String> asBytes(String text) {
    if (text.chars().allMatch(c -> c >= ' ' && c < 0x7F)) {
      return Stream.of(text);
    }
    String json =
        text.chars()
            .mapToObj(
                c ->
                    c == '\n'
                        ? "\\n"
                        : c == '\t' ? "\\t" : c == '\r' ? "\\r" : "\\u%04x".formatted(c))
            .collect(Collectors.joining());
    return Stream.concat(
        CHARSETS.stream()
            .filter(Charset::isSupported)
            .map(Charset::forName)
            .filter(charset -> charset.newEncoder().canEncode(text))
            .map(charset -> new String(text.getBytes(charset), ISO_8859_1)),
        Stream.of(json));
  }

  @Override
  public String toString() {
    return secrets.toString();
  }
}
